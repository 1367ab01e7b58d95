/* Types the commands of SCRIPT, which `;` parts, into a shell that has `gprof` and some work. */
#include <board.h>
#include <errno.h>
#include <firmprof.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/gmon.h>

#include "web.h"

static volatile unsigned sum;

APART void cold_before(void)
{
    sum += 1;
}

/* A few bytes long. */
APART __attribute__((no_instrument_function)) void hot(unsigned rounds)
{
    do
        __asm__ volatile("");
    while (--rounds);
}

APART void cold_after(void)
{
    sum += 2;
}

APART void work(unsigned milliseconds)
{
    for (uint32_t began = board_microseconds(); board_microseconds() - began < milliseconds * 1000;)
        hot(5000);
}

__attribute__((weak)) void extra(unsigned number);

APART void doze(unsigned seconds)
{
    for (uint32_t began = board_microseconds(); board_microseconds() - began < seconds * 1000000;)
        board_sleep();
}

static int try_profil(void)
{
    static unsigned short bins[64] = {[63] = 7};
    uintptr_t low = (uintptr_t)hot & ~(uintptr_t)1;
    if (profil(bins, sizeof bins, low, 65537) != -1 || errno != EINVAL)
        return 1;
    if (profil(bins, sizeof bins, low - 64, 32768) != 0)
        return 2;
    work(100);
    if (profil(NULL, 0, 0, 0) != 0)
        return 3;
    work(100);
    for (unsigned bin = 0; bin < 64; bin++)
        printf("bin %u %u\n", bin, bins[bin]);
    return 0;
}

static int execute(int argc, char **argv)
{
    unsigned number = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
    if (strcmp(argv[0], "gprof") == 0)
        return firmprof_gprof(argc, argv);
    if (strcmp(argv[0], "profil") == 0)
        return try_profil();
    if (strcmp(argv[0], "stream") == 0)
        return number ? firmprof_start(number) : firmprof_stop();
    if (strcmp(argv[0], "work") == 0)
        work(number);
    else if (strcmp(argv[0], "weave") == 0)
        weave(number);
    else if (strcmp(argv[0], "sleep") == 0)
        doze(number);
    else if (strcmp(argv[0], "extra") == 0)
        extra(number);
    else if (strcmp(argv[0], "mask") == 0)
        board_mask();
    else if (strcmp(argv[0], "monstartup") == 0)
        monstartup(0, 0x100);
    else if (strcmp(argv[0], "moncontrol") == 0)
        moncontrol((int)number);
    else if (strcmp(argv[0], "mcleanup") == 0)
        _mcleanup();
    else if (strcmp(argv[0], "mcount") == 0)
        mcount_internal((uintptr_t)cold_before + 4, (uintptr_t)cold_after);
#ifdef __arm__
    else if (strcmp(argv[0], "export") == 0)
        return setenv(argv[1], argv[2], 1);
#endif
    else
        return 127;
    return 0;
}

int main(void)
{
    static char script[] = SCRIPT ";";
    char *argv[4] = {script};
    int argc = 1;
    for (char *at = script; *at; at++) {
        bool ends = *at == ';';
        if (!ends && *at != ' ')
            continue;
        *at = '\0';
        if (ends) {
            printf("status %d\n", execute(argc, argv));
            argc = 0;
        }
        argv[argc++] = at + 1;
    }
    return 0;
}
