/* Random profiles through the .fprof writer and back, whole and cut at every byte. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#undef fail /* cmocka's; base/error.h has its own */
#include "profile/fprof.h"

#define PATH "run.fprof"

static uint32_t below(GRand *dice, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(dice, 0, (gint32)limit);
}

static uint64_t any_size(GRand *dice)
{
    return ((uint64_t)g_rand_int(dice) << 24 ^ g_rand_int(dice)) >> below(dice, 56);
}

static const char *any_name(GRand *dice)
{
    static const char *const names[] = {NULL, "", "main", "a<b, c>::d()", "é\n\xFF", "x.c"};
    return names[below(dice, G_N_ELEMENTS(names))];
}

static SiteId any_site(Profile *profile, GRand *dice)
{
    FunctionId function =
        profile_add_function(profile, (Function){any_name(dice), any_name(dice), below(dice, 3)});
    PositionId position =
        profile_add_position(profile, (Position){any_name(dice), below(dice, 3), function,
                                                 below(dice, profile->positions.count)});
    RoutineId routine = profile_add_routine(
        profile, (Routine){any_name(dice), any_name(dice), any_name(dice), any_name(dice),
                           any_name(dice), any_name(dice), any_size(dice), any_size(dice)});
    return profile_add_site(profile, (Site){any_size(dice), below(dice, 3), position, routine});
}

static void add_anything(Profile *profile, GRand *dice)
{
    SiteId site = any_site(profile, dice), old = 1 + below(dice, MIN(site, 2));
    StackId stack = profile_add_stack(profile, below(dice, profile->stacks.count), site);
    TaskId task = profile_add_task(profile, below(dice, 3), below(dice, 2));
    profile_name_task(profile, task, any_name(dice), below(dice, 2));
    Context context = {stack,
                       below(dice, stack),
                       task,
                       g_rand_int(dice),
                       below(dice, 2),
                       (uint8_t)below(dice, 2),
                       (uint8_t)below(dice, 256),
                       (uint8_t)below(dice, STATE_COUNT)};
    ContextId id = 1 + below(dice, profile_add_context(profile, context));
    profile_add_moment(profile, &(Moment){MOMENT_SAMPLE, id, any_size(dice), below(dice, 3),
                                          any_size(dice), any_size(dice), 0, below(dice, 2)});
    profile_add_moment(profile, &(Moment){below(dice, 2) ? MOMENT_MARK : MOMENT_LOSS,
                                          .time = any_size(dice), .weight = any_size(dice)});
    profile_add_edge(profile, (Edge){old, old, any_size(dice), any_size(dice), any_size(dice)});
    profile_add_arc(profile, (Arc){below(dice, 2), old, any_size(dice)});
    profile_add_bucket(profile, (Bucket){old, 8, any_size(dice), stack});
    profile_add_counter_run(profile,
                            (CounterRun){any_name(dice), "cycles", .count = any_size(dice),
                                         .mean = g_rand_double(dice), .region = below(dice, 2)});
    profile_add_note(profile, below(dice, 2) ? "one" : "two");
    profile->facts.taken += below(dice, 3);
    profile->facts.rate = g_rand_double(dice);
}

/* Rows are compared past their strings, which lead each row, and those by their text. */
static void assert_same_rows(const Rows *a, const Rows *b, size_t strings, size_t size)
{
    assert_int_equal(a->count, b->count);
    for (uint32_t id = 1; id < a->count; id++) {
        const char **left = rows_at(a, id), **right = rows_at(b, id);
        for (size_t i = 0; i < strings; i++)
            assert_int_equal(g_strcmp0(left[i], right[i]), 0);
        assert_memory_equal(left + strings, right + strings, size - strings * sizeof(char *));
    }
}

static void assert_same(const Profile *a, const Profile *b)
{
    assert_same_rows(&a->functions, &b->functions, 2, sizeof(Function));
    assert_same_rows(&a->routines, &b->routines, 6, sizeof(Routine));
    assert_same_rows(&a->positions, &b->positions, 1, a->positions.key_size);
    assert_same_rows(&a->sites, &b->sites, 0, a->sites.key_size);
    assert_same_rows(&a->stacks, &b->stacks, 0, sizeof(Stack));
    assert_same_rows(&a->tasks, &b->tasks, 0, offsetof(Task, idle) + sizeof(bool));
    assert_same_rows(&a->tallies, &b->tallies, 0, sizeof(Tally));
    assert_same_rows(&a->edges, &b->edges, 0, sizeof(Edge));
    assert_same_rows(&a->arcs, &b->arcs, 0, sizeof(Arc));
    assert_same_rows(&a->buckets, &b->buckets, 0, offsetof(Bucket, candidates) + sizeof(StackId));
    assert_same_rows(&a->counter_runs, &b->counter_runs, 2, offsetof(CounterRun, from_timer) + 1);
    assert_same_rows(&a->notes, &b->notes, 1, sizeof(char *));
    for (TaskId id = 1; id < a->tasks.count; id++)
        assert_int_equal(g_strcmp0(profile_task(a, id)->name, profile_task(b, id)->name), 0);
    assert_memory_equal(&a->facts, &b->facts, sizeof a->facts);
    assert_memory_equal(&a->total, &b->total,
                        offsetof(Profile, keep_timeline) - offsetof(Profile, total));
}

