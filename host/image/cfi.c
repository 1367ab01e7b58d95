/* libdw splits the entries, but cannot run them for a CPU that it has no back end for. */
#include "image/cfi.h"

#include <dwarf.h>

#include "base/cursor.h"
#include "image/handles.h"

enum {
    MAX_REMEMBERED = 16
};

typedef struct {
    uint32_t start, end;
    Dwarf_CIE cie;
    Cursor program;
} Description;

typedef struct {
    const Description *description;
    CfiRow row, initial, remembered[MAX_REMEMBERED];
    unsigned remembered_count;
    GArray *rows;
} Interpreter;

static uint32_t read_unsigned(Cursor *cursor)
{
    return (uint32_t)cursor_varint(cursor);
}

static uint32_t read_signed(Cursor *cursor)
{
    const uint8_t *start = cursor->at;
    uint32_t value = read_unsigned(cursor);
    size_t width = 7 * (size_t)(cursor->at - start);
    return width && width < 32 && value >> (width - 1) ? value | ~0u << width : value;
}

static void advance(Interpreter *run, uint64_t distance)
{
    distance *= run->description->cie.code_alignment_factor;
    run->row.end = run->row.start + (uint32_t)MIN(distance, run->description->end - run->row.start);
    if (run->row.end > run->row.start)
        g_array_append_val(run->rows, run->row);
    run->row.start = run->row.end;
}

static void place(Interpreter *run, uint32_t number, bool moved, uint32_t depth)
{
    if (number == run->description->cie.return_address_register)
        run->row.return_undefined = false;
    if (number >= CFI_REGISTERS)
        return;
    run->row.moved = (run->row.moved & ~(1u << number)) | (uint32_t)moved << number;
    run->row.depth[number] = depth <= UINT16_MAX ? (uint16_t)depth : 0;
}

static void restore(Interpreter *run, uint32_t number)
{
    if (number < CFI_REGISTERS)
        place(run, number, run->initial.moved >> number & 1, run->initial.depth[number]);
}

/* The instructions whose first operand is a register. */
static bool describe_register(Interpreter *run, Cursor *program, unsigned code, uint32_t scale)
{
    uint32_t number = read_unsigned(program);
    switch (code) {
    case DW_CFA_offset_extended:
        place(run, number, true, -(read_unsigned(program) * scale));
        return true;
    case DW_CFA_offset_extended_sf:
        place(run, number, true, -(read_signed(program) * scale));
        return true;
    case DW_CFA_restore_extended:
        restore(run, number);
        return true;
    case DW_CFA_undefined:
        place(run, number, true, 0);
        run->row.return_undefined |= number == run->description->cie.return_address_register;
        return true;
    case DW_CFA_same_value:
        place(run, number, false, 0);
        return true;
    case DW_CFA_register:
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        read_unsigned(program);
        place(run, number, true, 0);
        return true;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        cursor_take(program, read_unsigned(program));
        place(run, number, true, 0);
        return true;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
    case DW_CFA_def_cfa_register:
        run->row.cfa_register = number < CFI_REGISTERS ? (uint8_t)number : CFI_NO_REGISTER;
        if (code != DW_CFA_def_cfa_register)
            run->row.cfa_offset = (int32_t)(code == DW_CFA_def_cfa ? read_unsigned(program)
                                                                   : read_signed(program) * scale);
        return true;
    default:
        return false;
    }
}

static bool interpret_one(Interpreter *run, Cursor *program)
{
    uint32_t scale = (uint32_t)run->description->cie.data_alignment_factor;
    unsigned code = cursor_byte(program), operand = code & 0x3F;
    switch (code & 0xC0 ? code & 0xC0 : code) {
    case DW_CFA_nop:
        return true;
    case DW_CFA_advance_loc:
        advance(run, operand);
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        advance(run, cursor_integer(program, 1u << (code - DW_CFA_advance_loc1), false));
        return true;
    case DW_CFA_offset:
        place(run, operand, true, -(read_unsigned(program) * scale));
        return true;
    case DW_CFA_restore:
        restore(run, operand);
        return true;
    case DW_CFA_def_cfa_offset:
        run->row.cfa_offset = (int32_t)read_unsigned(program);
        return true;
    case DW_CFA_def_cfa_offset_sf:
        run->row.cfa_offset = (int32_t)(read_signed(program) * scale);
        return true;
    case DW_CFA_def_cfa_expression:
        cursor_take(program, read_unsigned(program));
        run->row.cfa_register = CFI_NO_REGISTER;
        return true;
    case DW_CFA_GNU_args_size:
        read_unsigned(program);
        return true;
    case DW_CFA_remember_state:
        if (run->remembered_count == MAX_REMEMBERED)
            return false;
        run->remembered[run->remembered_count++] = run->row;
        return true;
    case DW_CFA_restore_state:
        if (!run->remembered_count)
            return false;
        run->remembered[--run->remembered_count].start = run->row.start;
        run->row = run->remembered[run->remembered_count];
        return true;
    default:
        return describe_register(run, program, code, scale);
    }
}

static bool interpret(Interpreter *run, Cursor program)
{
    while (cursor_left(&program))
        if (!interpret_one(run, &program))
            return false;
    return !program.overrun;
}

