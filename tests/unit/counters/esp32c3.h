/* The ESP32-C3's one counter, with the names and numbers of ESP-IDF's rv_utils.h. An access is one
 * instruction of one cycle. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define CSR_PCER_MACHINE 0x7e0
#define CSR_PCMR_MACHINE 0x7e1
#define CSR_PCCR_MACHINE 0x7e2

/* The bits of the first two registers. */
enum {
    CYCLE,
    INST,
    LD_HAZARD,
    JMP_HAZARD,
    IDLE,
    LOAD,
    STORE,
    JMP_UNCOND,
    BRANCH,
    BRANCH_TAKEN,
    INST_COMP
};
enum {
    COUNT_EN,
    COUNT_SAT
};

static struct chip {
    uint32_t pcer, pcmr, pccr;
    bool stuck;
} chip;

static void advance_timer(uint32_t cycles); /* in rig.h */

static void chip_count(unsigned event, uint32_t times)
{
    advance_timer(event == CYCLE ? times : 0);
    if (chip.stuck || !(chip.pcmr >> COUNT_EN & 1) || !(chip.pcer >> event & 1))
        return;
    bool saturates = chip.pcmr >> COUNT_SAT & 1 && chip.pccr + times < times;
    chip.pccr = saturates ? UINT32_MAX : chip.pccr + times;
}

static uint32_t *chip_access(unsigned number)
{
    chip_count(CYCLE, 1);
    chip_count(INST, 1);
    if (number < CSR_PCER_MACHINE || number > CSR_PCCR_MACHINE)
        abort();
    return number == CSR_PCER_MACHINE   ? &chip.pcer
           : number == CSR_PCMR_MACHINE ? &chip.pcmr
                                        : &chip.pccr;
}

#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_ESP32C3
#define FIRMPROF_PC_READ(number) (*chip_access(number))
#define FIRMPROF_PC_WRITE(number, value) (*chip_access(number) = (value))