static GBytes *contents(const char *path)
{
    char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static Profile *read_back(const char *path)
{
    g_autoptr(GBytes) file = contents(path);
    Profile *profile = profile_new();
    assert_true(fprof_read(profile, g_bytes_get_data(file, NULL), g_bytes_get_size(file), NULL,
                           NULL, NULL));
    return profile;
}

static Profile *record(uint32_t seed, unsigned steps, bool append, bool finish)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Profile *profile = profile_new();
    g_autoptr(FprofWriter) writer = fprof_writer_open(profile, PATH, append, NULL);
    assert_non_null(writer);
    for (unsigned step = 0; step < steps; step++) {
        add_anything(profile, dice);
        if (!below(dice, 3))
            assert_true(fprof_writer_flush(writer, NULL));
    }
    assert_true(finish ? fprof_writer_finish(writer, NULL) : fprof_writer_flush(writer, NULL));
    assert_int_equal(profile->timeline.bytes->len, 0);
    return profile;
}

static void round_trip_and_append(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 60; seed++) {
        g_autoptr(Profile) written = record(seed, 40, seed % 3, true);
        g_autoptr(Profile) read = read_back(PATH);
        assert_int_equal(read->marks + read->lost, 40 * (seed % 3 + 1));
        assert_same(written, read);
    }
    assert_false(g_file_test(PATH ".old", G_FILE_TEST_EXISTS));
}

static void moments_keep_their_order_and_time(void **state)
{
    (void)state;
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(Profile) profile = profile_new();
    Moment moments[500], read;
    for (Moment *at = moments; at < moments + G_N_ELEMENTS(moments); at++) {
        *at =
            (Moment){(MomentKind)below(dice, 3), g_rand_int(dice), any_size(dice) << 8,
                     1 + below(dice, 2),         any_size(dice),   .instructions = below(dice, 2)};
        timeline_append(&profile->timeline, at);
    }
    TimelineReader reader = timeline_read(&profile->timeline);
    for (size_t i = 0; i < G_N_ELEMENTS(moments); i++) {
        assert_true(timeline_next(&reader, &read));
        assert_memory_equal(&read, &moments[i], sizeof read);
    }
    assert_false(timeline_next(&reader, &read));
}

static void any_cut_or_damage_keeps_what_came_before(void **state)
{
    (void)state;
    g_autoptr(Profile) whole = record(1, 12, false, true);
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(contents(PATH));
    uint64_t samples = 0;
    for (size_t size = 12; size < file->len; size++) {
        g_autoptr(Profile) cut = profile_new();
        g_autoptr(Profile) damaged = profile_new();
        size_t sound = fprof_read(cut, file->data, size, NULL, NULL, NULL);
        assert_true(sound && cut->facts.truncated && cut->total.count >= samples);
        samples = cut->total.count;
        file->data[size] ^= 0x10;
        assert_int_equal(fprof_read(damaged, file->data, file->len, NULL, NULL, NULL), sound);
        assert_int_equal(damaged->notes.count, cut->notes.count + 1);
        file->data[size] ^= 0x10;
    }
    assert_int_equal(samples, whole->total.count);

    assert_true(g_file_set_contents(PATH, (char *)file->data, file->len / 2, NULL));
    g_autoptr(Profile) continued = record(2, 5, true, true);
    g_autoptr(Profile) read = read_back(PATH);
    assert_same(continued, read);

    file->data[file->len / 2] ^= 1;
    assert_true(g_file_set_contents(PATH, (char *)file->data, file->len, NULL));
    g_autoptr(Profile) refused = profile_new();
    assert_null(fprof_writer_open(refused, PATH, true, NULL));
}

static void a_failed_recording_destroys_nothing(void **state)
{
    (void)state;
    g_autoptr(Profile) good = record(1, 5, false, true);
    profile_free(record(2, 0, false, false));
    g_autoptr(Profile) untouched = read_back(PATH);
    assert_same(good, untouched);

    g_autoptr(Profile) unfinished = record(3, 5, false, false);
    g_autoptr(Profile) partial = read_back(PATH);
    g_autoptr(Profile) kept = read_back(PATH ".old");
    unfinished->facts.truncated = true;
    assert_same(unfinished, partial);
    assert_same(good, kept);
    g_unlink(PATH ".old");
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    if (!folder || g_chdir(folder))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_trip_and_append),
        cmocka_unit_test(moments_keep_their_order_and_time),
        cmocka_unit_test(any_cut_or_damage_keeps_what_came_before),
        cmocka_unit_test(a_failed_recording_destroys_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_unlink(PATH);
    /* This fails if a temporary file was left behind. */
    return failures + (g_rmdir(folder) != 0);
}
