#include "image/debug.h"

#include "image/line_program.h"
#include "image/qualifier.h"
#include "image/scopes.h"
#include "image/spans.h"

typedef struct {
    Dwarf_Die entry;
    LineProgram program;
    GPtrArray *files; /* these two on first use */
    Scopes *scopes;
} Unit;

typedef struct {
    LineSequence lines;
    Unit *unit;
    GArray *rows; /* on first use */
} Sequence;

/* Units are found through their line sequences: .debug_aranges is often absent or wrong. */
struct Debug {
    const Image *image;
    Names *names;
    Qualifier *qualifier;
    LineSections sections;
    GPtrArray *units;
    GHashTable *unit_by_handle;
    GArray *sequences, *sequence_spans;
    GHashTable *function_by_origin;
};

static bool is_assembly(Unit *unit)
{
    return dwarf_srclang(&unit->entry) == DW_LANG_Mips_Assembler;
}

static const char *file_name(Debug *debug, Unit *unit, uint64_t number)
{
    if (!unit->files) {
        g_autoptr(GPtrArray) paths =
            line_program_files(&unit->program, entry_string(&unit->entry, DW_AT_comp_dir));
        unit->files = g_ptr_array_sized_new(paths->len);
        for (guint i = 0; i < paths->len; i++)
            g_ptr_array_add(unit->files, (char *)names_string(debug->names, paths->pdata[i]));
    }
    return number < unit->files->len ? unit->files->pdata[number] : NULL;
}

/* An assembler describes every alias as a function; the symbol table knows the best of them. */
static Scope *scope_at(Debug *debug, Unit *unit, uint64_t address)
{
    if (!unit->scopes) {
        if (is_assembly(unit))
            return NULL;
        unit->scopes = scopes_read(debug->image, &unit->entry);
    }
    return scopes_find(unit->scopes, address);
}

static const SourceFunction *describe(Debug *debug, Unit *unit, Dwarf_Die *origin)
{
    const char *name = entry_linkage_name(origin);
    if (!name)
        name = g_hash_table_lookup(unit->scopes->symbol_names, origin->addr);
    g_autofree char *qualified = name ? NULL : qualifier_name(debug->qualifier, *origin);
    if (!name)
        name = qualified ? names_string(debug->names, qualified) : entry_string(origin, DW_AT_name);
    if (!name)
        return NULL;

    /* After link-time optimisation the origin, and so its table of files, is in another unit. */
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    const char *file = NULL;
    if (!dwarf_formudata(dwarf_attr_integrate(origin, DW_AT_decl_file, &attribute), &number) &&
        (unit = g_hash_table_lookup(debug->unit_by_handle, attribute.cu)))
        file = file_name(debug, unit, number);
    return names_function(debug->names, names_readable(debug->names, name), file,
                          (unsigned)entry_number(origin, DW_AT_decl_line));
}

static const SourceFunction *scope_function(Debug *debug, Unit *unit, Scope *scope)
{
    if (scope->function)
        return scope->function;
    Dwarf_Die origin = {.addr = scope->entry, .cu = unit->entry.cu};
    scopes_origin(&origin);
    scope->function = g_hash_table_lookup(debug->function_by_origin, origin.addr);
    if (!scope->function) {
        scope->function = describe(debug, unit, &origin);
        g_hash_table_insert(debug->function_by_origin, origin.addr, (void *)scope->function);
    }
    return scope->function;
}

/* Every discarded function leaves a sequence at 0. This is how unlike the real code at 0 one is,
 * or UINT64_MAX if it cannot be that code's. */
static uint64_t unlikeness_at_zero(Debug *debug, const Sequence *sequence)
{
    const Symbol *first = image_function_at(debug->image, 0);
    const Symbol *last = image_function_at(debug->image, sequence->lines.high - 1);
    bool ends_well = last && last->address + last->size == sequence->lines.high;
    if (is_assembly(sequence->unit))
        return ends_well ? UINT64_MAX - 1 : UINT64_MAX;

    Scope *scope = scope_at(debug, sequence->unit, 0);
    const SourceFunction *function =
        scope ? scope_function(debug, sequence->unit, scopes_outermost(scope)) : NULL;
    if (!function || (first->sized && sequence->lines.high < first->size))
        return UINT64_MAX;
    return (uint64_t)!ends_well << 32 | (uint32_t)(sequence->lines.first_line - function->line);
}

static void index_sequences(Debug *debug)
{
    bool code_at_zero = image_function_at(debug->image, 0);
    uint64_t least_unlike = UINT64_MAX;
    guint best = 0;
    for (guint i = 0; i < debug->sequences->len; i++) {
        const Sequence *sequence = &g_array_index(debug->sequences, Sequence, i);
        if (sequence->lines.low) {
            spans_add(debug->sequence_spans, sequence->lines.low, sequence->lines.high, i);
        } else if (code_at_zero) {
            uint64_t unlike = unlikeness_at_zero(debug, sequence);
            best = unlike < least_unlike ? i : best;
            least_unlike = MIN(unlike, least_unlike);
        }
    }
    if (least_unlike != UINT64_MAX)
        spans_add(debug->sequence_spans, 0,
                  g_array_index(debug->sequences, Sequence, best).lines.high, best);
    spans_index(debug->sequence_spans);
}

