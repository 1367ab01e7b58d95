/* On the AN505: secure code calls non-secure code, which calls back through a gateway. */
#include <string.h>

#include "../spin.h"

#define WORD(address) (*(volatile uint32_t *)(address))
#define NON_SECURE_START 0x00300000u
#define NON_SECURE_END 0x00400000u

extern const char guest_start[], guest_end[];
void gateway(void);
void call_non_secure(uint32_t entry, void (*gateway)(void), uint32_t stack_top);

__asm__(".syntax unified\n"
        ".thumb\n"
        ".text\n"
        ".balign 4\n"
        "guest_start: push {r4, lr}\n"
        "movw r0, #3000\n"
        "1: subs r0, #1\n"
        "bne 1b\n"
        "blx r1\n"
        "pop {r4, pc}\n"
        "guest_end:\n"

        ".type call_non_secure, %function\n"
        "call_non_secure: push {r4, lr}\n"
        "msr msp_ns, r2\n"
        "blxns r0\n"
        "pop {r4, pc}\n"
        ".size call_non_secure, . - call_non_secure\n"

        ".balign 32\n"
        ".type gateway, %function\n"
        "gateway: sg\n"
        "push {r4, lr}\n"
        "bl secure_service\n"
        "pop {r4, lr}\n"
        "bxns lr\n"
        ".size gateway, . - gateway\n"
        ".balign 32\n");

FRAME void secure_service(void)
{
    spin(1000);
    NO_TAIL_CALL();
}

static void attribute_region(uint32_t number, uint32_t start, uint32_t end, uint32_t callable)
{
    WORD(0xE000EDD8) = number;
    WORD(0xE000EDDC) = start;
    WORD(0xE000EDE0) = (end - 32) | callable << 1 | 1;
}

static void share_memory(void)
{
    const uint32_t controller = 0x58007000, bytes_a_word = 32u << (WORD(controller + 0x14) + 5);
    for (uint32_t at = NON_SECURE_START; at < NON_SECURE_END; at += bytes_a_word) {
        WORD(controller + 0x18) = at / bytes_a_word;
        WORD(controller + 0x1C) = UINT32_MAX;
    }
    const uint32_t gate = (uintptr_t)gateway & ~1u;
    attribute_region(0, NON_SECURE_START, NON_SECURE_END, 0);
    attribute_region(1, gate, gate + 32, 1);
    WORD(0x50080014) = 1; /* NSCCFG: secure code may hold gateways */
    WORD(0xE000EDD0) = 1;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

int main(void)
{
    share_memory();
    memcpy((void *)NON_SECURE_START, guest_start, (size_t)(guest_end - guest_start));
    start_sampling(8000);
    for (int i = 0; i < 400; i++) {
        call_non_secure(NON_SECURE_START, gateway, NON_SECURE_END);
        spin(1000);
    }
    return firmprof_stop();
}
