/* Attributes of DWARF entries. Each is also sought in the entries that this one completes. */
#pragma once

#include <dwarf.h>

#include "image/handles.h"

/* The attribute's value, or 0. */
static inline uint64_t entry_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &value) ? 0 : value;
}

static inline const char *entry_string(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static inline const char *entry_linkage_name(Dwarf_Die *entry)
{
    const char *name = entry_string(entry, DW_AT_linkage_name);
    return name ? name : entry_string(entry, DW_AT_MIPS_linkage_name);
}

/* These two give an entry whose `addr` is NULL at the end. `parent` may be NULL. */
static inline Dwarf_Die entry_first_child(Dwarf_Die *parent)
{
    Dwarf_Die child;
    return dwarf_child(parent, &child) ? (Dwarf_Die){0} : child;
}

static inline void entry_next(Dwarf_Die *entry)
{
    if (dwarf_siblingof(entry, entry))
        entry->addr = NULL;
}
