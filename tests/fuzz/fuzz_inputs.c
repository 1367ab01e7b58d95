/* Other tools' files: gmon.out and its hexdump, profile.out, sprof.out, GDB logs, folded stacks. */
#include "input/load.h"
#include "output/exporter.h"

/* Beyond this the export is large by design. */
#define MAX_EXPORTED_SAMPLES 100000000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Modules) modules = modules_new();
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(GError) error = NULL;
    if (!profile_load_bytes(profile, "fuzz", data, size, modules, LOAD_NAMELESS, &error) ||
        profile->total.count > MAX_EXPORTED_SAMPLES)
        return 0;
    g_autoptr(View) view = view_new(profile, NULL, &error);
    FILE *out = fopen("/dev/null", "w");
    if (view)
        exporter_find("gmon", NULL)->write(view, &(ExportOptions){0}, out, &error);
    fclose(out);
    return 0;
}
