#include "image/names.h"

#include <libiberty/demangle.h>

struct Names {
    GStringChunk *strings;
    GHashTable *readable;  /* by the address of a linkage name, which the linker keeps unique */
    GHashTable *functions; /* a set of SourceFunction */
};

static bool is_clone_suffix(const char *suffix)
{
    static const char *const kinds[] = {"constprop",  "isra",        "part",  "cold",
                                        "lto_priv",   "llvm",        "clone", "__uniq",
                                        "localalias", "specialized", "__part"};
    while (*suffix) {
        size_t length = strcspn(++suffix, ".$");
        bool known = length && strspn(suffix, "0123456789ABCDEF") == length &&
                     (suffix[-1] == '.' || g_ascii_isdigit(*suffix));
        for (size_t i = 0; !known && i < G_N_ELEMENTS(kinds); i++)
            known = strlen(kinds[i]) == length && !memcmp(suffix, kinds[i], length);
        if (!known)
            return false;
        suffix += length;
    }
    return true;
}

/* Where the assembler allows no dot in a name, as on Xtensa, GCC writes "$isra$0". */
size_t names_stem_length(const char *linkage_name)
{
    const char *at = linkage_name;
    while (*at && (at = strpbrk(at + 1, ".$")))
        if (is_clone_suffix(at))
            return (size_t)(at - linkage_name);
    return strlen(linkage_name);
}

bool names_is_mangled(const char *name)
{
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

/* GNU ld writes __TARGET_veneer, and lld __KINDThunk_TARGET. */
static char *veneer_target(const char *name)
{
    static const char *const suffixes[] = {"_veneer", "_from_thumb", "_from_arm"};
    if (!g_str_has_prefix(name, "__"))
        return NULL;
    name += 2;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(name, suffixes[i]) && strlen(name) > strlen(suffixes[i]))
            return g_strndup(name, strlen(name) - strlen(suffixes[i]));
    const char *kind_end = strchr(name, '_');
    if (kind_end && kind_end[1] && g_strstr_len(name, kind_end + 1 - name, "Thunk_"))
        return g_strdup(kind_end + 1);
    return NULL;
}

static char *demangled_stem(const char *linkage_name)
{
    char *stem = g_strndup(linkage_name, names_stem_length(linkage_name));
    char *demangled =
        names_is_mangled(stem) ? cplus_demangle(stem, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI) : NULL;
    g_free(demangled ? stem : NULL);
    return demangled ? demangled : stem;
}

static guint hash_function(const void *key)
{
    const SourceFunction *function = key;
    return g_direct_hash(function->name) + 31 * g_direct_hash(function->file) + function->line;
}

static gboolean same_function(const void *left, const void *right)
{
    const SourceFunction *a = left, *b = right;
    return a->name == b->name && a->file == b->file && a->line == b->line;
}

Names *names_new(void)
{
    Names *names = g_new(Names, 1);
    names->strings = g_string_chunk_new(1 << 16);
    names->readable = g_hash_table_new(NULL, NULL);
    names->functions = g_hash_table_new_full(hash_function, same_function, g_free, NULL);
    return names;
}

void names_free(Names *names)
{
    g_string_chunk_free(names->strings);
    g_hash_table_unref(names->readable);
    g_hash_table_unref(names->functions);
    g_free(names);
}

const char *names_string(Names *names, const char *text)
{
    return text ? g_string_chunk_insert_const(names->strings, text) : NULL;
}

const char *names_readable(Names *names, const char *linkage_name)
{
    const char *readable = g_hash_table_lookup(names->readable, linkage_name);
    if (!readable) {
        g_autofree char *target = veneer_target(linkage_name);
        g_autofree char *name = demangled_stem(target ? target : linkage_name);
        g_autofree char *veneer = target ? g_strconcat(name, " [veneer]", NULL) : NULL;
        readable = names_string(names, veneer ? veneer : name);
        g_hash_table_insert(names->readable, (char *)linkage_name, (char *)readable);
    }
    return readable;
}

const SourceFunction *names_function(Names *names, const char *name, const char *file,
                                     unsigned line)
{
    SourceFunction wanted = {name, file, line};
    SourceFunction *function = g_hash_table_lookup(names->functions, &wanted);
    if (!function) {
        function = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(names->functions, function);
    }
    return function;
}