static void add_rows(GArray *rows, const Description *description)
{
    const Dwarf_CIE *cie = &description->cie;
    Interpreter run;
    run.description = description;
    run.remembered_count = 0;
    run.rows = rows;
    run.row = run.initial = (CfiRow){.start = description->start,
                                     .cfa_register = CFI_NO_REGISTER,
                                     .signal_frame = strchr(cie->augmentation, 'S')};
    if (!interpret(&run, (Cursor){cie->initial_instructions, cie->initial_instructions_end, false}))
        return;
    run.initial = run.row;
    if (interpret(&run, description->program))
        advance(&run, UINT32_MAX);
}

/* How the CIE's descriptions encode their address, or DW_EH_PE_omit if that is not understood. */
static unsigned address_encoding(const Dwarf_CIE *cie)
{
    Cursor data = cursor_over(cie->augmentation_data, cie->augmentation_data_size);
    for (const char *letter = cie->augmentation; *letter; letter++) {
        if (*letter == 'R')
            return cursor_byte(&data);
        if (!strchr("zLPS", *letter))
            return DW_EH_PE_omit;
        cursor_take(&data, *letter == 'P' ? 5 : *letter == 'L');
    }
    return DW_EH_PE_absptr;
}

static void add_descriptions(GArray *descriptions, const Image *image, const char *name, bool is_eh)
{
    Elf_Data data = {0};
    const uint8_t *bytes = image_section_data(image, name, &data.d_size);
    const Section *section = image_section_named(image, name);
    const unsigned char *ident = (const unsigned char *)elf_getident(image_elf(image), NULL);
    data.d_buf = (void *)bytes;

    Dwarf_CFI_Entry entry, parent;
    Dwarf_Off next = 0, unused = 0;
    for (Dwarf_Off at = 0; bytes && !dwarf_next_cfi(ident, &data, is_eh, at, &next, &entry);
         at = next) {
        if (dwarf_cfi_cie_p(&entry) || entry.fde.CIE_pointer >= data.d_size ||
            dwarf_next_cfi(ident, &data, is_eh, entry.fde.CIE_pointer, &unused, &parent) ||
            !dwarf_cfi_cie_p(&parent) || entry.fde.start > entry.fde.end)
            continue;
        unsigned encoding = address_encoding(&parent.cie) & ~(unsigned)DW_EH_PE_signed;
        Description it = {.cie = parent.cie, .program = {entry.fde.start, entry.fde.end, false}};
        it.start = (uint32_t)cursor_integer(&it.program, 4, false);
        if (encoding == (DW_EH_PE_pcrel | DW_EH_PE_udata4) && section)
            it.start += (uint32_t)section->address + (uint32_t)(entry.fde.start - bytes);
        else if (encoding != DW_EH_PE_absptr && encoding != DW_EH_PE_udata4)
            continue;
        if (image->machine == EM_ARM)
            it.start &= ~1u;
        it.end = it.start + (uint32_t)cursor_integer(&it.program, 4, false);
        if (parent.cie.augmentation[0] == 'z')
            cursor_take(&it.program, read_unsigned(&it.program));
        /* Linkers move discarded code to address 0, or just after it, over whatever lives there. */
        if (it.start > 1 && it.end > it.start && !it.program.overrun &&
            image_bytes(image, it.start, it.end - it.start))
            g_array_append_val(descriptions, it);
    }
}

static int compare_descriptions(const void *a, const void *b)
{
    uint32_t first = ((const Description *)a)->start, second = ((const Description *)b)->start;
    return (first > second) - (first < second);
}

static GArray *read_descriptions(const Image *image)
{
    GArray *descriptions = g_array_new(false, false, sizeof(Description));
    add_descriptions(descriptions, image, ".debug_frame", false);
    add_descriptions(descriptions, image, ".eh_frame", true);
    return descriptions;
}

bool cfi_covers(const Image *image, uint64_t address)
{
    g_autoptr(GArray) descriptions = read_descriptions(image);
    for (guint i = 0; i < descriptions->len; i++) {
        const Description *description = &g_array_index(descriptions, Description, i);
        if (description->start <= address && address < description->end)
            return true;
    }
    return false;
}

GArray *cfi_read(const Image *image)
{
    g_autoptr(GArray) descriptions = read_descriptions(image);
    g_array_sort(descriptions, compare_descriptions);

    GArray *rows = g_array_sized_new(false, false, sizeof(CfiRow), 4 * descriptions->len);
    uint32_t covered = 0;
    for (guint i = 0; i < descriptions->len; i++) {
        const Description *description = &g_array_index(descriptions, Description, i);
        if (description->start >= covered) {
            add_rows(rows, description);
            covered = description->end;
        }
    }
    return rows;
}

const CfiRow *cfi_row_at(const GArray *rows, uint32_t address)
{
    guint low = 0, high = rows->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const CfiRow *row = &g_array_index(rows, CfiRow, middle);
        if (address < row->start)
            high = middle;
        else if (address >= row->end)
            low = middle + 1;
        else
            return row;
    }
    return NULL;
}
