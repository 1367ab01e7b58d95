/* GNU gprof's gmon.out: a histogram exact to the instruction, and the call arcs. */
#include <math.h>

#include "common/gmon.h"
#include "output/exporter.h"

/* Empty bins across a wider gap would cost more than another record's header. */
#define MAX_GAP_BYTES 256
/* A larger count, which repeats its record this many times, gets a record of its own. */
#define MAX_SHARED_REPEATS 4
#define MAX_COUNTER_TOTAL 1e7

typedef struct {
    uint64_t address;
    double cost;
    uint64_t count;
} Bin;

typedef struct {
    FILE *out;
    const Facts *facts;
    uint64_t rate;
    char dimension[FIRMPROF_GMON_DIMENSION_BYTES]; /* a name, and in the last byte its initial */
} Writer;

static void write_integer(const Writer *writer, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        putc((uint8_t)(value >> 8 * (writer->facts->big_endian ? size - 1 - i : i)), writer->out);
}

static void write_address(const Writer *writer, uint64_t address)
{
    write_integer(writer, address, writer->facts->address_size == 8 ? 8 : 4);
}

static void add_cost(GArray *bins, uint64_t address, double cost)
{
    Bin bin = {address - address % FIRMPROF_GMON_BIN_WIDTH, cost, 0};
    g_array_append_val(bins, bin);
}

/* Buckets that span several functions, by their first address. */
static GHashTable *shared_buckets(const Profile *profile)
{
    GHashTable *buckets = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t id = 1; id < profile->buckets.count; id++) {
        const Bucket *bucket = profile_bucket(profile, id);
        if (bucket->candidates && profile_stack(profile, bucket->candidates)->parent)
            g_hash_table_insert(buckets, (void *)&bucket->low, (void *)bucket);
    }
    return buckets;
}

/* Spreads the cost evenly, as gprof would have, over no more bins than it has samples. */
static void add_shared_cost(GArray *bins, const Bucket *bucket, double cost)
{
    uint64_t bytes = bucket->high - bucket->low;
    uint64_t parts = CLAMP(bytes / FIRMPROF_GMON_BIN_WIDTH, 1, MIN(bucket->count, 4096));
    for (uint64_t i = 0; i < parts; i++)
        add_cost(bins, bucket->low + (uint64_t)((double)bytes * ((double)i + 0.5) / (double)parts),
                 cost / (double)parts);
}

static bool collect_costs(View *view, GArray *bins, GError **error)
{
    const Profile *profile = view->profile;
    g_autoptr(GHashTable) shared = shared_buckets(profile);
    for (size_t i = 0; i < view->context_count; i++) {
        const Tally *tally = profile_tally(profile, view->contexts[i]);
        double cost = (double)view_value(view, &tally->cost);
        if (!tally->context.stack) {
            add_cost(bins, 0, cost);
            continue;
        }
        const Site *site =
            profile_site(profile, profile_stack(profile, tally->context.stack)->site);
        if (site->kind == SITE_NAMED)
            return fail(error, "gmon.out holds addresses, and this input (%s) has only names",
                        profile->facts.origin);
        const Bucket *bucket = site->routine ? NULL : g_hash_table_lookup(shared, &site->address);
        if (bucket)
            add_shared_cost(bins, bucket, cost);
        else
            add_cost(bins, site->address - (site->kind == SITE_RETURN), cost);
    }
    return true;
}

