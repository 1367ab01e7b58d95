#include "input/gmon_file.h"

static bool recognise(Input *input)
{
    GmonLayout layout = gmon_layout(input->bytes, input->size);
    return layout == GMON_GNU || layout == GMON_BSD;
}

const Importer importer_gmon = {"gmon.out", RECOGNISED_BY_MAGIC, recognise, gmon_load};
