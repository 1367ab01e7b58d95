#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static bool cannot_write(const Output *output, GError **error)
{
    return fail(error, "cannot write %s: %s", output->name, g_strerror(errno));
}

static char *volatile unfinished; /* the latest temporary file, until it is renamed or removed */

static void remove_and_end(int number)
{
    if (unfinished)
        unlink(unfinished);
    raise(number);
}

/* Leaves alone the signals that are ignored, or that end a recording. */
static void remove_on_signal(char *temporary)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    const struct sigaction remove = {.sa_handler = remove_and_end, .sa_flags = (int)SA_RESETHAND};
    unfinished = temporary;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old;
        if (!sigaction(numbers[i], NULL, &old) && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &remove, NULL);
    }
}

static void forget_temporary(Output *output)
{
    if (unfinished == output->temporary)
        unfinished = NULL;
    g_clear_pointer(&output->temporary, g_free);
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
    output->temporary = g_build_filename(folder, ".firmprof-XXXXXX", NULL);
    remove_on_signal(output->temporary);
    int mode = existing ? (int)(existing->st_mode & 0777) : 0666;
    int descriptor = g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, mode);
    if (descriptor >= 0)
        return fdopen(descriptor, "wb");
    forget_temporary(output);
    return NULL;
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
    forget_temporary(output);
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
    forget_temporary(output);
    g_free(output);
}
