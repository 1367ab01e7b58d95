/* The program that examples/ci/gate measures: it filters and checksums blocks of samples. */
#include <firmprof.h>
#include <stdint.h>

enum {
    BLOCKS = 500,
    BLOCK_SAMPLES = 256,
    TAPS = 32,
};

static int16_t input[BLOCK_SAMPLES + TAPS], output[BLOCK_SAMPLES];
static volatile uint32_t sent;

static void acquire(void)
{
    static uint32_t noise = 1;
    for (int i = 0; i < BLOCK_SAMPLES + TAPS; i++) {
        noise = noise * 1664525 + 1013904223;
        input[i] = (int16_t)(noise >> 20);
    }
}

static void low_pass(void)
{
    for (int i = 0; i < BLOCK_SAMPLES; i++) {
        int32_t sum = 0;
        for (int tap = 0; tap < TAPS; tap++)
            sum += input[i + tap] * (tap + 1);
        output[i] = (int16_t)(sum >> 10);
    }
}

static uint32_t checksum(void)
{
    uint32_t crc = UINT32_MAX;
    for (int i = 0; i < BLOCK_SAMPLES; i++) {
        crc ^= (uint16_t)output[i];
        for (int bit = 0; bit < 16; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return crc;
}

int main(void)
{
    if (firmprof_start(1000) != 0)
        return 1;
    firmprof_mark();
    for (int block = 0; block < BLOCKS; block++) {
        acquire();
        low_pass();
        sent = checksum();
        firmprof_mark();
    }
    return firmprof_stop();
}
