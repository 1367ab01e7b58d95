#include "input/source.h"

#define ENTRY(name) extern const Source source_##name;
#include "sources.inc"
#undef ENTRY

const Source *const *sources_all(void)
{
    static const Source *const sources[] = {
#define ENTRY(name) &source_##name,
#include "sources.inc"
        NULL,
    };
    return sources;
}

Settings *settings_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void settings_set(Settings *settings, const char *name, const char *value)
{
    g_hash_table_insert(settings, g_strdup(name), g_strdup(value));
}

const char *settings_text(Settings *settings, const char *name)
{
    return g_hash_table_lookup(settings, name);
}

bool settings_number(Settings *settings, const char *name, double least, double most, double *value,
                     GError **error)
{
    const char *text = settings_text(settings, name);
    if (!text)
        return true;
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        return fail(error, "--%s takes a number from %.10g to %.10g, not '%s'", name, least, most,
                    text);
    *value = number;
    return true;
}

void capture_report(Capture *capture, const char *trouble)
{
    if (g_strcmp0(capture->trouble, trouble) == 0)
        return;
    g_free(capture->trouble);
    capture->trouble = g_strdup(trouble);
}

bool capture_require_elf(const Capture *capture, GError **error)
{
    return !modules_empty(capture->modules) ||
           fail(error, "--elf is missing: name the firmware that runs on the device");
}

bool source_takes(const Source *source, const char *option)
{
    for (const SourceOption *own = source->options; own->name; own++)
        if (g_str_equal(own->name, option))
            return true;
    return false;
}

static const char *foreign_option(const Source *source, Settings *settings)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, settings);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        if (!source_takes(source, name))
            return name;
    return NULL;
}

const Source *source_select(Settings *settings, GError **error)
{
    const Source *named = NULL;
    g_autoptr(GString) choices = g_string_new(NULL);
    for (const Source *const *source = sources_all(); *source; source++) {
        const SourceOption *first = (*source)->options;
        if (settings_text(settings, first->name)) {
            named = *source;
            if (!foreign_option(named, settings))
                return named;
        } else if (first->argument) {
            g_string_append_printf(choices, "%s--%s", choices->len ? ", " : "", first->name);
        }
    }
    if (named)
        fail(error, "--%s does not go with --%s", foreign_option(named, settings),
             named->options->name);
    else
        fail(error, "say where the samples come from, with one of %s", choices->str);
    return NULL;
}
