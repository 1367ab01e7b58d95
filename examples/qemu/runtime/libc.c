/* What the C library needs: a console, files to write, a heap and a clock. `used` keeps them
 * through -flto. */
#include <errno.h>
#include <fcntl.h>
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

enum {
    FIRST_FILE = 3
};

HOOK int SYSTEM_CALL(open)(const char *path, int flags, ...)
{
    bool replaces = (flags & (O_ACCMODE | O_APPEND)) == O_WRONLY;
    int file = replaces ? board_create(path) : -1;
    if (file >= 0)
        return file + FIRST_FILE;
    errno = replaces ? EIO : ENOSYS;
    return -1;
}

HOOK ssize_t SYSTEM_CALL(write)(int file, const void *bytes, size_t size)
{
    if (file < FIRST_FILE)
        board_console(bytes, size);
    else if (!board_write(file - FIRST_FILE, bytes, size))
        return -1;
    return (ssize_t)size;
}

HOOK int SYSTEM_CALL(close)(int file)
{
    return file < FIRST_FILE ? 0 : board_close(file - FIRST_FILE);
}

HOOK ssize_t SYSTEM_CALL(read)(int file, void *bytes, size_t size)
{
    (void)file;
    (void)bytes;
    (void)size;
    return 0;
}

HOOK off_t SYSTEM_CALL(lseek)(int file, off_t offset, int whence)
{
    (void)file;
    (void)offset;
    (void)whence;
    errno = ESPIPE;
    return -1;
}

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
