#include "image/line_program.h"

#include <dwarf.h>

static uint64_t read_integer(const LineProgram *program, Cursor *cursor, size_t size)
{
    return cursor_integer(cursor, size, program->sections->big_endian);
}

static int64_t read_signed_varint(Cursor *cursor)
{
    const uint8_t *start = cursor->at;
    uint64_t value = cursor_varint(cursor);
    size_t bits = 7 * (size_t)(cursor->at - start);
    if (bits && bits < 64 && value >> (bits - 1))
        value |= UINT64_MAX << bits;
    return (int64_t)value;
}

static const char *read_string(Cursor *cursor)
{
    size_t left = cursor_left(cursor);
    const char *text =
        (const char *)cursor_take(cursor, (left ? strnlen((const char *)cursor->at, left) : 0) + 1);
    return text ? text : "";
}

static Cursor read_part(Cursor *cursor, uint64_t size)
{
    const uint8_t *start = cursor_take(cursor, size);
    return start ? cursor_over(start, size) : *cursor;
}

bool line_program_open(LineProgram *program, const LineSections *sections, uint64_t offset)
{
    *program = (LineProgram){.sections = sections, .offset_size = 4};
    Cursor section = sections->lines;
    cursor_take(&section, offset);
    uint64_t length = read_integer(program, &section, 4);
    if (length == UINT32_MAX)
        length = read_integer(program, &section, program->offset_size = 8);

    Cursor unit = read_part(&section, length);
    program->version = (unsigned)read_integer(program, &unit, 2);
    if (program->version >= 5)
        cursor_take(&unit, 2); /* the sizes of an address and a segment */
    Cursor header = read_part(&unit, read_integer(program, &unit, program->offset_size));
    program->instruction_size = cursor_byte(&header);
    cursor_take(&header, program->version >= 4 ? 2 : 1); /* VLIW width, default is_stmt */
    program->line_base = (cursor_byte(&header) ^ 0x80) - 0x80;
    program->line_range = cursor_byte(&header);
    program->opcode_base = cursor_byte(&header);
    program->operand_counts = cursor_take(&header, (size_t)program->opcode_base - 1);
    program->tables = header;
    program->code = unit;
    if (!header.overrun && program->version >= 2 && program->version <= 5 && program->line_range)
        return true;
    *program = (LineProgram){.sections = sections};
    return false;
}

/* The firmware may have been built on Windows. */
static char *join_path(const char *directory, const char *path)
{
    bool absolute = path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
    g_autofree char *joined = absolute || !directory || !*directory
                                  ? g_strdup(path)
                                  : g_strconcat(directory, "/", path, NULL);
    return joined[0] == '/' ? g_canonicalize_filename(joined, "/") : g_steal_pointer(&joined);
}

static const char *path_at(const GPtrArray *paths, uint64_t index)
{
    return index < paths->len ? paths->pdata[index] : NULL;
}

static void read_field(const LineProgram *program, Cursor *cursor, uint64_t form, const char **text,
                       uint64_t *number)
{
    const LineSections *sections = program->sections;
    Cursor strings = form == DW_FORM_strp ? sections->strings : sections->line_strings;
    switch (form) {
    case DW_FORM_string:
        *text = read_string(cursor);
        break;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
        cursor_take(&strings, read_integer(program, cursor, program->offset_size));
        *text = read_string(&strings);
        break;
    case DW_FORM_udata:
        *number = cursor_varint(cursor);
        break;
    case DW_FORM_data1:
    case DW_FORM_data2:
        *number = read_integer(program, cursor, form == DW_FORM_data1 ? 1 : 2);
        break;
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_data16:
        cursor_take(cursor, form == DW_FORM_data4 ? 4 : form == DW_FORM_data8 ? 8 : 16);
        break;
    case DW_FORM_block:
        cursor_take(cursor, cursor_varint(cursor));
        break;
    default:
        cursor->overrun = true;
    }
}

