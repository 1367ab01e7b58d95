#include "base/contents.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static bool copy_all(FILE *from, FILE *to)
{
    char buffer[1 << 16];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, from));)
        if (fwrite(buffer, 1, size, to) != size)
            return false;
    return !ferror(from) && !fflush(to);
}

GMappedFile *contents_map(const char *path, GError **error)
{
    bool standard = g_str_equal(path, "-");
    g_autoptr(FILE) opened = standard ? NULL : g_fopen(path, "rb");
    FILE *file = standard ? stdin : opened;
    GStatBuf status;
    if (file && !fstat(fileno(file), &status)) {
        if (S_ISREG(status.st_mode))
            return g_mapped_file_new_from_fd(fileno(file), FALSE, error);
        if (S_ISCHR(status.st_mode)) {
            fail(error, "%s is a device or a terminal, not a file; 'firmprof record' reads devices",
                 standard ? "standard input" : path);
            return NULL;
        }
        g_autoptr(FILE) copy = tmpfile();
        if (copy && copy_all(file, copy))
            return g_mapped_file_new_from_fd(fileno(copy), FALSE, error);
    }
    fail(error, "cannot read %s: %s", path, g_strerror(errno));
    return NULL;
}

bool contents_same_file(const char *path, const char *other)
{
    GStatBuf a, b;
    return path && other && !g_stat(path, &a) && !g_stat(other, &b) && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
