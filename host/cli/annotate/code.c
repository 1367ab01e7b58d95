#include "cli/annotate/annotate.h"
#include "cli/profiled.h"
#include "table/table.h"

bool annotate_check_elves(const Annotation *annotation, GError **error)
{
    /* As in a recording, the first is the firmware. */
    for (char **elf = annotation->elves; elf && *elf; elf++) {
        g_autoptr(Image) image = profiled_open(*elf);
        if (image)
            return profiled_check(annotation->view->profile, image, error);
    }
    return true;
}

GArray *annotate_disassemble(const Annotation *annotation, const Routine *routine, GError **error)
{
    g_autoptr(GError) mismatch = NULL;
    g_auto(GStrv) paths = profiled_paths(annotation->elves, routine->module, annotation->input);
    for (char **path = paths; *path; path++) {
        g_autoptr(Image) image = profiled_open(*path);
        if (!image ||
            !profiled_check(annotation->view->profile, image, mismatch ? NULL : &mismatch))
            continue;
        const Symbol *symbol =
            image_function_like(image, routine->linkage_name, routine->address, routine->size);
        if (!symbol)
            continue;
        GArray *code = disassemble(image, table_cpu(image), symbol, annotation->objdump, error);
        for (guint i = 0; code && i < code->len; i++)
            g_array_index(code, Instruction, i).address += routine->address - symbol->address;
        return code;
    }
    fail(error, "%s",
         mismatch ? mismatch->message
                  : "the ELF that holds this code was not found; name it with --elf");
    return NULL;
}
