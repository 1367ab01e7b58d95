#include "support.h"

#include "output/exporter.h"
#include "output/report/report.h"

/* Beyond this, gmon.out is large by design. */
#define MAX_EXPORTED_SAMPLES 100000000

enum {
    REPORT_PLAIN,
    REPORT_BY_OBJECT,
    REPORT_EDGES,
    REPORTS
};

Modules *fuzz_firmware(void)
{
    static Modules *modules;
    if (!modules)
        modules = modules_open((char *[]){getenv("FUZZ_ELF"), NULL}, NULL);
    g_assert_nonnull(modules);
    return modules;
}

static void report(View *view, size_t kind, FILE *out)
{
    ReportOptions options = REPORT_DEFAULTS;
    options.title = "fuzz";
    if (kind != REPORT_PLAIN) {
        options.group = "object";
        options.sections[SECTION_FUNCTIONS] = options.sections[SECTION_CALLERS] = TRUE;
    }
    options.edges = kind == REPORT_EDGES;
    report_write(view, &options, out, NULL);
}

void fuzz_show(Profile *profile, size_t choice)
{
    g_autoptr(View) view = view_new(profile, NULL, NULL);
    if (!view)
        return;
    g_autofree char *list = exporter_names();
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    choice %= REPORTS + g_strv_length(names);
    FILE *out = fopen("/dev/null", "w");
    if (choice < REPORTS) {
        report(view, choice, out);
    } else if (!g_str_equal(names[choice - REPORTS], "gmon") ||
               profile->total.count <= MAX_EXPORTED_SAMPLES) {
        const Exporter *exporter = exporter_find(names[choice - REPORTS], NULL);
        exporter->write(view, &(ExportOptions){.title = "fuzz"}, out, NULL);
    }
    fclose(out);
}
