#include "image/patch.h"

#include <sys/stat.h>

#include "base/output.h"
#include "image/handles.h"

bool image_patch(const Image *image, uint64_t address, const void *bytes, size_t size,
                 GError **error)
{
    if (!memcmp(image_bytes(image, address, size), bytes, size))
        return true;
    const Section *section = image_section_at(image, address);
    size_t offset = section->file_offset + (address - section->address), total;
    const uint8_t *file = g_bytes_get_data(image_file(image), &total);

    g_autoptr(Output) output = output_open(image->path, error);
    if (!output)
        return false;
    struct stat status; /* the umask has narrowed the new file's mode */
    if (!stat(image->path, &status))
        fchmod(fileno(output->file), status.st_mode & 0777);
    fwrite(file, 1, offset, output->file);
    fwrite(bytes, 1, size, output->file);
    fwrite(file + offset + size, 1, total - offset - size, output->file);
    return output_commit(output, error);
}
