/* Preloaded on the host: makes libserialport take a pseudo-terminal for hardware, and prints each
 * change of DTR and RTS. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_pretended(const char *path)
{
    return strstr(path, "/sys/class/tty/pts/") == path;
}

int lstat(const char *path, struct stat *status)
{
    return fstatat(AT_FDCWD, is_pretended(path) ? "/proc/self" : path, status, AT_SYMLINK_NOFOLLOW);
}

/* As a library that was built against an older glibc calls it. */
int __lxstat(int version, const char *path, struct stat *status)
{
    (void)version;
    return lstat(path, status);
}

ssize_t readlink(const char *path, char *target, size_t size)
{
    return readlinkat(AT_FDCWD, is_pretended(path) ? "/proc/self" : path, target, size);
}

int ioctl(int descriptor, unsigned long request, ...)
{
    static int lines = TIOCM_DTR | TIOCM_RTS;
    va_list arguments;
    va_start(arguments, request);
    int *bits = va_arg(arguments, int *), before = lines;
    va_end(arguments);
    if (request == TIOCMGET)
        *bits = lines;
    else if (request == TIOCMBIS || request == TIOCMBIC)
        lines = request == TIOCMBIS ? lines | *bits : lines & ~*bits;
    else
        return (int)syscall(SYS_ioctl, descriptor, request, bits);
    if (lines != before)
        fprintf(stderr, "DTR=%d RTS=%d\n", !!(lines & TIOCM_DTR), !!(lines & TIOCM_RTS));
    return 0;
}
