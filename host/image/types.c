#include "image/types.h"

#include "image/entries.h"

#define MAX_NESTING 64

typedef bool (*Wanted)(Dwarf_Die *entry);

static bool is_named(Dwarf_Die *entry, const char *name)
{
    return !g_strcmp0(entry_string(entry, DW_AT_name), name);
}

static bool find_entry(const Image *image, const char *name, Wanted wanted, Dwarf_Die *found)
{
    Dwarf_CU *handle = NULL;
    Dwarf_Die unit;
    while (!dwarf_get_units(image_dwarf(image), handle, &handle, NULL, NULL, &unit, NULL)) {
        for (Dwarf_Die child = entry_first_child(unit.addr ? &unit : NULL); child.addr;
             entry_next(&child)) {
            if (wanted(&child) && is_named(&child, name)) {
                *found = child;
                return true;
            }
        }
    }
    return false;
}

static bool is_aggregate(Dwarf_Die *entry)
{
    int tag = dwarf_tag(entry);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static bool is_defined_aggregate(Dwarf_Die *entry)
{
    return is_aggregate(entry) && !dwarf_hasattr(entry, DW_AT_declaration);
}

static bool is_named_type(Dwarf_Die *entry)
{
    int tag = dwarf_tag(entry);
    return is_defined_aggregate(entry) || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type;
}

static uint64_t dimension_length(Dwarf_Die *array)
{
    for (Dwarf_Die child = entry_first_child(array); child.addr; entry_next(&child)) {
        if (dwarf_hasattr(&child, DW_AT_upper_bound))
            return entry_number(&child, DW_AT_upper_bound) + 1;
        if (dwarf_hasattr(&child, DW_AT_count))
            return entry_number(&child, DW_AT_count);
    }
    return 0;
}

static bool describe(const Image *image, Dwarf_Die *declared, Type *type)
{
    Dwarf_Die entry;
    if (dwarf_peel_type(declared, &entry))
        return false;
    if (is_aggregate(&entry) && !is_defined_aggregate(&entry) && dwarf_diename(&entry))
        find_entry(image, dwarf_diename(&entry), is_defined_aggregate, &entry);

    Dwarf_Word size;
    *type = (Type){.size = dwarf_aggregate_size(&entry, &size) ? 0 : size,
                   .image = image,
                   .entry = entry.addr};
    int tag = dwarf_tag(&entry);
    if (is_aggregate(&entry))
        type->kind = TYPE_STRUCT;
    else if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type)
        type->kind = TYPE_POINTER;
    else if (tag == DW_TAG_array_type)
        type->kind = TYPE_ARRAY;
    else if (tag == DW_TAG_enumeration_type ||
             (tag == DW_TAG_base_type && entry_number(&entry, DW_AT_encoding) != DW_ATE_float))
        type->kind = TYPE_INTEGER;
    type->length = type->kind == TYPE_ARRAY ? dimension_length(&entry) : 0;
    return true;
}

static bool type_of(const Image *image, Dwarf_Die *entry, Type *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Die declared;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &declared) &&
           describe(image, &declared, type);
}

static bool entry_of(const Type *type, Dwarf_Die *entry)
{
    return dwarf_die_addr_die(image_dwarf(type->image), type->entry, entry);
}

/* Arm compilers merge variables, and give a location as a base plus an offset. */
static uint64_t variable_address(Dwarf_Die *entry)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_tag(entry) != DW_TAG_variable ||
        dwarf_getlocation(dwarf_attr(entry, DW_AT_location, &location), &steps, &count) || !count ||
        count > 2 || (count == 2 && steps[1].atom != DW_OP_plus_uconst))
        return 0;
    Dwarf_Addr base = steps[0].atom == DW_OP_addr ? steps[0].number : 0;
    if (steps[0].atom == DW_OP_addrx && !dwarf_getlocation_attr(&location, steps, &indexed))
        dwarf_formaddr(&indexed, &base);
    return base && count == 2 ? base + steps[1].number : base;
}

static bool is_live_variable(Dwarf_Die *entry)
{
    return variable_address(entry) != 0;
}

bool types_variable(const Image *image, const char *name, uint64_t *address, Type *type)
{
    Dwarf_Die entry;
    if (!find_entry(image, name, is_live_variable, &entry))
        return false;
    *address = variable_address(&entry);
    return type_of(image, &entry, type);
}

bool types_named(const Image *image, const char *name, Type *type)
{
    Dwarf_Die entry;
    return find_entry(image, name, is_named_type, &entry) && describe(image, &entry, type);
}

/* DWARF 2 gives the offset as an expression. */
static uint64_t member_offset(Dwarf_Die *member)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(member, DW_AT_data_member_location, &attribute))
        return entry_number(member, DW_AT_data_bit_offset) / 8;
    return !dwarf_getlocation(&attribute, &steps, &count) && count ? steps[0].number : 0;
}

static bool find_member(Type type, const char *name, uint64_t *offset, Type *member, unsigned depth)
{
    Dwarf_Die parent;
    if (type.kind != TYPE_STRUCT || depth > MAX_NESTING || !entry_of(&type, &parent))
        return false;
    for (Dwarf_Die child = entry_first_child(&parent); child.addr; entry_next(&child)) {
        int tag = dwarf_tag(&child);
        bool anonymous = !dwarf_diename(&child);
        Type found;
        if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
            (anonymous || is_named(&child, name)) && type_of(type.image, &child, &found) &&
            (!anonymous || find_member(found, name, offset, &found, depth + 1))) {
            *offset += member_offset(&child);
            *member = found;
            return true;
        }
    }
    return false;
}

bool types_member(const Type *type, const char *path, uint64_t *offset, Type *member)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    Type reached = *type;
    uint64_t sum = 0;
    for (char **name = names; *name; name++)
        if (!find_member(reached, *name, &sum, &reached, 0))
            return false;
    *offset = sum;
    *member = reached;
    return true;
}

bool types_target(const Type *type, Type *target)
{
    Dwarf_Die entry;
    return (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) && entry_of(type, &entry) &&
           type_of(type->image, &entry, target);
}

bool types_enumerator(const Type *type, const char *name, int64_t *value)
{
    Dwarf_Die parent;
    for (Dwarf_Die child = entry_first_child(entry_of(type, &parent) ? &parent : NULL); child.addr;
         entry_next(&child)) {
        if (dwarf_tag(&child) == DW_TAG_enumerator && is_named(&child, name)) {
            *value = (int64_t)entry_number(&child, DW_AT_const_value);
            return true;
        }
    }
    return false;
}
