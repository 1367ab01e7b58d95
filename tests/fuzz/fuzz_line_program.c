/* A DWARF line program. The same bytes serve as its string sections, and as a linkage name. */
#include "image/line_program.h"
#include "image/names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *name = g_strndup((const char *)data, size);
    g_assert_true(!name || names_stem_length(name) <= size);

    Cursor bytes = cursor_over(size ? data : (const uint8_t *)"", size);
    LineSections sections = {bytes, bytes, bytes, false};
    LineProgram program;
    if (!line_program_open(&program, &sections, 0))
        return 0;
    g_ptr_array_unref(line_program_files(&program, "/build"));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(LineRow));
    LineSequence sequence;
    for (Cursor code = program.code; line_program_next_sequence(&program, &code, &sequence, rows);
         g_array_set_size(rows, 0))
        g_assert_true(!rows->len || line_program_row_at(rows, sequence.low));
    return 0;
}
