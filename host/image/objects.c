#include "image/objects.h"

#include <ar.h>

#include "base/text.h"
#include "image/handles.h"

#define THIN_MAGIC "!<thin>\n"

Objects *objects_new(const Map *map)
{
    Objects *objects = g_new0(Objects, 1);
    objects->symbols = symbols_new();
    objects->placements =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < map->placements->len; i++) {
        Placement *placement = &g_array_index(map->placements, Placement, i);
        char *name = (char *)text_base_name(placement->object);
        GPtrArray *namesakes = g_hash_table_lookup(objects->placements, name);
        if (!namesakes)
            g_hash_table_insert(objects->placements, name, namesakes = g_ptr_array_new());
        g_ptr_array_add(namesakes, placement);
    }
    return objects;
}

void objects_free(Objects *objects)
{
    symbols_free(objects->symbols);
    g_hash_table_unref(objects->placements);
    g_free(objects);
}

/* How many whole components two paths share at their ends. */
static size_t shared_ending(const char *a, const char *b)
{
    size_t left = strlen(a), right = strlen(b), shared = 0;
    for (; left && right; left--, right--) {
        bool slashes = strchr("/\\", a[left - 1]) && strchr("/\\", b[right - 1]);
        if (!slashes && a[left - 1] != b[right - 1])
            return shared;
        shared += slashes;
    }
    return shared +
           ((!left || strchr("/\\", a[left - 1])) && (!right || strchr("/\\", b[right - 1])));
}

/* The sections of the one file, among those of this base name, that `path` is most like. */
static GHashTable *own_placements(const GPtrArray *namesakes, const char *path, bool archive)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    GHashTable *sections = g_hash_table_new(g_str_hash, g_str_equal);
    const char *best = NULL;
    size_t best_shared = 0;
    for (guint i = 0; i < namesakes->len; i++) {
        Placement *placement = namesakes->pdata[i];
        const char *file = placement->library ? placement->library : placement->object;
        size_t shared = shared_ending(file, absolute);
        if (shared > best_shared || (!best && !archive)) {
            g_hash_table_remove_all(sections);
            best = file;
            best_shared = shared;
        }
        if (file == best)
            g_hash_table_insert(sections, (char *)placement->section, placement);
    }
    return sections;
}

static bool add_object(Objects *objects, GBytes *bytes, const char *path, const char *member,
                       Names *names, GError **error)
{
    const GPtrArray *namesakes =
        g_hash_table_lookup(objects->placements, text_base_name(member ? member : path));
    if (!namesakes)
        return true;
    g_autofree char *title = member ? g_strdup_printf("%s(%s)", path, member) : g_strdup(path);
    g_autoptr(Image) image = image_from_bytes(bytes, title, error);
    if (!image)
        return false;
    objects->machine = image->machine;

    g_autoptr(GHashTable) sections = own_placements(namesakes, path, member);
    const GArray *entries = image_symbols(image)->entries;
    bool resized = false;
    for (guint i = 0; i < entries->len; i++) {
        SymbolEntry entry = g_array_index(entries, SymbolEntry, i);
        Symbol *symbol = &entry.symbol;
        const Placement *placement =
            entry.section ? g_hash_table_lookup(sections, entry.section) : NULL;
        if (!placement)
            continue;
        /* A linker that relaxes code moves everything in a section but its start. */
        if (symbol->address == 0 && symbol->size == entry.section_end) {
            symbol->size = placement->size;
        } else if (placement->size != entry.section_end) {
            resized |= entry.in_code && symbol->typed;
            continue;
        }
        symbol->name = names_string(names, symbol->name);
        symbol->source = names_string(names, symbol->source);
        symbol->address += placement->address;
        entry.section = placement->section;
        entry.section_end = placement->address + placement->size;
        g_array_append_val(objects->symbols->entries, entry);
    }
    if (resized && !objects->warned)
        warn_user("the code of %s has another size in the map, so its functions stay unnamed; "
                  "give the linked ELF",
                  title);
    objects->warned |= resized;
    return true;
}

static bool starts_with(GBytes *file, const char *magic)
{
    return g_bytes_get_size(file) >= SARMAG && !memcmp(g_bytes_get_data(file, NULL), magic, SARMAG);
}

bool objects_is_archive(GBytes *file)
{
    return starts_with(file, ARMAG) || starts_with(file, THIN_MAGIC);
}

static bool add_archive(Objects *objects, GBytes *file, const char *path, Names *names,
                        GError **error)
{
    size_t size, end = SARMAG;
    const void *bytes = g_bytes_get_data(file, &size);
    g_autofree char *scratch = g_memdup2(bytes, size);
    elf_version(EV_CURRENT);
    Elf *archive = elf_memory(scratch, size), *member;
    bool ok = true;
    for (Elf_Cmd command = ELF_C_READ_MMAP; ok && (member = elf_begin(-1, command, archive));) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        size_t start = (size_t)elf_getbase(member);
        if (header && start <= size && (size_t)header->ar_size <= size - start) {
            end = start + (size_t)header->ar_size;
            g_autoptr(GBytes) part = g_bytes_new_from_bytes(file, start, end - start);
            ok = header->ar_name[0] == '/' ||
                 add_object(objects, part, path, header->ar_name, names, error);
        }
        command = elf_next(member);
        elf_end(member);
    }
    elf_end(archive);
    if (ok && end + 1 < size)
        return fail(error, "%s is cut short or damaged after byte %zu; build it again", path, end);
    return ok;
}

bool objects_add(Objects *objects, GBytes *file, const char *path, Names *names, GError **error)
{
    if (starts_with(file, THIN_MAGIC))
        return fail(error, "%s is a thin archive; give its object files, or the linked ELF", path);
    return objects_is_archive(file) ? add_archive(objects, file, path, names, error)
                                    : add_object(objects, file, path, NULL, names, error);
}
