#include "image/scopes.h"

#include "image/names.h"
#include "image/spans.h"

#define MAX_NESTING 1000
#define MAX_ORIGINS 16
#define NO_SCOPE UINT32_MAX

typedef struct {
    const Image *image;
    Scopes *out;
} Reader;

void scopes_origin(Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    for (int i = 0; i < MAX_ORIGINS; i++) {
        if (!dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &attribute), &origin))
            return;
        *entry = origin;
    }
}

/* Linkers move discarded functions to address 0, where a real one may be too. */
static bool is_function_at_zero(const Image *image, Dwarf_Die *entry, uint64_t size)
{
    const Symbol *symbol = image_function_at(image, 0);
    const char *linkage_name = entry_linkage_name(entry);
    const char *name = linkage_name ? linkage_name : entry_string(entry, DW_AT_name);
    if (!symbol || !name || (symbol->sized && symbol->size != size))
        return false;
    if (!linkage_name && names_is_mangled(symbol->name))
        return strstr(symbol->name, name);
    const Symbol *alias = image_symbol(image, name);
    return (alias && !alias->absolute && alias->address == 0) ||
           (names_stem_length(symbol->name) == strlen(name) &&
            g_str_has_prefix(symbol->name, name));
}

static bool is_live(Reader *reader, Dwarf_Die *entry, uint64_t low, uint64_t high)
{
    const Symbol *symbol = image_function_at(reader->image, low);
    if (!symbol || (low <= 1 && !is_function_at_zero(reader->image, entry, high - low)))
        return false;
    if (names_is_mangled(symbol->name)) {
        Dwarf_Die origin = *entry;
        scopes_origin(&origin);
        g_hash_table_insert(reader->out->symbol_names, origin.addr, (char *)symbol->name);
    }
    return true;
}

static uint32_t own_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) ? 0 : (uint32_t)value;
}

/* Returns the new scope's index, or NO_SCOPE for a function that has no live code. */
static uint32_t add_scope(Reader *reader, Dwarf_Die *entry, uint32_t caller)
{
    Scopes *out = reader->out;
    uint32_t index = out->scopes->len;
    guint span_count = out->spans->len;
    Dwarf_Addr base, low, high;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &low, &high)) > 0;) {
        if (reader->image->machine == EM_ARM) { /* some compilers set the Thumb bit */
            low &= ~(Dwarf_Addr)1;
            high &= ~(Dwarf_Addr)1;
        }
        if (low < high && (caller != NO_SCOPE || is_live(reader, entry, low, high)))
            spans_add(out->spans, low, high, index);
    }

    Scope scope = {.entry = entry->addr};
    if (caller != NO_SCOPE) {
        scope.caller = index - caller;
        scope.call_file = own_number(entry, DW_AT_call_file);
        scope.call_line = own_number(entry, DW_AT_call_line);
    } else if (out->spans->len == span_count) {
        return NO_SCOPE;
    }
    g_array_append_val(out->scopes, scope);
    return index;
}

static void read_children(Reader *reader, Dwarf_Die *parent, uint32_t scope, unsigned depth)
{
    if (depth++ > MAX_NESTING)
        return;
    for (Dwarf_Die child = entry_first_child(parent); child.addr; entry_next(&child)) {
        switch (dwarf_tag(&child)) {
        case DW_TAG_subprogram:
            /* Even one without code may hold a lambda or a nested function that has some. */
            if (!dwarf_hasattr(&child, DW_AT_declaration))
                read_children(reader, &child, add_scope(reader, &child, NO_SCOPE), depth);
            break;
        case DW_TAG_inlined_subroutine:
            if (scope != NO_SCOPE)
                read_children(reader, &child, add_scope(reader, &child, scope), depth);
            break;
        case DW_TAG_lexical_block:
        case DW_TAG_try_block:
        case DW_TAG_catch_block:
        case DW_TAG_namespace:
        case DW_TAG_module:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
        case DW_TAG_enumeration_type:
            read_children(reader, &child, scope, depth);
            break;
        default:
            break;
        }
    }
}

Scopes *scopes_read(const Image *image, Dwarf_Die *unit)
{
    Scopes *scopes = g_new(Scopes, 1);
    scopes->scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
    scopes->spans = spans_new();
    scopes->symbol_names = g_hash_table_new(NULL, NULL);
    read_children(&(Reader){image, scopes}, unit, NO_SCOPE, 0);
    spans_index(scopes->spans);
    return scopes;
}

void scopes_free(Scopes *scopes)
{
    g_array_unref(scopes->scopes);
    g_array_unref(scopes->spans);
    g_hash_table_unref(scopes->symbol_names);
    g_free(scopes);
}

Scope *scopes_find(const Scopes *scopes, uint64_t address)
{
    const Span *span = spans_find(scopes->spans, address);
    if (!span)
        return NULL;
    uint32_t innermost = span->value; /* a scope is numbered after those around it */
    while ((span = spans_find_next(span, address)))
        innermost = MAX(innermost, span->value);
    return &g_array_index(scopes->scopes, Scope, innermost);
}

Scope *scopes_outermost(Scope *scope)
{
    while (scope->caller)
        scope -= scope->caller;
    return scope;
}
