/* The `firmprof` command of NSH. */
#include <nuttx/config.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../include/firmprof.h"
#include "command.h"

#define FLUSH_POLL_MICROSECONDS 10000

static int usage(void)
{
    fputs("usage: firmprof start [-r RATE] [DEVICE|FILE]\n"
          "       firmprof stop\n",
          stderr);
    return EXIT_FAILURE;
}

static const char *explain(int error)
{
    switch (error) {
    case FIRMPROF_ERROR_RATE:
        return "the timer cannot give that rate";
    case FIRMPROF_ERROR_RUNNING:
        return "already running; run 'firmprof stop' or 'gprof stop' first";
    case FIRMPROF_ERROR_NOT_RUNNING:
        return "not running";
    case FIRMPROF_ERROR_TIMER:
        return "the timer is in use or does not answer; check CONFIG_FIRMPROF_TIMER_*";
    case FIRMPROF_ERROR_TRANSPORT:
        return "cannot open the output; check the path, or that a debugger is attached";
    case FIRMPROF_ERROR_FULL:
        return "no memory for the thread; lower CONFIG_FIRMPROF_STACKSIZE";
    default:
        return "a path must be shorter than PATH_MAX, and needs CONFIG_FIRMPROF_TEXT or _BINARY";
    }
}

static int finish(int result)
{
    if (result != FIRMPROF_OK)
        fprintf(stderr, "firmprof: %s\n", explain(result));
    return result == FIRMPROF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int set_output(const char *path)
{
#ifdef CONFIG_FIRMPROF_OUTPUT
    return firmprof_set_output(path ? path : CONFIG_FIRMPROF_OUTPUT);
#else
    return path ? FIRMPROF_ERROR_ARGUMENT : FIRMPROF_OK;
#endif
}

static int start(char **words)
{
    unsigned long rate = CONFIG_FIRMPROF_RATE;
    if (*words && strcmp(*words, "-r") == 0) {
        char *end = NULL;
        rate = words[1] ? strtoul(words[1], &end, 10) : 0;
        if (!rate || *end)
            return usage();
        words += 2;
    }
    if (*words && (**words == '-' || words[1]))
        return usage();
    int result = set_output(*words);
    return finish(result == FIRMPROF_OK ? firmprof_start((uint32_t)rate) : result);
}

/* Returns once all is written, so that the next command may read the file. */
static int stop(void)
{
    int result = firmprof_stop();
#ifdef CONFIG_FIRMPROF_OUTPUT
    while (firmprof_poll())
        usleep(FLUSH_POLL_MICROSECONDS);
#endif
    return finish(result);
}

int main(int argc, char **argv)
{
    if (argc >= 2 && strcmp(argv[1], "start") == 0)
        return start(argv + 2);
    if (argc == 2 && strcmp(argv[1], "stop") == 0)
        return stop();
    return usage();
}