static void add_unit(Debug *debug, Dwarf_Die *entry, Dwarf_Die *split)
{
    Unit *unit = g_new0(Unit, 1);
    unit->entry = split ? *split : *entry;
    g_ptr_array_add(debug->units, unit);
    g_hash_table_insert(debug->unit_by_handle, unit->entry.cu, unit);
    if (!dwarf_hasattr(entry, DW_AT_stmt_list) ||
        !line_program_open(&unit->program, &debug->sections,
                           entry_number(entry, DW_AT_stmt_list)) ||
        dwarf_tag(entry) == DW_TAG_type_unit || dwarf_tag(entry) == DW_TAG_partial_unit)
        return;

    Sequence sequence = {.unit = unit};
    Cursor code = unit->program.code;
    while (line_program_next_sequence(&unit->program, &code, &sequence.lines, NULL))
        if (sequence.lines.low < sequence.lines.high)
            g_array_append_val(debug->sequences, sequence);
}

static Cursor section_cursor(const Image *image, const char *name)
{
    size_t size;
    const uint8_t *bytes = image_section_data(image, name, &size);
    return cursor_over(bytes ? bytes : (const uint8_t *)"", size);
}

static void free_unit(void *pointer)
{
    Unit *unit = pointer;
    g_clear_pointer(&unit->files, g_ptr_array_unref);
    g_clear_pointer(&unit->scopes, scopes_free);
    g_free(unit);
}

static void clear_sequence(void *pointer)
{
    g_clear_pointer(&((Sequence *)pointer)->rows, g_array_unref);
}

Debug *debug_new(const Image *image, Names *names)
{
    Debug *debug = g_new(Debug, 1);
    *debug = (Debug){
        .image = image,
        .names = names,
        .qualifier = qualifier_new(),
        .sections = {section_cursor(image, ".debug_line"), section_cursor(image, ".debug_str"),
                     section_cursor(image, ".debug_line_str"), image->big_endian},
        .units = g_ptr_array_new_with_free_func(free_unit),
        .unit_by_handle = g_hash_table_new(NULL, NULL),
        .sequences = g_array_new(FALSE, FALSE, sizeof(Sequence)),
        .sequence_spans = spans_new(),
        .function_by_origin = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(debug->sequences, clear_sequence);

    Dwarf_CU *handle = NULL;
    Dwarf_Die entry, split;
    uint8_t kind;
    while (!dwarf_get_units(image_dwarf(image), handle, &handle, NULL, &kind, &entry, &split))
        if (entry.addr)
            add_unit(debug, &entry, kind == DW_UT_skeleton && split.addr ? &split : NULL);
    index_sequences(debug);
    return debug;
}

void debug_free(Debug *debug)
{
    qualifier_free(debug->qualifier);
    g_ptr_array_unref(debug->units);
    g_hash_table_unref(debug->unit_by_handle);
    g_array_unref(debug->sequences);
    g_array_unref(debug->sequence_spans);
    g_hash_table_unref(debug->function_by_origin);
    g_free(debug);
}

static Sequence *sequence_at(Debug *debug, uint64_t address)
{
    const Span *span = spans_find(debug->sequence_spans, address);
    return span ? &g_array_index(debug->sequences, Sequence, span->value) : NULL;
}

static SourceFrame position(Debug *debug, Sequence *sequence, uint64_t address)
{
    if (!sequence->rows) {
        Cursor code = sequence->lines.code;
        sequence->rows = g_array_new(FALSE, FALSE, sizeof(LineRow));
        line_program_next_sequence(&sequence->unit->program, &code, &(LineSequence){0},
                                   sequence->rows);
    }
    const LineRow *row = line_program_row_at(sequence->rows, address);
    return row ? (SourceFrame){NULL, file_name(debug, sequence->unit, row->file), row->line, false}
               : (SourceFrame){0};
}

const SourceFunction *debug_function(Debug *debug, const Symbol *symbol, const char **unit_name)
{
    /* Clang starts a sequence at the first instruction that has a line, which may not be first. */
    const Span *span = spans_from(debug->sequence_spans, symbol->address);
    if (!span || span->low >= symbol->address + symbol->size)
        return NULL;
    Sequence *sequence = &g_array_index(debug->sequences, Sequence, span->value);
    Unit *unit = sequence->unit;
    *unit_name = entry_string(&unit->entry, DW_AT_name);

    uint64_t address = MAX(symbol->address, span->low);
    Scope *scope = scope_at(debug, unit, address);
    const SourceFunction *function =
        scope ? scope_function(debug, unit, scopes_outermost(scope)) : NULL;
    if (function)
        return function;
    SourceFrame start = position(debug, sequence, address);
    return names_function(debug->names, names_readable(debug->names, symbol->name), start.file,
                          start.line);
}

/* GCC says that a piece of a function is called where that function is declared. */
static bool is_called_at_declaration(const Unit *unit, const Scope *scope)
{
    Dwarf_Die entry = {.addr = scope->entry, .cu = unit->entry.cu};
    return scope->call_line == scope->function->line &&
           entry_number(&entry, DW_AT_call_column) == entry_number(&entry, DW_AT_decl_column);
}

void debug_frames(Debug *debug, uint64_t address, GArray *frames)
{
    SourceFrame frame = {0};
    Sequence *sequence = sequence_at(debug, address);
    if (sequence) {
        Unit *unit = sequence->unit;
        frame = position(debug, sequence, address);
        for (Scope *scope = scope_at(debug, unit, address); scope && scope->caller;
             scope -= scope->caller) {
            if ((frame.function = scope_function(debug, unit, scope))) {
                frame.piece = is_called_at_declaration(unit, scope) &&
                              frame.function == scope_function(debug, unit, scope - scope->caller);
                g_array_append_val(frames, frame);
            }
            frame = (SourceFrame){NULL, file_name(debug, unit, scope->call_file), scope->call_line,
                                  false};
        }
    }
    g_array_append_val(frames, frame);
}