static int compare_bins(const void *left, const void *right)
{
    const Bin *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Merges equal addresses and shares out `total` by cost. Samples may differ in weight and bins
 * cannot, so the rounding is carried along: no run of bins is off by more than one. */
static void count_bins(GArray *bins, double total_cost, uint64_t total)
{
    g_array_sort(bins, compare_bins);
    Bin *all = (Bin *)bins->data;
    double cost = 0;
    uint64_t given = 0;
    guint kept = 0;
    for (guint i = 0; i < bins->len; i++) {
        cost += all[i].cost;
        if (i + 1 < bins->len && all[i + 1].address == all[i].address)
            continue;
        uint64_t due = total_cost > 0 ? (uint64_t)round(cost / total_cost * (double)total) : 0;
        if (due > given)
            all[kept++] = (Bin){all[i].address, 0, due - given};
        given = due;
    }
    g_array_set_size(bins, kept);
}

/* Writes one record for `first` to `last`, and takes what it held off their counts. Returns
 * whether any remain. */
static bool write_histogram(const Writer *writer, Bin *first, Bin *last)
{
    uint64_t length = (last->address - first->address) / FIRMPROF_GMON_BIN_WIDTH + 1;
    putc(FIRMPROF_GMON_HISTOGRAM, writer->out);
    write_address(writer, first->address);
    write_address(writer, last->address + FIRMPROF_GMON_BIN_WIDTH);
    write_integer(writer, length, 4);
    write_integer(writer, writer->rate, 4);
    fwrite(writer->dimension, 1, sizeof writer->dimension, writer->out);

    bool remain = false;
    Bin *bin = first;
    for (uint64_t address = first->address; length--; address += FIRMPROF_GMON_BIN_WIDTH) {
        uint64_t count = address == bin->address ? MIN(bin->count, FIRMPROF_GMON_BIN_MAX) : 0;
        write_integer(writer, count, 2);
        if (address == bin->address) {
            bin->count -= count;
            remain |= bin++->count != 0;
        }
    }
    return remain;
}

static bool is_large(const Bin *bin)
{
    return bin->count > MAX_SHARED_REPEATS * FIRMPROF_GMON_BIN_MAX;
}

static void write_histograms(const Writer *writer, GArray *bins)
{
    if (!bins->len) /* gprof prints no flat profile without one */
        add_cost(bins, 0, 0);
    Bin *end = (Bin *)bins->data + bins->len;
    for (Bin *first = (Bin *)bins->data, *last; first < end; first = last + 1) {
        for (last = first; last + 1 < end && !is_large(last) && !is_large(last + 1) &&
                           last[1].address - last->address <= MAX_GAP_BYTES;)
            last++;
        while (write_histogram(writer, first, last))
            continue;
    }
}

/* gprof looks a return address up as it is, and after a call that never returns that can be in
 * the next function. */
static uint64_t caller_address(const Profile *profile, SiteId caller)
{
    if (!caller)
        return 0;
    const Site *site = profile_site(profile, caller);
    const Routine *routine = site->routine ? profile_routine(profile, site->routine) : NULL;
    bool beyond = routine && site->address >= routine->address + routine->size;
    return site->address - (beyond ? FIRMPROF_GMON_BIN_WIDTH : 0);
}

static void write_arcs(const Writer *writer, const Profile *profile)
{
    for (uint32_t id = 1; id < profile->arcs.count; id++) {
        const Arc *arc = profile_arc(profile, id);
        for (uint64_t left = arc->calls; left; left -= MIN(left, UINT32_MAX)) {
            putc(FIRMPROF_GMON_ARC, writer->out);
            write_address(writer, caller_address(profile, arc->caller));
            write_address(writer, profile_site(profile, arc->callee)->address);
            write_integer(writer, MIN(left, UINT32_MAX), 4);
        }
    }
}

/* Large counts repeat their record, so damaged ones would fill the disk. */
static bool check_counts(const View *view, GError **error)
{
    double records = (double)view->total.count / FIRMPROF_GMON_BIN_MAX;
    for (uint32_t id = 1; id < view->profile->arcs.count; id++)
        records += (double)profile_arc(view->profile, id)->calls / UINT32_MAX;
    return records < 1e7 || fail(error, "the counts are too large for gmon.out");
}

static void name_dimension(Writer *writer, const char *prefix, const char *name)
{
    memset(writer->dimension, 0, sizeof writer->dimension);
    g_snprintf(writer->dimension, sizeof writer->dimension - 1, "%s%s", prefix, name);
    writer->dimension[sizeof writer->dimension - 1] = 'n';
}

/* Counts in thousands or millions where single events would repeat the records too often. Returns
 * the total in that unit. */
static double scale_counter(Writer *writer, const char *name, double total)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    size_t steps = 0;
    for (; total > MAX_COUNTER_TOTAL && steps + 1 < G_N_ELEMENTS(prefixes); steps++)
        total /= 1000;
    name_dimension(writer, prefixes[steps], name);
    return round(total);
}

static bool write_gmon(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    (void)options;
    const Facts *facts = &view->profile->facts;
    g_autoptr(GArray) bins = g_array_new(FALSE, FALSE, sizeof(Bin));
    if (!check_counts(view, error) || !collect_costs(view, bins, error))
        return false;

    /* One count for each sample, at the mean rate, unless rounding that rate would bend the time.
     */
    double cost = (double)view_value(view, &view->total), total = (double)view->total.count;
    Writer writer = {out, facts, 1, FIRMPROF_GMON_DIMENSION};
    if (view->metric > METRIC_SAMPLES) {
        total = scale_counter(&writer, metric_unit(view->profile, view->metric), cost);
    } else if (view->metric == METRIC_SAMPLES || facts->unit) {
        name_dimension(&writer, "", "samples");
    } else if (cost > 0) {
        double rate = total / (cost / 1e9);
        writer.rate = (uint64_t)CLAMP(round(rate), 1, INT32_MAX);
        if (fabs((double)writer.rate / rate - 1) > 0.001)
            total = round(cost / 1e9 * (double)writer.rate);
    }
    count_bins(bins, cost, (uint64_t)total);

    fputs(FIRMPROF_GMON_MAGIC, out);
    write_integer(&writer, FIRMPROF_GMON_VERSION, 4);
    fwrite((char[FIRMPROF_GMON_SPARE_BYTES]){0}, 1, FIRMPROF_GMON_SPARE_BYTES, out);
    write_histograms(&writer, bins);
    write_arcs(&writer, view->profile);
    return true;
}

const Exporter exporter_gmon = {.name = "gmon", .binary = true, .write = write_gmon};
