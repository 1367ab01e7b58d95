#include "image/patch.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "image/handles.h"

struct Patch {
    const Image *image;
    GThread *copier;
    Output *copy;
    GError *error; /* why there is no copy */
};

static void *copy_file(void *data)
{
    Patch *patch = data;
    const char *path = patch->image->path;
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode)) {
        fail(&patch->error, "cannot write %s: it is not a regular file", path);
        return NULL;
    }
    g_autoptr(Output) copy = output_open(path, &patch->error);
    if (!copy)
        return NULL;
    size_t size;
    const void *bytes = g_bytes_get_data(image_file(patch->image), &size);
    fchmod(fileno(copy->file), status.st_mode & 0777); /* the umask has narrowed it */
    if (fwrite(bytes, 1, size, copy->file) != size || fflush(copy->file) ||
        fsync(fileno(copy->file)))
        fail(&patch->error, "cannot write %s: %s", path, g_strerror(errno));
    else
        patch->copy = g_steal_pointer(&copy);
    return NULL;
}

Patch *patch_begin(const Image *image)
{
    Patch *patch = g_new0(Patch, 1);
    patch->image = image;
    patch->copier = g_thread_new("copy", copy_file, patch);
    return patch;
}

bool patch_commit(Patch *patch, uint64_t address, const void *bytes, size_t size, GError **error)
{
    g_clear_pointer(&patch->copier, g_thread_join);
    if (!memcmp(image_bytes(patch->image, address, size), bytes, size))
        return true;
    if (!patch->copy)
        return fail(error, "%s", patch->error->message);
    const Section *section = image_section_at(patch->image, address);
    if (fseeko(patch->copy->file, (off_t)(section->file_offset + address - section->address),
               SEEK_SET))
        return fail(error, "cannot write %s: %s", patch->image->path, g_strerror(errno));
    fwrite(bytes, 1, size, patch->copy->file);
    return output_commit(patch->copy, error);
}

void patch_free(Patch *patch)
{
    g_clear_pointer(&patch->copier, g_thread_join);
    output_free(patch->copy);
    g_clear_error(&patch->error);
    g_free(patch);
}
