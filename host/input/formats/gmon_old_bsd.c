/* This layout has no magic number, so it is tried only after the formats that have one. */
#include "input/gmon_file.h"

static bool recognise(Input *input)
{
    return gmon_layout(input->bytes, input->size) == GMON_OLD_BSD;
}

const Importer importer_gmon_old_bsd = {"gmon.out (old BSD layout)", RECOGNISED_BY_LOOSE_TEXT,
                                        recognise, gmon_load};
