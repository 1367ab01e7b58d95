#include "input/gmon_file.h"

#include <inttypes.h>
#include <math.h>

#include "common/gmon.h"

#define BSD_VERSION 0x00051879
#define OLD_BSD_RATE 100 /* the file has none, and this is what gprof assumes on Linux */
#define OLD_BSD_MAX_BYTES (1 << 26)
#define OLD_BSD_MAX_BIN_WIDTH 65536
#define WIDTH_TOLERANCE 1e-6 /* gprof's */

/* The file states neither. */
typedef struct {
    unsigned address_size;
    bool big_endian;
} Target;

static const Target targets[] = {{4, false}, {4, true}, {8, false}, {8, true}};

typedef struct {
    uint64_t low, high, bins;
    const uint8_t *counts;
    size_t offset;
} Histogram;

typedef struct {
    uint64_t from, self, calls;
} RawArc;

typedef struct {
    const uint8_t *start;
    Cursor cursor;
    Target target;
    GArray *histograms, *arcs;
    uint64_t rate;
    bool other_dimension, basic_blocks;
} Gmon;

static uint64_t read_integer(Gmon *gmon, size_t size)
{
    return cursor_integer(&gmon->cursor, size, gmon->target.big_endian);
}

static uint64_t read_address(Gmon *gmon)
{
    return read_integer(gmon, gmon->target.address_size);
}

static size_t offset_of(const Gmon *gmon)
{
    return (size_t)(gmon->cursor.at - gmon->start);
}

static GmonLayout layout_for(const uint8_t *bytes, size_t size, Target target)
{
    Gmon gmon = {.start = bytes, .cursor = cursor_over(bytes, size), .target = target};
    if (size >= FIRMPROF_GMON_MAGIC_BYTES &&
        !memcmp(bytes, FIRMPROF_GMON_MAGIC, FIRMPROF_GMON_MAGIC_BYTES))
        /* Text can begin with these letters too, but the version has zero bytes. */
        return size < 8 || memchr(bytes + 4, 0, 4) ? GMON_GNU : GMON_NONE;
    uint64_t low = read_address(&gmon), high = read_address(&gmon), used = read_integer(&gmon, 4);
    size_t header = offset_of(&gmon);
    if (gmon.cursor.overrun)
        return GMON_NONE;
    if (read_integer(&gmon, 4) == BSD_VERSION)
        return GMON_BSD;
    uint64_t bins = used > header && used % 2 == 0 ? (used - header) / 2 : 0;
    bool plausible = bins && used < OLD_BSD_MAX_BYTES && low < high && high - low >= bins &&
                     (high - low) / bins <= OLD_BSD_MAX_BIN_WIDTH &&
                     (used <= size || (high - low) % bins == 0);
    return plausible ? GMON_OLD_BSD : GMON_NONE;
}

GmonLayout gmon_layout(const uint8_t *bytes, size_t size)
{
    GmonLayout best = GMON_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        GmonLayout layout = layout_for(bytes, size, targets[i]);
        if (layout && (!best || layout < best))
            best = layout;
    }
    return best;
}

static bool whole(const Gmon *gmon, const char *part, size_t offset, GError **error)
{
    return !gmon->cursor.overrun ||
           fail(error,
                "truncated: the data ends at byte %zu, inside the %s that starts at byte %zu",
                offset_of(gmon), part, offset);
}

static bool read_bins(Gmon *gmon, Histogram histogram, GError **error)
{
    histogram.counts = cursor_take(&gmon->cursor, 2 * histogram.bins);
    if (!whole(gmon, "histogram", histogram.offset, error))
        return false;
    if (histogram.bins && histogram.low >= histogram.high)
        return fail(error,
                    "the histogram at byte %zu ends at 0x%" PRIx64
                    ", not above its start, 0x%" PRIx64,
                    histogram.offset, histogram.high, histogram.low);
    if (histogram.bins)
        g_array_append_val(gmon->histograms, histogram);
    return true;
}

static bool read_arc(Gmon *gmon, size_t offset, size_t count_size, GError **error)
{
    RawArc arc;
    arc.from = read_address(gmon);
    arc.self = read_address(gmon);
    arc.calls = read_integer(gmon, count_size);
    g_array_append_val(gmon->arcs, arc);
    return whole(gmon, "call arc", offset, error);
}

