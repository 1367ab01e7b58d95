/* The portable port on the build machine itself. The timer is a count that the program advances. */
#include <firmprof.h>
#include <firmprof_other.h>
#include <stddef.h>

uint32_t fake_now, fake_due;

uint32_t firmprof_platform_mask(void)
{
    return 0;
}

void firmprof_platform_unmask(uint32_t state)
{
    (void)state;
}

#ifdef __arm__ /* big-endian, with no C library, on QEMU's virt machine */
static void put(uint8_t byte)
{
    *(volatile uint8_t *)0x09000000 = byte;
}

__attribute__((naked)) void _start(void)
{
    __asm__("ldr sp, =0x41000000\n bl main\n ldr r0, =0x84000008\n hvc #0\n .ltorg");
}
#else
#include <stdio.h>
#define put putchar
#endif

static size_t write_out(void *context, const void *bytes, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++)
        put(((const uint8_t *)bytes)[i]);
    return size;
}

__attribute__((noinline)) void heavy(void)
{
    fake_now++;
}

__attribute__((noinline)) void light(void)
{
    fake_now += 1;
    __asm__ volatile("nop");
}

int main(void)
{
    firmprof_set_writer(write_out, NULL);
    fake_now = UINT32_MAX - 500000;
    if (firmprof_start(1000) != 0)
        return 1;
    for (uint32_t tick = 0; tick < 1000000; tick++) {
        void (*running)(void) = tick & 0x300 ? heavy : light;
        running();
        if (fake_now == fake_due) {
            firmprof_sample_pc((uintptr_t)running);
            firmprof_poll();
        }
    }
    return firmprof_stop();
}
