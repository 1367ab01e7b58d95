/* Takes the arguments of Rockbox's profile_reader.pl and prints what it prints. */
#include <inttypes.h>
#include <stdio.h>

#include "base/contents.h"
#include "base/text.h"
#include "cli/command.h"
#include "input/load.h"
#include "input/rockbox_file.h"

typedef enum {
    BY_CALLS,
    BY_TICKS,
    BY_NAME
} Order;

typedef struct {
    uint64_t counts[2]; /* by Order */
    char name[];
} Entry;

static bool is_sort(const char *word)
{
    return g_regex_match_simple("^[012](_p)?$", word, 0, 0);
}

static bool is_module(const char *word)
{
    return g_regex_match_simple("\\.(map|a|o|elf)(@[[:xdigit:]x]+)?$", word, 0, 0);
}

/* "symbol(object)", where a linked ELF counts as an object. */
static char *name_of(Modules *modules, uint64_t address)
{
    Location location;
    if (!modules_locate(modules, address, ADDRESS_EXACT, &location) ||
        address - location.linked->address > 1)
        return NULL;
    const LinkedFunction *linked = location.linked;
    bool from_objects = linked->object && g_str_has_suffix(linked->module, ".map");
    g_autofree char *name = g_strdup_printf("%s(%s)", linked->linkage_name,
                                            from_objects ? linked->object : linked->module);
    return text_printable(name);
}

static GPtrArray *sum_rows(const GArray *rows, Modules *modules)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) unknown = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        const RockboxRow *row = &g_array_index(rows, RockboxRow, i);
        g_autofree char *name = name_of(modules, row->address);
        bool known = name;
        if (!known)
            name = g_strdup_printf("0x%08" PRIx64, row->address);
        Entry *entry = g_hash_table_lookup(by_name, name);
        if (!entry) {
            size_t size = strlen(name) + 1;
            g_ptr_array_add(entries, entry = g_malloc0(sizeof(Entry) + size));
            g_hash_table_insert(by_name, memcpy(entry->name, name, size), entry);
            if (!known)
                g_string_append_printf(unknown, " %s", name);
        }
        entry->counts[BY_CALLS] += row->calls;
        entry->counts[BY_TICKS] += row->ticks;
    }
    if (unknown->len)
        warn_user("No symbol found for%s", unknown->str);
    return entries;
}

static int compare_entries(const void *left, const void *right, void *data)
{
    const Entry *a = *(const Entry *const *)left, *b = *(const Entry *const *)right;
    Order order = *(const Order *)data;
    if (order != BY_NAME && a->counts[order] != b->counts[order])
        return a->counts[order] < b->counts[order] ? -1 : 1;
    return strcmp(a->name, b->name);
}

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole * 100 : 0;
}

static void print_sorted(GPtrArray *entries, const char *sort)
{
    Order order = (Order)(sort[0] - '0');
    g_ptr_array_sort_with_data(entries, compare_entries, &order);
    uint64_t calls = 0, ticks = 0;
    for (guint i = 0; i < entries->len; i++) {
        calls += ((const Entry *)entries->pdata[i])->counts[BY_CALLS];
        ticks += ((const Entry *)entries->pdata[i])->counts[BY_TICKS];
    }
    printf("FUNCTIONS\tTOTAL_CALLS\tTOTAL_TICKS\n     %4u\t   %8" PRIu64 "\t   %8" PRIu64 "\n",
           entries->len, calls, ticks);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (sort[1])
            printf("Calls: %7.2f%% Ticks: %7.2f%%", percent(entry->counts[BY_CALLS], calls),
                   percent(entry->counts[BY_TICKS], ticks));
        else
            printf("Calls: %08" PRIu64 " Ticks: %08" PRIu64, entry->counts[BY_CALLS],
                   entry->counts[BY_TICKS]);
        printf(" Symbol: %s\n", entry->name);
    }
}

static void add_row(GArray *rows, const Profile *profile, SiteId id, uint64_t calls, uint64_t ticks)
{
    const Site *site = profile_site(profile, id);
    uint64_t entry =
        site->routine ? profile_routine(profile, site->routine)->address : site->address;
    g_array_append_vals(rows, &(RockboxRow){entry, calls, ticks}, 1);
}

/* From any other input, such as the device's stream, a sample is a tick. */
static GArray *load_rows(const char *path, GMappedFile *file, Modules *modules, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    if (!profile_load_mapped(profile, path, file, modules, LOAD_NAMELESS, error))
        return NULL;
    for (SiteId id = 1; id < profile->sites.count; id++) {
        if (profile_site(profile, id)->kind == SITE_NAMED) {
            fail(error, "%s has names but no addresses; use 'firmprof report'", path);
            return NULL;
        }
    }
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RockboxRow));
    for (uint32_t id = 1; id < profile->arcs.count; id++)
        add_row(rows, profile, profile_arc(profile, id)->callee, profile_arc(profile, id)->calls,
                0);
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        const Tally *tally = profile_tally(profile, id);
        if (tally->cost.count)
            add_row(rows, profile, profile_stack(profile, tally->context.stack)->site, 0,
                    tally->cost.count);
    }
    return rows;
}

static GArray *read_rows(const char *path, Modules *modules, GError **error)
{
    g_autoptr(GMappedFile) file = contents_map(path, error);
    if (!file)
        return NULL;
    g_autoptr(Lines) lines =
        lines_decode(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    if (!rockbox_recognise(lines))
        return load_rows(path, file, modules, error);
    g_autofree char *caveat = NULL;
    GArray *rows = rockbox_read(lines, &caveat, error);
    g_prefix_error(error, "%s: ", path);
    if (caveat)
        warn_user("%s", caveat);
    return rows;
}

static bool print_report(char **arguments, GError **error)
{
    /* The script's OBJDUMP argument, which older versions lack, is not needed and never run. */
    char **word = arguments + 1 + !(is_module(arguments[1]) || is_sort(arguments[1]));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (; *word && is_module(*word); word++)
        g_ptr_array_add(files, *word);
    g_ptr_array_add(files, NULL);

    char **sorts = word;
    while (*word && is_sort(*word))
        word++;
    if (*word)
        return fail(error,
                    "'%s' is not a sort order (0, 1 or 2, or one of them with _p), nor a .map, "
                    ".a, .o or .elf file before those",
                    *word);
    if (!*sorts)
        return fail(error, "end with a sort order: 0 for calls, 1 for ticks or 2 for names, with "
                           "_p for percentages");

    g_autoptr(Modules) modules = modules_open((char **)files->pdata, error);
    g_autoptr(GArray) rows = modules ? read_rows(arguments[0], modules, error) : NULL;
    if (!rows)
        return false;
    g_autoptr(GPtrArray) entries = sum_rows(rows, modules);
    for (; *sorts; sorts++)
        print_sorted(entries, *sorts);
    return true;
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(GStrv) arguments = command_parse(options, argv, 2, G_MAXUINT, error);
    return arguments && print_report(arguments, error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_rockbox = {
    .name = "rockbox",
    .arguments = "PROFILE.out [OBJDUMP] MAP OBJECT... [MAP OBJECT...]... {0|1|2}[_p]...",
    .summary = "Print a Rockbox profile by calls (0), ticks (1) or name (2), as its script does",
    .example = "firmprof rockbox profile.out rockbox.map libfirmware.a mpa.map libmad.a 1_p 0",
    .run = run,
};
