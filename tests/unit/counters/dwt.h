/* Cortex-M's DWT, with the names and numbers of CMSIS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define CoreDebug_BASE (0xE000EDF0UL)
#define CoreDebug_DEMCR_TRCENA_Pos 24U
#define DWT_BASE (0xE0001000UL)
#define DWT_CTRL_CYCCNTENA_Pos 0U
#define DWT_CTRL_PCSAMPLENA_Pos 12U
#define DWT_CTRL_CPIEVTENA_Pos 17U
#define DWT_CTRL_NOPRFCNT_Pos 24U
#define DWT_CTRL_NOCYCCNT_Pos 25U

/* In the order of their addresses; the last five also in that of their enabling bits. */
enum {
    CTRL,
    CYCCNT,
    CPICNT,
    EXCCNT,
    SLEEPCNT,
    LSUCNT,
    FOLDCNT,
    DWT_REGISTERS
};
#define DEMCR (CoreDebug_BASE + 0xC)
#define LAR (DWT_BASE + 0xFB0)

/* Starts as after a cold boot: unpowered and locked. */
static struct dwt {
    uint32_t demcr, registers[DWT_REGISTERS];
    bool unlocked, stuck, small_ones_stuck;
} dwt;

static void advance_timer(uint32_t cycles); /* in rig.h */

struct work {
    uint32_t instructions, extra[DWT_REGISTERS];
};

static void dwt_execute(struct work work)
{
    uint32_t cycles = work.instructions - work.extra[FOLDCNT], control = dwt.registers[CTRL];
    for (unsigned counter = CPICNT; counter < FOLDCNT; counter++)
        cycles += work.extra[counter];
    advance_timer(cycles);
    if (dwt.stuck || !(dwt.demcr >> CoreDebug_DEMCR_TRCENA_Pos & 1))
        return;
    if (control >> DWT_CTRL_CYCCNTENA_Pos & 1)
        dwt.registers[CYCCNT] += cycles;
    for (unsigned counter = CPICNT; counter <= FOLDCNT && !dwt.small_ones_stuck; counter++)
        if (control >> (DWT_CTRL_CPIEVTENA_Pos + counter - CPICNT) & 1)
            dwt.registers[counter] = (dwt.registers[counter] + work.extra[counter]) & 0xFF;
}

static uint32_t dwt_read(uint32_t address)
{
    dwt_execute((struct work){1, {[LSUCNT] = 1}});
    if (address != DEMCR && address - DWT_BASE >= sizeof dwt.registers)
        abort();
    return address == DEMCR ? dwt.demcr : dwt.registers[(address - DWT_BASE) / 4];
}

/* A write to a count aborts: other code keeps time with them. */
static void dwt_write(uint32_t address, uint32_t value)
{
    const uint32_t fixed = 0xFFu << DWT_CTRL_NOPRFCNT_Pos;
    bool powered = dwt.demcr >> CoreDebug_DEMCR_TRCENA_Pos & 1;
    if (address == DEMCR)
        dwt.demcr = value;
    else if (address == LAR)
        dwt.unlocked = powered && value == 0xC5ACCE55;
    else if (address != DWT_BASE)
        abort();
    else if (powered && dwt.unlocked)
        dwt.registers[CTRL] = (dwt.registers[CTRL] & fixed) | (value & ~fixed);
}

#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_DWT
#define FIRMPROF_DWT_READ dwt_read
#define FIRMPROF_DWT_WRITE dwt_write
