#include "image/options.h"

#include <dwarf.h>

#include "base/error.h"
#include "image/handles.h"

static bool lost_its_mcount(const Image *image)
{
    if (image_symbol(image, "__gnu_mcount_nc") || image_symbol(image, "_mcount"))
        return false;
    Dwarf_CU *handle = NULL;
    Dwarf_Die unit;
    while (!dwarf_get_units(image_dwarf(image), handle, &handle, NULL, NULL, &unit, NULL)) {
        Dwarf_Attribute attribute;
        const char *producer =
            unit.addr ? dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute)) : NULL;
        /* GCC records -pg as -p. */
        if (producer && strstr(producer, " -flto") &&
            (strstr(producer, " -p ") || g_str_has_suffix(producer, " -p")))
            return true;
    }
    return false;
}

void image_warn_of_lost_mcount(const Image *image)
{
    if (lost_its_mcount(image))
        warn_user("no calls will be counted: with -flto, -pg needs -fprofile in the link command");
}