static bool read_bsd(Gmon *gmon, GmonLayout layout, GError **error)
{
    Histogram histogram = {0};
    histogram.low = read_address(gmon);
    histogram.high = read_address(gmon);
    uint64_t used = read_integer(gmon, 4);
    gmon->rate = OLD_BSD_RATE;
    if (layout == GMON_BSD) {
        read_integer(gmon, 4);
        gmon->rate = read_integer(gmon, 4);
        cursor_take(&gmon->cursor, FIRMPROF_GMON_SPARE_BYTES);
    }
    if (!whole(gmon, "header", 0, error))
        return false;
    histogram.offset = offset_of(gmon);
    if (used < histogram.offset)
        return fail(error,
                    "the size at byte %u, %" PRIu64 ", is less than that of the header alone",
                    2 * gmon->target.address_size, used);
    histogram.bins = (used - histogram.offset) / 2;
    bool ok = read_bins(gmon, histogram, error);
    while (ok && cursor_left(&gmon->cursor))
        ok = read_arc(gmon, offset_of(gmon), gmon->target.address_size, error);
    return ok;
}

static bool read_histogram_record(Gmon *gmon, size_t offset, GError **error)
{
    Histogram histogram = {.offset = offset};
    histogram.low = read_address(gmon);
    histogram.high = read_address(gmon);
    histogram.bins = read_integer(gmon, 4);
    uint64_t rate = read_integer(gmon, 4);
    const uint8_t *dimension = cursor_take(&gmon->cursor, FIRMPROF_GMON_DIMENSION_BYTES);
    bool other = dimension && *dimension && memcmp(dimension, "seconds", sizeof "seconds") != 0;
    if (!gmon->histograms->len) {
        gmon->rate = rate;
        gmon->other_dimension = other;
    } else if (dimension && other != gmon->other_dimension) {
        return fail(error, "the histogram at byte %zu has another unit than the first", offset);
    }
    return read_bins(gmon, histogram, error);
}

static bool read_record(Gmon *gmon, GError **error)
{
    size_t offset = offset_of(gmon);
    unsigned tag = cursor_byte(&gmon->cursor);
    switch (tag) {
    case FIRMPROF_GMON_HISTOGRAM:
        return read_histogram_record(gmon, offset, error);
    case FIRMPROF_GMON_ARC:
        return read_arc(gmon, offset, 4, error);
    case FIRMPROF_GMON_BASIC_BLOCKS:
        gmon->basic_blocks = true;
        cursor_take(&gmon->cursor, read_integer(gmon, 4) * 2 * gmon->target.address_size);
        return whole(gmon, "basic-block record", offset, error);
    default:
        return fail(error,
                    "the record at byte %zu has the unknown tag %u: the file is damaged, or not "
                    "from a program with %u-bit addresses",
                    offset, tag, 8 * gmon->target.address_size);
    }
}

static int compare_histograms(const void *left, const void *right)
{
    const Histogram *a = left, *b = right;
    return (a->low > b->low) - (a->low < b->low);
}

/* In gprof's two-byte units. */
static double bin_width(const Histogram *histogram)
{
    uint64_t units = (histogram->high - histogram->low) / FIRMPROF_GMON_BIN_WIDTH;
    return (double)units / (double)histogram->bins;
}

static bool check_histograms(Gmon *gmon, GError **error)
{
    g_array_sort(gmon->histograms, compare_histograms);
    for (guint i = 1; i < gmon->histograms->len; i++) {
        const Histogram *b = &g_array_index(gmon->histograms, Histogram, i), *a = b - 1;
        if (b->low < a->high && (b->low != a->low || b->high != a->high))
            return fail(error, "the histograms at bytes %zu and %zu partly overlap", a->offset,
                        b->offset);
        if (fabs(bin_width(a) - bin_width(b)) > WIDTH_TOLERANCE)
            return fail(error, "the histograms at bytes %zu and %zu have different bin widths",
                        a->offset, b->offset);
    }
    return true;
}

static bool read_gnu(Gmon *gmon, GError **error)
{
    cursor_take(&gmon->cursor, FIRMPROF_GMON_MAGIC_BYTES);
    uint32_t version = (uint32_t)read_integer(gmon, 4);
    cursor_take(&gmon->cursor, FIRMPROF_GMON_SPARE_BYTES);
    if (!whole(gmon, "header", 0, error))
        return false;
    if (GUINT32_SWAP_LE_BE(version) == FIRMPROF_GMON_VERSION)
        return fail(error, "its byte order is not the ELF's; give the ELF of the program that ran");
    if (version > FIRMPROF_GMON_VERSION)
        return fail(error, "the version at byte 4 is %u, but only %u is known", version,
                    FIRMPROF_GMON_VERSION);
    while (cursor_left(&gmon->cursor))
        if (!read_record(gmon, error))
            return false;
    return check_histograms(gmon, error);
}

