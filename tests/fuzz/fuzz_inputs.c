/* Other tools' files: gmon.out and its hexdump, profile.out, sprof.out, GDB logs, folded stacks. */
#include "input/load.h"
#include "support.h"

static void load(const uint8_t *data, size_t size, Modules *modules)
{
    g_autoptr(Profile) profile = profile_new();
    if (profile_load_bytes(profile, "fuzz", data, size, modules, LOAD_TIMELINE, NULL))
        fuzz_show(profile, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Modules) none = modules_new();
    load(data, size, none);
    load(data, size, fuzz_firmware());
    return 0;
}
