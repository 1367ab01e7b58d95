/* gprof's interface. It uses the C library, so it is compiled apart from firmprof.c. */
#include "include/sys/gmon.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../contract/base.h"

#ifndef FIRMPROF_GPROF_RATE
#define FIRMPROF_GPROF_RATE 1000
#endif

#define DEFAULT_FILE "gmon.out"
#define FEW_SAMPLES 100u
#define FULL_SCALE 65536u

static struct {
    unsigned short *bins;
    size_t count, offset;
    unsigned scale;
} histogram;

FIRMPROF_FUNCTION static int complain(const char *problem, const char *subject)
{
    fprintf(stderr, "gprof: %s%s\n", problem, subject);
    return EXIT_FAILURE;
}

FIRMPROF_FUNCTION static int start(void)
{
    struct firmprof_gmon_totals totals;
    int result = firmprof_gmon_start(FIRMPROF_GPROF_RATE);
    if (result == FIRMPROF_OK || firmprof_gmon_write(NULL, NULL, &totals) == FIRMPROF_ERROR_RUNNING)
        return EXIT_SUCCESS;
    if (result == FIRMPROF_ERROR_RUNNING)
        return complain("the timer is in use: ", "end the run of firmprof_start or profil first");
    return complain("cannot start the timer: ", "check FIRMPROF_TIMER and FIRMPROF_GPROF_RATE");
}

FIRMPROF_FUNCTION static int stop(void)
{
    if (!histogram.bins)
        firmprof_gmon_stop();
    return EXIT_SUCCESS;
}

FIRMPROF_FUNCTION static size_t write_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file);
}

/* Small C libraries print no 64-bit numbers. */
FIRMPROF_FUNCTION static const char *decimal(char text[21], uint64_t number)
{
    char *at = text + 20;
    *at = '\0';
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    return at;
}

FIRMPROF_FUNCTION static int describe(const char *path, const struct firmprof_gmon_totals *totals)
{
    char text[2][21];
    printf("gprof: wrote %s: %lu samples in %s ms, %s calls\n", path,
           (unsigned long)totals->samples,
           decimal(text[0], (uint64_t)totals->samples * 1000 / totals->rate),
           decimal(text[1], totals->calls));
    if (totals->dropped_calls)
        printf("gprof: overflow: %s calls are missing; raise FIRMPROF_CALL_SLOTS\n",
               decimal(text[0], totals->dropped_calls));
    if (totals->merged_samples)
        printf("gprof: overflow: up to %lu samples went to other sampled addresses, which makes "
               "small times less precise; raise FIRMPROF_CALL_SLOTS\n",
               (unsigned long)totals->merged_samples);
    if (!totals->samples)
        return complain("the timer never fired: ",
                        "check that its interrupt is enabled, that its vector is "
                        "firmprof_timer_interrupt, and that the run outlasts one period");
    if (totals->samples < FEW_SAMPLES)
        printf("gprof: too few samples to tell where the time goes; profile for longer\n");
    return EXIT_SUCCESS;
}

FIRMPROF_FUNCTION static int dump(const char *path)
{
    struct firmprof_gmon_totals totals;
    stop();
    if (firmprof_gmon_write(NULL, NULL, &totals) != FIRMPROF_OK)
        return complain("nothing to dump: ", "run 'gprof start' first");

    FILE *file = fopen(path, "wb");
    int result = file ? firmprof_gmon_write(write_file, file, &totals) : FIRMPROF_ERROR_TRANSPORT;
    if ((file && fclose(file) != 0) || result != FIRMPROF_OK)
        return complain("the profile is kept for another dump, but cannot be written to ", path);
    firmprof_gmon_clear();
    return describe(path, &totals);
}

FIRMPROF_FUNCTION int firmprof_gprof(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "start") == 0)
        return start();
    if (argc == 2 && strcmp(argv[1], "stop") == 0)
        return stop();
    if ((argc == 2 || argc == 3) && strcmp(argv[1], "dump") == 0)
        return dump(argc == 3 ? argv[2] : DEFAULT_FILE);
    return complain("usage: ", "gprof start|stop|dump [file]");
}

FIRMPROF_FUNCTION void monstartup(unsigned long lowpc, unsigned long highpc)
{
    (void)lowpc;
    (void)highpc;
    start();
}

FIRMPROF_FUNCTION void moncontrol(int mode)
{
    if (mode)
        start();
    else
        stop();
}

FIRMPROF_FUNCTION void _mcleanup(void)
{
    const char *path = getenv("GMON_OUT_PREFIX");
    dump(path && *path ? path : DEFAULT_FILE);
}

FIRMPROF_FUNCTION void mcount_internal(uintptr_t frompc, uintptr_t selfpc)
{
    firmprof_count_call(frompc, selfpc);
}

FIRMPROF_FUNCTION static void take_sample(uintptr_t pc, uint32_t periods)
{
    uint64_t bin = (uint64_t)((pc - histogram.offset) / 2) * histogram.scale / FULL_SCALE;
    if (pc < histogram.offset || bin >= histogram.count)
        return;
    uint32_t room = USHRT_MAX - (uint32_t)histogram.bins[bin];
    histogram.bins[bin] = (unsigned short)(USHRT_MAX - (periods < room ? room - periods : 0));
}

FIRMPROF_FUNCTION int profil(unsigned short *buffer, size_t bytes, size_t offset,
                             unsigned int scale)
{
    if (scale > FULL_SCALE) {
        errno = EINVAL;
        return -1;
    }
    if (histogram.bins)
        firmprof_gmon_stop();
    histogram.bins = NULL;
    if (!buffer || !scale)
        return 0;

    memset(buffer, 0, bytes);
    histogram.bins = buffer;
    histogram.count = bytes / sizeof *buffer;
    histogram.offset = offset;
    histogram.scale = scale;
    if (firmprof_sample_pcs(FIRMPROF_GPROF_RATE, take_sample) == FIRMPROF_OK)
        return 0;
    histogram.bins = NULL;
    errno = EBUSY;
    return -1;
}
