#include "cli/command.h"
#include "cli/recording_options.h"
#include "cli/view_options.h"
#include "output/top/recent.h"
#include "output/top/screen.h"

#define REFRESH_US (G_TIME_SPAN_SECOND / 2)

/* A refresh may take at most a tenth of the time, so that the link is never left unread for long.
 */
#define REFRESH_RARITY 10

typedef struct {
    Recording *recording;
    const Selection *selection;
    Recent *recent;
    Screen *screen;
    bool ended;
    int64_t due;
} Top;

static void show_log(void *screen, const char *line)
{
    screen_add_log(screen, line);
}

static void watch(void *recent, const Moment *moment)
{
    recent_add(recent, moment);
}

static void refresh_screen(Top *top)
{
    int64_t began = g_get_monotonic_time();
    Screen *screen = top->screen;
    Profile *whole = top->recording->capture.profile;
    g_autoptr(Profile) part = screen->whole_run ? NULL : recent_profile(top->recent, whole);
    g_autoptr(GError) mismatch = NULL;
    snapshot_free(screen->snapshot);
    screen->snapshot = snapshot_new(part ? part : whole, top->selection, &mismatch);

    g_autofree char *counts = recording_counts(top->recording);
    g_free(screen->counts);
    screen->counts =
        g_strconcat("In all: ", counts, top->ended ? "; the input has ended" : "", NULL);
    g_free(screen->trouble);
    screen->trouble = g_strdup(mismatch     ? mismatch->message
                               : top->ended ? NULL
                                            : top->recording->capture.trouble);
    screen_draw(screen);
    int64_t now = g_get_monotonic_time();
    top->due = top->ended ? INT64_MAX : now + MAX(REFRESH_US, REFRESH_RARITY * (now - began));
}

/* Returns when the user quits, or when the source ends, unless it has ended before. */
static void interact(Top *top)
{
    Screen *screen = top->screen;
    while (!screen->quit && !recording_interrupted() &&
           (top->ended || recording_step(top->recording))) {
        if (!screen->paused && g_get_monotonic_time() >= top->due)
            refresh_screen(top);
        bool whole_run = screen->whole_run;
        if (screen_answer_key(screen, top->ended ? 200 : 0)) {
            if (screen->whole_run != whole_run)
                refresh_screen(top);
            screen_draw(screen);
        }
    }
}

static bool show(const RecordingPlan *plan, const Selection *selection, GError **error)
{
    g_autoptr(Recording) recording = recording_open(plan, error);
    g_autoptr(Screen) screen = recording ? screen_open(error) : NULL;
    if (!screen)
        return false;
    g_autoptr(Recent) recent = recent_new();
    recording->capture.show_log = show_log;
    recording->capture.data = screen;
    recording_watch(recording, watch, recent);
    Top top = {recording, selection, recent, .screen = screen};
    interact(&top);

    /* What ended by itself stays on the screen; warnings go to the terminal underneath. */
    bool stays = !screen->quit && !recording_interrupted() && plan->duration == 0 && !plan->samples;
    screen_suspend();
    if (!recording_finish(recording, error))
        return false;
    if (stays) {
        top.ended = screen->whole_run = true;
        screen->paused = false;
        refresh_screen(&top);
        interact(&top);
    }
    return true;
}

/* A source that can follow one task takes --task itself; with the others it filters the view. */
static void place_task(Settings *settings, Selection *selection)
{
    if (!selection->task)
        return;
    const Source *source = source_select(settings, NULL);
    if (source && source_takes(source, "task")) {
        settings_set(settings, "task", selection->task);
        g_clear_pointer(&selection->task, g_free);
    }
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(RecordingPlan) plan = {0};
    g_auto(ViewOptions) view = {0};
    Selection *selection = &view.selection;
    recording_options_add_except(options, &plan, "task");
    const GOptionEntry entries[] = {
        {"task", 0, 0, G_OPTION_ARG_STRING, &selection->task, "Show one task", "NAME|ADDRESS"},
        {"core", 0, 0, G_OPTION_ARG_STRING, &selection->core, "Show one core", "N"},
        {"focus", 0, 0, G_OPTION_ARG_STRING, &selection->focus,
         "Show the stacks that hold this function", "FUNCTION"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &selection->metric,
         "Weigh by cycles, instructions or the sampled event, not time", "NAME"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    g_auto(GStrv) arguments = command_parse(options, argv, 0, 0, error);
    if (!arguments)
        return EXIT_BAD_INPUT;
    if (g_strcmp0(plan.output, "-") == 0) {
        fail(error, "top draws on standard output; give -o a file");
        return EXIT_BAD_INPUT;
    }
    place_task(plan.settings, selection);
    return show(&plan, selection, error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_top = {"top", "", "Watch the hot functions, tasks and cores live",
                             "firmprof top --serial /dev/ttyUSB0 --elf app.elf", run};
