#include "output/source_files.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "base/text.h"

#define MAX_MEGABYTES 64
#define MAX_LINE_BYTES 1000
#define MAX_UNSAMPLED_TAIL 40
#define TAB_STOP 4

struct SourceFiles {
    GPtrArray *maps; /* OLD, NEW, OLD, NEW, ... */
    GHashTable *files;
    time_t recorded; /* 0 if unknown */
};

static void free_file(void *data)
{
    SourceFile *file = data;
    lines_free(file->lines);
    g_free(file->remark);
    g_free(file);
}

static char *with_slashes(char *path)
{
    return g_strdelimit(path, "\\", '/');
}

SourceFiles *source_files_new(char *const *maps, const char *input, GError **error)
{
    GStatBuf status;
    g_autoptr(SourceFiles) sources = g_new(SourceFiles, 1);
    *sources = (SourceFiles){g_ptr_array_new_with_free_func(g_free),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
                             g_stat(input, &status) ? 0 : status.st_mtime};
    for (; maps && *maps; maps++) {
        const char *equals = strchr(*maps, '=');
        if (!equals || !equals[1]) {
            fail(error, "--source-map takes OLD=NEW, as in /ci/firmware=., not '%s'", *maps);
            return NULL;
        }
        if (!g_file_test(equals + 1, G_FILE_TEST_EXISTS)) {
            fail(error, "--source-map: %s does not exist", equals + 1);
            return NULL;
        }
        g_ptr_array_add(sources->maps, with_slashes(g_strndup(*maps, (gsize)(equals - *maps))));
        g_ptr_array_add(sources->maps, g_strdup(equals + 1));
    }
    return g_steal_pointer(&sources);
}

void source_files_free(SourceFiles *sources)
{
    g_ptr_array_unref(sources->maps);
    g_hash_table_unref(sources->files);
    g_free(sources);
}

/* By the first map that leads to a file, or else as it stands. */
static char *locate(const SourceFiles *sources, const char *recorded)
{
    g_autofree char *path = with_slashes(g_strdup(recorded));
    for (guint i = 0; i < sources->maps->len; i += 2) {
        const char *old = sources->maps->pdata[i];
        if (!g_str_has_prefix(path, old))
            continue;
        const char *rest = path + strlen(old);
        if (*old && *rest && *rest != '/' && rest[-1] != '/')
            continue;
        g_autofree char *mapped = g_build_filename(sources->maps->pdata[i + 1], rest, NULL);
        char *found = realpath(mapped, NULL);
        if (found)
            return found;
    }
    return realpath(path, NULL);
}

static bool has_source_name(const char *path)
{
    static const char *const extensions[] = {
        "c",   "h",   "cc",  "cp",  "cpp", "cxx", "c++", "cppm", "hh",  "hpp",
        "hxx", "h++", "inc", "inl", "ipp", "tcc", "tpp", "def",  "ino", "s",
        "sx",  "asm", "rs",  "zig", "adb", "ads", "y",   "l",    NULL};
    const char *dot = strrchr(text_base_name(path), '.');
    if (!dot) /* as <vector> has none */
        return strstr(path, "/include/") && strstr(path, "/c++/");
    g_autofree char *extension = g_ascii_strdown(dot + 1, -1);
    return g_strv_contains(extensions, extension);
}

/* Returns the remark. */
static const char *read_file(const SourceFiles *sources, const char *recorded, SourceFile *file)
{
    g_autofree char *path = locate(sources, recorded);
    GStatBuf status;
    if (!path || g_stat(path, &status))
        return "was not found; --source-map OLD=NEW says where it is";
    if (!S_ISREG(status.st_mode) || !has_source_name(path))
        return "is not a source file, so it was not read";
    if (status.st_size > MAX_MEGABYTES << 20)
        return "is over " G_STRINGIFY(MAX_MEGABYTES) " MB, so it was not read";
    g_autoptr(GMappedFile) contents = g_mapped_file_new(path, FALSE, NULL);
    if (!contents)
        return "cannot be read";
    file->lines =
        lines_decode(g_mapped_file_get_contents(contents), g_mapped_file_get_length(contents));
    return sources->recorded && status.st_mtime > sources->recorded
               ? "is newer than the profile, so its lines may have moved"
               : NULL;
}

const SourceFile *source_files_get(SourceFiles *sources, const char *path)
{
    SourceFile *file = g_hash_table_lookup(sources->files, path);
    if (!file) {
        file = g_new0(SourceFile, 1);
        const char *remark = read_file(sources, path, file);
        file->remark = remark ? g_strdup_printf("This file %s.", remark) : NULL;
        g_hash_table_insert(sources->files, g_strdup(path), file);
    }
    return file;
}

static const char *raw_line(const SourceFile *file, uint64_t number)
{
    return file->lines && number && number <= file->lines->count ? file->lines->at[number - 1]
                                                                 : NULL;
}

char *source_file_line(const SourceFile *file, uint64_t number)
{
    const char *at = raw_line(file, number);
    if (!at)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *at && text->len < MAX_LINE_BYTES; at = g_utf8_next_char(at)) {
        if (*at == '\t')
            g_string_append_printf(text, "%*s", (int)(TAB_STOP - text->len % TAB_STOP), "");
        else
            g_string_append_unichar(text, g_utf8_get_char(at));
    }
    g_string_append(text, *at ? "…" : "");
    return text_printable(text->str);
}

/* Debug information does not say, so this takes the next brace that is indented no further. */
uint64_t source_file_function_end(const SourceFile *file, uint64_t first, uint64_t later)
{
    const char *head = raw_line(file, first);
    if (!head || g_str_has_suffix(head, "}"))
        return later;
    for (uint64_t number = later; number < later + MAX_UNSAMPLED_TAIL; number++) {
        const char *line = raw_line(file, number);
        const char *start = line ? text_skip_blanks(line) : "";
        if (*start == '}' && start - line <= text_skip_blanks(head) - head)
            return number;
    }
    return later;
}
