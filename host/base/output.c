#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool cannot_write(const Output *output, GError **error)
{
    return fail(error, "cannot write %s: %s", output->name, g_strerror(errno));
}

static FILE *open_temporary(Output *output, const GStatBuf *existing)
{
    if (existing && g_access(output->name, W_OK))
        return NULL;
    output->replaces = existing != NULL;
    output->destination = existing ? realpath(output->name, NULL) : g_strdup(output->name);
    if (!output->destination)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(output->destination);
    g_autofree char *temporary = g_build_filename(folder, ".firmprof-XXXXXX", NULL);
    int mode = existing ? (int)(existing->st_mode & 0777) : 0666;
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0)
        return NULL;
    output->temporary = g_steal_pointer(&temporary);
    return fdopen(descriptor, "wb");
}

Output *output_open(const char *path, GError **error)
{
    g_autoptr(Output) output = g_new0(Output, 1);
    if (!path || g_str_equal(path, "-")) {
        output->name = g_strdup("to standard output");
        output->file = stdout;
        return g_steal_pointer(&output);
    }

    output->name = g_strdup(path);
    GStatBuf status;
    if (g_stat(path, &status))
        output->file = open_temporary(output, NULL);
    else if (S_ISREG(status.st_mode))
        output->file = open_temporary(output, &status);
    else
        output->file = g_fopen(path, "wb"); /* a pipe or a device cannot be replaced */
    if (output->file)
        return g_steal_pointer(&output);
    cannot_write(output, error);
    return NULL;
}

Output *output_continue(const char *path, size_t size, GError **error)
{
    g_autoptr(Output) output = g_new0(Output, 1);
    output->name = g_strdup(path);
    output->file = g_fopen(path, "ab");
    if (output->file && !ftruncate(fileno(output->file), (off_t)size))
        return g_steal_pointer(&output);
    cannot_write(output, error);
    return NULL;
}

bool output_commit(Output *output, GError **error)
{
    if (fflush(output->file) || ferror(output->file))
        return cannot_write(output, error);
    if (!output->temporary)
        return true;
    /* Some file systems report a full disk only when they store the data. */
    if ((output->replaces && g_fsync(fileno(output->file))) ||
        g_rename(output->temporary, output->destination))
        return cannot_write(output, error);
    g_clear_pointer(&output->temporary, g_free);
    output->replaces = false;
    return true;
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (output->file && output->file != stdout)
        fclose(output->file);
    if (output->temporary)
        g_unlink(output->temporary);
    g_free(output->name);
    g_free(output->destination);
    g_free(output->temporary);
    g_free(output);
}
