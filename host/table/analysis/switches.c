/* Jump tables. */
#include "table/analysis/routine.h"

/* A helper reads the table that follows its call. Its name gives the type of the entries. */
void switch_recognise_helper(Routine *routine)
{
    if (!routine->symbol || !g_str_has_prefix(routine->symbol->name, THUMB_SWITCH_HELPER))
        return;
    const char *type = routine->symbol->name + strlen(THUMB_SWITCH_HELPER);
    routine->table_is_signed = type[0] == 's';
    routine->table_width = strchr(type, 'q') ? 1 : strchr(type, 'h') ? 2 : 4;
}

bool switch_follow_inline(Pass *pass, const Step *step, unsigned width, bool is_signed)
{
    const Code *code = pass->analysis->code;
    uint32_t table = (step->address & ~1u) + step->size;
    if (width == 4)
        table = (table + 2) & ~3u;
    bool mapped = code_flags(code, table | 1) & UNIT_DATA, found = false;

    /* The table ends where its data does, or at the first case. */
    for (uint32_t at = table, end = UINT32_MAX; at + width <= end; at += width) {
        const uint8_t *bytes = image_bytes(code->image, at, width);
        if (!bytes || (mapped && !(code_flags(code, at | 1) & UNIT_DATA)))
            break;
        uint32_t offset = isa_word(bytes, width);
        if (is_signed)
            offset = sign_extend(offset, width == 1 ? 8 : width == 2 ? 16 : 32);
        uint32_t target = table + (width == 4 ? offset : 2 * offset);
        if (target - table <= at - table || code_flags(code, target | 1) & UNIT_DATA)
            continue;
        if (target > table)
            end = MIN(end, target);
        pass->analysis->budget--;
        blocks_reach(pass, target | 1, step->machine, false);
        found = true;
    }
    return found;
}

/* The table's length is not known, so it ends at the first word that leaves the function. */
bool switch_follow_words(Pass *pass, const Step *step)
{
    const Code *code = pass->analysis->code;
    Value table = step->target;
    if (table.kind != VALUE_ELEMENT && table.kind != VALUE_RELATIVE)
        return false;
    const Symbol *function = image_function_at(code->image, step->address);
    uint32_t mode = code_mode(code, step->address), at = table.n;
    for (; function; at += 4) {
        Value word = step_literal(step, at);
        uint32_t target = (word.n + (table.kind == VALUE_RELATIVE ? table.n : 0)) | mode;
        uint64_t offset = target - mode - function->address;
        if (word.kind != VALUE_CONSTANT || !offset || offset >= function->size ||
            code_flags(code, target) & UNIT_DATA)
            break;
        pass->analysis->budget--;
        blocks_reach(pass, target, step->machine, false);
    }
    return at != table.n;
}
