#include "image/qualifier.h"

#include "image/entries.h"

/* Bounds the work on entries that nest or refer to each other without end. */
#define MAX_LEVELS 64

/* An entry does not say which is its parent, so that is sought from the unit downwards. */
struct Qualifier {
    GHashTable *children; /* a GArray of Dwarf_Die, by the parent's `addr` */
};

Qualifier *qualifier_new(void)
{
    Qualifier *qualifier = g_new(Qualifier, 1);
    qualifier->children = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return qualifier;
}

void qualifier_free(Qualifier *qualifier)
{
    g_hash_table_unref(qualifier->children);
    g_free(qualifier);
}

static const GArray *children_of(Qualifier *qualifier, Dwarf_Die *parent)
{
    GArray *children = g_hash_table_lookup(qualifier->children, parent->addr);
    if (!children) {
        children = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
        for (Dwarf_Die child = entry_first_child(parent); child.addr; entry_next(&child))
            g_array_append_val(children, child);
        g_hash_table_insert(qualifier->children, parent->addr, children);
    }
    return children;
}

/* Replaces the entry by its parent. False if that is the unit. */
static bool move_outwards(Qualifier *qualifier, Dwarf_Die *entry)
{
    Dwarf_Die parent;
    if (!dwarf_diecu(entry, &parent, NULL, NULL))
        return false;
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        const GArray *children = children_of(qualifier, &parent);
        guint before = children->len;
        while (before && g_array_index(children, Dwarf_Die, before - 1).addr > entry->addr)
            before--;
        if (!before)
            return false;
        Dwarf_Die child = g_array_index(children, Dwarf_Die, before - 1);
        if (child.addr == entry->addr) {
            *entry = parent;
            return level > 0;
        }
        parent = child;
    }
    return false;
}

/* A definition stands apart from its class or namespace, and refers to the declaration there. */
static bool move_to_declaration(Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    return (dwarf_attr(entry, DW_AT_specification, &attribute) ||
            dwarf_attr(entry, DW_AT_abstract_origin, &attribute)) &&
           dwarf_formref_die(&attribute, entry);
}

static bool is_cpp(Dwarf_Die *entry)
{
    Dwarf_Die unit;
    int language = dwarf_diecu(entry, &unit, NULL, NULL) ? dwarf_srclang(&unit) : 0;
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
           language == DW_LANG_C_plus_plus_14;
}

/* A lambda's function has no line of its own to tell it from the next. */
static char *scope_name(Dwarf_Die *scope, const char *inner)
{
    const char *name = entry_string(scope, DW_AT_name);
    if (name || dwarf_tag(scope) == DW_TAG_namespace)
        return g_strdup(name ? name : "(anonymous namespace)");
    return g_strdup_printf("{%s at line %u}",
                           g_str_has_prefix(inner, "operator()") ? "lambda" : "unnamed type",
                           (unsigned)entry_number(scope, DW_AT_decl_line));
}

char *qualifier_name(Qualifier *qualifier, Dwarf_Die function)
{
    const char *name = entry_string(&function, DW_AT_name);
    if (!name || !is_cpp(&function))
        return NULL;
    GString *qualified = g_string_new(name);
    Dwarf_Die scope = function;
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        if (move_to_declaration(&scope))
            continue;
        if (!move_outwards(qualifier, &scope))
            break;
        if (dwarf_tag(&scope) == DW_TAG_lexical_block)
            continue;
        g_autofree char *outer = scope_name(&scope, qualified->str);
        g_string_prepend(g_string_prepend(qualified, "::"), outer);
    }
    return g_string_free(qualified, qualified->len == strlen(name));
}