static void gmon_clear(Gmon *gmon)
{
    g_clear_pointer(&gmon->histograms, g_array_unref);
    g_clear_pointer(&gmon->arcs, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gmon, gmon_clear)

/* Reads it as the ELF's target wrote it or, without an ELF, as the first that could have. The
 * error is that of the reading that got furthest. */
static bool read_gmon(Gmon *gmon, const uint8_t *bytes, size_t size, const Image *image,
                      GError **error)
{
    GmonLayout layout = gmon_layout(bytes, size);
    g_autoptr(GError) cause = NULL;
    size_t furthest = 0;
    for (const Target *target = targets; target < targets + G_N_ELEMENTS(targets); target++) {
        if (layout_for(bytes, size, *target) != layout ||
            (image && (image->address_size != target->address_size ||
                       image->big_endian != target->big_endian)))
            continue;
        gmon_clear(gmon);
        *gmon = (Gmon){bytes, cursor_over(bytes, size), *target,
                       .histograms = g_array_new(FALSE, FALSE, sizeof(Histogram)),
                       .arcs = g_array_new(FALSE, FALSE, sizeof(RawArc))};
        g_autoptr(GError) attempt = NULL;
        if (layout == GMON_GNU ? read_gnu(gmon, &attempt) : read_bsd(gmon, layout, &attempt))
            return true;
        if (!cause || offset_of(gmon) > furthest) {
            g_clear_error(&cause);
            cause = g_steal_pointer(&attempt);
            furthest = offset_of(gmon);
        }
    }
    fail(error, "%s",
         cause ? cause->message
               : "its byte order or address size is not the ELF's; give the ELF of the program "
                 "that ran");
    return false;
}

/* Bins have the bounds that gprof gives them. */
static void add_histogram(Input *input, const Gmon *gmon, const Histogram *histogram, double period)
{
    Cursor counts = cursor_over(histogram->counts, 2 * histogram->bins);
    uint64_t start = histogram->low - histogram->low % FIRMPROF_GMON_BIN_WIDTH;
    double width = bin_width(histogram);
    for (uint64_t i = 0; i < histogram->bins; i++) {
        uint64_t count = cursor_integer(&counts, 2, gmon->target.big_endian);
        if (!count)
            continue;
        uint64_t first = (uint64_t)(width * (double)i), end = (uint64_t)(width * (double)(i + 1));
        resolver_add_bucket(input->resolver, start + first * FIRMPROF_GMON_BIN_WIDTH,
                            start + MAX(end, first + 1) * FIRMPROF_GMON_BIN_WIDTH, count,
                            (uint64_t)llround((double)count * period));
    }
}

/* Runtimes round a return address down, so it may be the first address of the caller. */
static SiteId caller_site(Input *input, uint64_t from)
{
    if (!from)
        return 0;
    const LinkedFunction *function = modules_function_from(input->modules, from);
    bool at_entry = function && from >= function->address && from - function->address <= 1;
    return resolver_site(input->resolver, from, at_entry ? ADDRESS_EXACT : ADDRESS_RETURN);
}

bool gmon_load_bytes(Input *input, const uint8_t *bytes, size_t size, GError **error)
{
    g_auto(Gmon) gmon = {0};
    if (!read_gmon(&gmon, bytes, size, modules_image(input->modules), error))
        return false;

    Profile *profile = input->profile;
    Facts *facts = &profile->facts;
    facts->address_size = gmon.target.address_size;
    facts->big_endian = gmon.target.big_endian;
    facts->rate = gmon.other_dimension ? 0 : (double)gmon.rate;
    facts->unit = facts->rate > 0 ? NULL : profile_string(profile, "samples");
    for (guint i = 0; i < gmon.histograms->len; i++)
        add_histogram(input, &gmon, &g_array_index(gmon.histograms, Histogram, i),
                      facts->unit ? 1 : 1e9 / facts->rate);
    facts->duration = facts->unit ? 0 : profile->total.weight;

    for (guint i = 0; i < gmon.arcs->len; i++) {
        progress_update(&input->progress, input->size * i / gmon.arcs->len);
        const RawArc *arc = &g_array_index(gmon.arcs, RawArc, i);
        if (arc->calls)
            profile_add_arc(profile, (Arc){caller_site(input, arc->from),
                                           resolver_site(input->resolver, arc->self, ADDRESS_EXACT),
                                           arc->calls});
    }
    if (gmon_layout(bytes, size) == GMON_OLD_BSD)
        profile_add_note(
            profile, "The file states no sampling rate. Like gprof, the times assume " G_STRINGIFY(
                         OLD_BSD_RATE) " Hz.");
    if (gmon.basic_blocks)
        profile_add_note(profile, "The file's basic-block counts are not shown.");
    return true;
}

bool gmon_load(Input *input, GError **error)
{
    return gmon_load_bytes(input, input->bytes, input->size, error);
}
