#include "output/exporter.h"

#include <unistd.h>

#include "base/output.h"

#define ENTRY(name) extern const Exporter exporter_##name;
#include "exporters.inc"
#undef ENTRY

static const Exporter *const exporters[] = {
#define ENTRY(name) &exporter_##name,
#include "exporters.inc"
#undef ENTRY
};

char *exporter_names(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(exporters); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", exporters[i]->name);
    return g_string_free(names, FALSE);
}

const Exporter *exporter_find(const char *name, GError **error)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(exporters); i++)
        if (!g_ascii_strcasecmp(name, exporters[i]->name))
            return exporters[i];
    g_autofree char *names = exporter_names();
    if (name)
        fail(error, "'%s' is not a format; choose from %s", name, names);
    else
        fail(error, "--format is missing; choose from %s", names);
    return NULL;
}

bool exporter_run(const Exporter *exporter, View *view, const ExportOptions *options,
                  const char *path, GError **error)
{
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    if (exporter->binary && isatty(fileno(output->file)))
        return fail(error, "%s is a binary format; name a file with -o", exporter->name);
    return exporter->write(view, options, output->file, error) && output_commit(output, error);
}