/* A DWARF 5 table of directories or files. An entry that names no directory is in the first. */
static GPtrArray *read_table(const LineProgram *program, Cursor *cursor, const GPtrArray *parents)
{
    unsigned field_count = cursor_byte(cursor);
    const Cursor formats = *cursor;
    for (unsigned i = 0; i < 2 * field_count; i++)
        cursor_varint(cursor);

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (uint64_t left = cursor_varint(cursor); left && field_count && !cursor->overrun; left--) {
        Cursor format = formats;
        const char *path = "";
        uint64_t parent = 0;
        for (unsigned i = 0; i < field_count; i++) {
            uint64_t content = cursor_varint(&format), number = 0;
            const char *text = "";
            read_field(program, cursor, cursor_varint(&format), &text, &number);
            path = content == DW_LNCT_path ? text : path;
            parent = content == DW_LNCT_directory_index ? number : parent;
        }
        g_ptr_array_add(paths, cursor->overrun ? NULL : join_path(path_at(parents, parent), path));
    }
    return paths;
}

GPtrArray *line_program_files(const LineProgram *program, const char *directory)
{
    Cursor cursor = program->tables;
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(directories, g_strdup(directory));
    if (program->version >= 5) {
        g_autoptr(GPtrArray) listed = read_table(program, &cursor, directories);
        return read_table(program, &cursor, listed);
    }

    for (const char *name; *(name = read_string(&cursor));)
        g_ptr_array_add(directories, join_path(directory, name));
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(files, NULL);
    for (const char *name; *(name = read_string(&cursor));) {
        g_ptr_array_add(files, join_path(path_at(directories, cursor_varint(&cursor)), name));
        cursor_varint(&cursor); /* time */
        cursor_varint(&cursor); /* size */
    }
    return files;
}

typedef enum {
    STEP_NOTHING,
    STEP_ROW,
    STEP_END
} Step;

static inline Step step(const LineProgram *program, Cursor *code, LineRow *row)
{
    unsigned opcode = *code->at++;
    if (opcode >= program->opcode_base) {
        opcode -= program->opcode_base;
        row->address += opcode / program->line_range * program->instruction_size;
        row->line += (uint32_t)program->line_base + opcode % program->line_range;
        return STEP_ROW;
    }
    switch (opcode) {
    case 0: {
        Cursor extended = read_part(code, cursor_varint(code));
        opcode = cursor_byte(&extended);
        if (opcode == DW_LNE_set_address)
            row->address = read_integer(program, &extended, MIN(cursor_left(&extended), 8));
        return opcode == DW_LNE_end_sequence ? STEP_END : STEP_NOTHING;
    }
    case DW_LNS_copy:
        return STEP_ROW;
    case DW_LNS_advance_pc:
        row->address += cursor_varint(code) * program->instruction_size;
        break;
    case DW_LNS_advance_line:
        row->line += (uint32_t)read_signed_varint(code);
        break;
    case DW_LNS_set_file:
        row->file = (uint32_t)cursor_varint(code);
        break;
    case DW_LNS_const_add_pc:
        row->address +=
            (255 - program->opcode_base) / program->line_range * program->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        row->address += read_integer(program, code, 2);
        break;
    default:
        for (unsigned left = program->operand_counts[opcode - 1]; left; left--)
            cursor_varint(code);
    }
    return STEP_NOTHING;
}

static int compare_rows(const void *left, const void *right)
{
    const LineRow *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

bool line_program_next_sequence(const LineProgram *program, Cursor *code, LineSequence *sequence,
                                GArray *rows)
{
    *sequence = (LineSequence){.code = *code, .low = UINT64_MAX};
    LineRow row = {0, 1, 1};
    bool started = false, ordered = true;
    while (cursor_left(code)) {
        Step taken = step(program, code, &row);
        if (taken == STEP_END) {
            sequence->high = row.address;
            if (!ordered)
                g_array_sort(rows, compare_rows);
            return true;
        }
        if (taken != STEP_ROW)
            continue;
        if (!started) {
            started = true;
            sequence->low = row.address;
            sequence->first_line = row.line;
        }
        if (!rows)
            continue;
        LineRow *last = rows->len ? &g_array_index(rows, LineRow, rows->len - 1) : NULL;
        ordered &= !last || last->address <= row.address;
        if (last && last->address == row.address)
            *last = row;
        else if (!last || last->line != row.line || last->file != row.file)
            g_array_append_val(rows, row);
    }
    return false;
}

const LineRow *line_program_row_at(const GArray *rows, uint64_t address)
{
    const LineRow *first = (const LineRow *)rows->data;
    guint low = 0, high = rows->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (first[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? first + low - 1 : NULL;
}
