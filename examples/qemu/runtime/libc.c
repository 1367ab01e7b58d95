/* What the C library needs: a console, a heap and a clock. `used` keeps them through -flto. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "board.h"
#include "runtime.h"

#define HOOK __attribute__((used, weak))

#ifdef __PICOLIBC__
#define SYSTEM_CALL(name) name

static int put_character(char character, FILE *stream)
{
    (void)stream;
    board_console(&character, 1);
    return (unsigned char)character;
}

static FILE console = FDEV_SETUP_STREAM(put_character, NULL, NULL, _FDEV_SETUP_WRITE);
HOOK FILE *const stdin = &console;
HOOK FILE *const stdout = &console;
HOOK FILE *const stderr = &console;
#else
#define SYSTEM_CALL(name) _##name

HOOK int _write(int file, const char *text, int size)
{
    (void)file;
    board_console(text, (size_t)size);
    return size;
}

HOOK void *_sbrk(ptrdiff_t bytes)
{
    extern char __heap_start[], __heap_end[];
    static char *end = __heap_start;
    if (bytes > __heap_end - end) {
        errno = ENOMEM;
        return (void *)-1;
    }
    end += bytes;
    return end - bytes;
}

HOOK void _fini(void)
{
}
#endif

HOOK void *__dso_handle;

HOOK int SYSTEM_CALL(gettimeofday)(struct timeval *time, void *zone)
{
    (void)zone;
    uint32_t now = board_microseconds();
    *time = (struct timeval){(time_t)(now / 1000000), (suseconds_t)(now % 1000000)};
    return 0;
}

/* abort() ends here. */
HOOK int SYSTEM_CALL(kill)(pid_t process, int signal)
{
    (void)process;
    _exit(128 + signal);
}

HOOK pid_t SYSTEM_CALL(getpid)(void)
{
    return 1;
}
