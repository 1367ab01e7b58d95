#include "input/importer.h"

#include <sys/mman.h>

/* A multiple of any page size. */
#define RELEASE_BYTES ((size_t)1 << 20)

const Lines *input_lines(Input *input)
{
    if (!input->lines)
        input->lines = lines_decode(input->bytes, input->size);
    return input->lines;
}

void input_advance(Input *input, size_t offset)
{
    progress_update(&input->progress, offset);
    size_t done = MIN(offset, input->size) / RELEASE_BYTES * RELEASE_BYTES;
    if (input->mapped && done > input->released)
        madvise((void *)(input->bytes + input->released), done - input->released, MADV_DONTNEED);
    input->released = done;
}
