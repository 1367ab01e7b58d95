#include "input/gdb/probe.h"

#include <signal.h>

#include "input/gdb/compare.h"
#include "input/gdb/server.h"
#include "table/table.h"

#define USUAL_RATE 100
#define MOST_OWN_STOPS 20
#define MOST_SERVERS 8

static void for_each_remote(const Probe *probe, void (*action)(Remote *remote))
{
    for (guint i = 0; i < probe->remotes->len; i++)
        action(probe->remotes->pdata[i]);
}

static const Remote *first_failed(const Probe *probe, GError **error)
{
    for (guint i = 0; i < probe->remotes->len; i++) {
        const Remote *remote = probe->remotes->pdata[i];
        if (remote->failure) {
            if (!remote->exited)
                fail(error, "%s", remote->failure->message);
            return remote;
        }
    }
    return NULL;
}

static bool add_server(Probe *probe, const char *address, const Image *image, GError **error)
{
    Port *port = server_open(address, error);
    if (!port)
        return false;
    Remote *remote = remote_new(port, address);
    g_ptr_array_add(probe->remotes, remote);
    server_greet(remote, server_is_serial(address));

    g_autoptr(GPtrArray) threads = server_cores(remote);
    for (guint i = 0; i < threads->len; i++) {
        remote_select(remote, threads->pdata[i]);
        ProbeCore core = {remote, g_strdup(threads->pdata[i]),
                          layout_read(remote, image, table_cpu(image))};
        g_array_append_val(probe->cores, core);
    }
    remote_select(remote, threads->pdata[0]);
    g_autoptr(GError) mismatch = NULL;
    compare_code(image, remote_memory(remote, image->big_endian), &mismatch);
    remote_resume(remote);
    const GError *cause = remote->failure ? remote->failure : mismatch;
    return !cause || fail(error, "%s", cause->message);
}

static void clear_core(void *core)
{
    g_free(((ProbeCore *)core)->thread);
}

Probe *probe_open(Capture *capture, GError **error)
{
    g_autoptr(Probe) probe = g_new(Probe, 1);
    *probe = (Probe){capture, g_ptr_array_new_with_free_func((GDestroyNotify)remote_free),
                     .cores = g_array_new(FALSE, FALSE, sizeof(ProbeCore))};
    g_array_set_clear_func(probe->cores, clear_core);
    if (!pace_configure(&probe->pace, capture, USUAL_RATE, error))
        return NULL;

    const char *given = settings_text(capture->settings, "gdb");
    g_auto(GStrv) addresses =
        g_strsplit(given && *given ? given : SERVER_BLACK_MAGIC, ",", MOST_SERVERS);
    for (char **address = addresses; *address; address++)
        if (!add_server(probe, *address, modules_image(capture->modules), error))
            return NULL;
    pace_begin(&probe->pace, capture);
    return g_steal_pointer(&probe);
}

void probe_free(Probe *probe)
{
    if (!probe)
        return;
    g_ptr_array_unref(probe->remotes);
    g_array_unref(probe->cores);
    g_free(probe);
}

/* A stop that was not asked for is at no random moment, so it gives no sample. */
static bool resume_own_stops(Probe *probe)
{
    bool stopped = false;
    for (guint i = 0; i < probe->remotes->len; i++) {
        Remote *remote = probe->remotes->pdata[i];
        remote_listen(remote);
        if (remote->running || remote->failure)
            continue;
        stopped = true;
        if (++probe->own_stops == MOST_OWN_STOPS)
            remote_fail(remote, "the target keeps stopping by itself: at a breakpoint, at a fault, "
                                "or in semihosting that the server has not enabled");
        remote_resume(remote);
    }
    if (!stopped)
        probe->own_stops = 0;
    return stopped;
}

static void halt_and_look(Probe *probe, void (*look)(void *data), void *data)
{
    /* Ctrl-Z and Ctrl-\ must wait too, or the target would stay halted. */
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGTSTP);
    sigaddset(&held, SIGQUIT);
    sigprocmask(SIG_BLOCK, &held, &before);

    pace_pause(&probe->pace);
    for_each_remote(probe, remote_interrupt);
    for_each_remote(probe, remote_await_halt);
    if (!first_failed(probe, NULL))
        look(data);
    for_each_remote(probe, remote_resume);
    uint64_t halt = 1000 * (uint64_t)pace_resume(&probe->pace);
    sigprocmask(SIG_SETMASK, &before, NULL);

    if (first_failed(probe, NULL))
        return;
    Facts *facts = &probe->capture->profile->facts;
    facts->halts++;
    facts->halt_time += halt;
    facts->longest_halt = MAX(facts->longest_halt, halt);
}

SourceStep probe_step(Probe *probe, void (*look)(void *data), void *data, bool *looked,
                      GError **error)
{
    *looked = pace_wait(&probe->pace);
    if (resume_own_stops(probe)) {
        *looked = false;
        probe->pace.due = g_get_monotonic_time() + (int64_t)probe->pace.period;
    }
    if (*looked && !first_failed(probe, NULL))
        halt_and_look(probe, look, data);

    const Remote *failed = first_failed(probe, error);
    *looked &= !failed;
    return !failed ? SOURCE_MORE : failed->exited ? SOURCE_ENDED : SOURCE_FAILED;
}
