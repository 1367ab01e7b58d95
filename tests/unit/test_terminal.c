/* What a long job shows, and what it leaves behind when it is interrupted. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#undef fail /* cmocka's; base/error.h has its own */
#include "base/output.h"
#include "base/progress.h"

/* Runs a job that has already taken `seconds`, with standard error going from ends[1] to ends[0].
 * It gets a process of its own, since a command's first second is counted once. */
static void assert_shows(const int ends[2], int seconds, const char *expected)
{
    if (!fork()) {
        dup2(ends[1], STDERR_FILENO);
        Progress progress = progress_start("Reading", 200);
        if (progress.due != INT64_MAX)
            progress.due -= (int64_t)seconds * G_USEC_PER_SEC;
        progress_update(&progress, 50);
        progress_clear(&progress);
        fputs(".", stderr);
        _exit(0);
    }
    wait(NULL);

    char shown[64] = "";
    for (size_t size = 0; !strchr(shown, '.'); size++)
        assert_int_equal(read(ends[0], shown + size, 1), 1);
    assert_string_equal(shown, expected);
}

static void progress_is_shown_late_and_only_on_a_terminal(void **state)
{
    (void)state;
    int terminal[2], pipe_ends[2];
    assert_false(openpty(&terminal[0], &terminal[1], NULL, NULL, NULL) || pipe(pipe_ends));
    assert_shows(terminal, 1, "Reading 25%\x1B[K\r\x1B[K.");
    assert_shows(terminal, -3600, ".");
    assert_shows(pipe_ends, 1, ".");
}

static void a_signal_leaves_no_file(void **state)
{
    (void)state;
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
        g_autofree char *path = g_build_filename(folder, "out", NULL);
        if (!fork()) {
            signal(signals[i], SIG_DFL);
            if (output_open(path, NULL))
                raise(signals[i]);
            _exit(0);
        }
        int status;
        wait(&status);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        assert_int_equal(g_rmdir(folder), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_is_shown_late_and_only_on_a_terminal),
        cmocka_unit_test(a_signal_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
