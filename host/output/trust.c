#include "output/trust.h"

#include <inttypes.h>

#include "output/words.h"

#define TOO_FEW_SAMPLES 100
#define TEXT_COLUMNS 84 /* what a label leaves of 100 */

G_GNUC_PRINTF(3, 4) static void say(GArray *lines, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    TrustLine line = {label, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(lines, line);
}

static void clear_line(void *line)
{
    g_free(((TrustLine *)line)->text);
}

static double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static double time_share(const View *view, const Cost *part)
{
    return cost_share(part, &view->total, METRIC_TIME);
}

/* Where the sampler overruns its period, samples do not cover the whole duration. */
static double interrupt_overhead(const Profile *profile)
{
    uint64_t time = MAX(profile->total.weight + profile->lost_time, profile->facts.duration);
    return MIN(ratio(profile->facts.own_time, time), 1);
}

/* Samples tell only of the time outside the sampling interrupt. */
static double function_overhead(const View *view)
{
    return (1 - interrupt_overhead(view->profile)) * time_share(view, &view->own);
}

double trust_overhead(const View *view)
{
    return interrupt_overhead(view->profile) + function_overhead(view);
}

double trust_cpu_load(const View *view)
{
    return ratio(view->busy.weight, view->total.weight - view->by_state[STATE_WAITING].weight);
}

static void say_samples(GArray *lines, const View *view)
{
    const Profile *profile = view->profile;
    const Facts *facts = &profile->facts;
    if (facts->duration)
        say(lines, "Duration", "%s", words_time((double)facts->duration).text);
    g_autoptr(GString) text = g_string_new(words_count(profile->total.count).text);
    if (facts->rate > 0)
        g_string_append_printf(text, " at %.6g Hz", facts->rate);
    if (view->filtered)
        g_string_append_printf(
            text, "; %" PRIu64 " selected, which shares are of (%s of all)", view->total.count,
            words_share(cost_share(&view->total, &profile->total, view->metric)).text);
    say(lines, "Samples", "%s", text->str);

    if (!facts->taken && !profile->lost && !facts->damaged_packets)
        return;
    g_string_assign(text, words_count(profile->lost).text);
    if (profile->lost)
        g_string_append_printf(
            text, " (%s of those taken)",
            words_share(ratio(profile->lost, profile->lost + profile->total.count)).text);
    if (facts->damaged_packets)
        g_string_append_printf(text, "; damaged or missing packets: %" PRIu64,
                               facts->damaged_packets);
    say(lines, "Lost", "%s", text->str);
}

static void say_time(GArray *lines, const View *view)
{
    const Facts *facts = &view->profile->facts;
    const Cost *sleep = &view->by_state[STATE_SLEEPING], *waiting = &view->by_state[STATE_WAITING];
    const Cost *masked = &view->by_state[STATE_MASKED];
    if (view->walked.count)
        say(lines, "Stacks", "%s complete",
            words_share(ratio(view->complete.count, view->total.count)).text);
    else
        say(lines, "Stacks", "none recorded, so no total time or call tree");

    uint64_t idle = view->total.weight - view->busy.weight - sleep->weight - waiting->weight;
    if (waiting->count)
        say(lines, "Running", "%s of the time, waiting %s",
            words_share(1 - time_share(view, waiting)).text,
            words_share(time_share(view, waiting)).text);
    else if (idle)
        say(lines, "CPU load", "%s (asleep %s, otherwise idle %s)",
            words_share(trust_cpu_load(view)).text, words_share(time_share(view, sleep)).text,
            words_share(ratio(idle, view->total.weight)).text);
    else if (facts->timed || sleep->count)
        say(lines, "CPU load", "%s (asleep %s)", words_share(trust_cpu_load(view)).text,
            words_share(time_share(view, sleep)).text);

    if (masked->count || (facts->taken && !facts->halts))
        say(lines, "Masked", "%s of the time had interrupts off",
            words_share(time_share(view, masked)).text);
    if (facts->own_time)
        say(lines, "Overhead", "%s (sampling interrupt %s, the profiler's functions %s)",
            words_share(trust_overhead(view)).text,
            words_share(interrupt_overhead(view->profile)).text,
            words_share(function_overhead(view)).text);
    else if (view->own.count)
        say(lines, "Overhead", "%s in the profiler's functions",
            words_share(trust_overhead(view)).text);
}

static void say_counts(GArray *lines, const View *view)
{
    const Profile *profile = view->profile;
    const Facts *facts = &profile->facts;
    const Cost *total = &view->total;
    if (facts->halts)
        say(lines, "Halts", "%" PRIu64 ", mean %s, longest %s; halted %s of the time", facts->halts,
            words_time(ratio(facts->halt_time, facts->halts)).text,
            words_time((double)facts->longest_halt).text,
            words_share(ratio(facts->halt_time, facts->duration)).text);
    if (facts->resets)
        say(lines, "Resets", "%" PRIu64, facts->resets);
    if (profile->marks > 1)
        say(lines, "Marks", "%" PRIu64 ", one every %s", profile->marks,
            words_time(ratio(profile->last_mark - profile->first_mark, profile->marks - 1)).text);
    if (profile->total.cycles)
        say(lines, "Cycles", "%" PRIu64 "%s", total->cycles,
            facts->cycles_from_timer ? ", estimated with a timer" : "");
    if (profile->total.instructions && total->cycles)
        say(lines, "Instructions", "%" PRIu64 ", %.2f a cycle", total->instructions,
            ratio(total->instructions, total->cycles));
    else if (profile->total.instructions)
        say(lines, "Instructions", "%" PRIu64, total->instructions);
    if (facts->event_name)
        say(lines, "Event", "%" PRIu64 " %s", total->event, facts->event_name);
    if (view->metric != METRIC_TIME)
        say(lines, "Weighed by", "%s", metric_unit(profile, view->metric));
}

/* For the commonest reason. */
static const char *remedy_for_incomplete(const View *view)
{
    uint64_t counts[FIRMPROF_END_COUNT] = {0};
    unsigned commonest = FIRMPROF_END_NO_RULE;
    for (size_t i = 0; i < view->context_count; i++) {
        const Tally *tally = profile_tally(view->profile, view->contexts[i]);
        unsigned end = tally->context.end;
        if (end < FIRMPROF_END_COUNT && !context_complete(&tally->context) &&
            (counts[end] += tally->cost.count) > counts[commonest])
            commonest = end;
    }
    switch (commonest) {
    case FIRMPROF_END_BAD_STACK:
        return "Their stack pointer is in RAM that the ELF does not describe, such as a second "
               "bank. Put the stacks in a section, or name that RAM when linking: "
               "-Wl,--defsym=firmprof_ram_start=ADDRESS,--defsym=firmprof_ram_end=ADDRESS.";
    case FIRMPROF_END_TOO_DEEP:
        return "They are deeper than the device keeps: build with a larger FIRMPROF_MAX_DEPTH.";
    case FIRMPROF_END_BAD_RETURN:
        return "Their outermost function returns to no known call. If it starts a thread of your "
               "own, begin it with FIRMPROF_ROOT(); otherwise a ROM calls it, or the stack is "
               "corrupt.";
    case FIRMPROF_END_SECURE:
        return "They end at a TrustZone boundary, which the sampler cannot look across.";
    case FIRMPROF_END_SWITCHING:
        return "Their stack pointer is outside the running task's stack, as in a context switch.";
    default:
        return "'firmprof info' on the ELF lists the code that cannot be unwound.";
    }
}

static void warn(GArray *lines, const View *view)
{
    const Profile *profile = view->profile;
    const Facts *facts = &profile->facts;
    bool only_counts = !profile->total.count && profile->counter_runs.count > 1;
    if (view->total.count < TOO_FEW_SAMPLES && !only_counts)
        say(lines, NULL,
            "Too few samples (%" PRIu64 ") to trust the shares: record for longer, or "
            "at a higher rate.",
            view->total.count);
    if (facts->unprepared)
        say(lines, NULL,
            "Run 'firmprof prepare' on the ELF before it is flashed: the image was not prepared, "
            "so this profile is flat.");
    else if (ratio(view->walked.count - view->complete.count, view->walked.count) > 0.05)
        say(lines, NULL, "Many stacks are incomplete, so callers' totals are too low. %s",
            remedy_for_incomplete(view));
    if (time_share(view, &view->by_state[STATE_HIDDEN]) > 0.01)
        say(lines, NULL,
            "%s of the time is [hidden interrupt]: the sampler was held off where no instruction "
            "had "
            "masked it, most likely by a handler that it cannot interrupt, or else by a stall, a "
            "debugger or the interrupt controller. That time is not the work of the functions "
            "shown above it, but is in their "
            "totals. To see handlers by name, give them a lower priority than the sampler's: on "
            "Cortex-M, where all are 0 after reset, call NVIC_SetPriority(irq, 1).",
            words_share(time_share(view, &view->by_state[STATE_HIDDEN])).text);
    if (interrupt_overhead(profile) > 1.0 / 3)
        say(lines, NULL,
            "Sampling took so much of the time that it had to skip periods, most of all in deep "
            "stacks, whose shares are then too low. Use a lower rate.");
    if (ratio(profile->lost, profile->lost + profile->total.count) > 0.01 ||
        ratio(profile->lost_time, profile->lost_time + profile->total.weight) > 0.01)
        say(lines, NULL,
            "Lost samples may bias the shares beyond their margins. Use a faster "
            "link or a lower rate.");
    if (facts->truncated)
        say(lines, NULL, "The input is truncated; this is everything up to the cut.");
    if (facts->dropped_calls)
        say(lines, NULL, "%" PRIu64 " calls were not counted, so call counts are too low.",
            facts->dropped_calls);
    if (view->filtered && (profile->arcs.count > 1 || profile->edges.count > 1))
        say(lines, NULL, "Calls are counted over the whole run, not only the selected samples.");
    for (uint32_t id = 1; id < profile->notes.count; id++)
        say(lines, NULL, "%s", *(const char **)rows_at(&profile->notes, id));
}

GArray *trust_lines(const View *view)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TrustLine));
    g_array_set_clear_func(lines, clear_line);
    say_samples(lines, view);
    if (view->total.count)
        say_time(lines, view);
    say_counts(lines, view);
    warn(lines, view);
    return lines;
}

static void print_line(const char *label, const char *text, FILE *out)
{
    do {
        size_t length = strlen(text);
        const char *space =
            length > TEXT_COLUMNS ? g_strrstr_len(text, TEXT_COLUMNS + 1, " ") : NULL;
        length = space ? (size_t)(space - text) : length;
        fprintf(out, "  %-13s %.*s\n", label, (int)length, text);
        text += length + (space != NULL);
        label = "";
    } while (*text);
}

void trust_print(const View *view, const char *title, FILE *out)
{
    const char *origin = view->profile->facts.origin;
    fprintf(out, "%s: %s\n", title, origin ? origin : "profile");
    g_autoptr(GArray) lines = trust_lines(view);
    for (guint i = 0; i < lines->len; i++) {
        const TrustLine *line = &g_array_index(lines, TrustLine, i);
        print_line(line->label ? line->label : "Warning", line->text, out);
    }
}
