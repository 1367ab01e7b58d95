#include <errno.h>
#include <glib/gstdio.h>

#include "base/output.h"
#include "base/varint.h"
#include "profile/fprof/layout.h"

#define FLUSH_BYTES (1 << 20)

struct FprofWriter {
    Profile *profile;
    Output *output;
    char *backup; /* the recording that this one replaced, until this one has ended well */
    uint32_t written[PART_FACTS]; /* each table's count at the last flush */
    void *copies[PART_FACTS];     /* of the tables that change, at the last flush */
    GString *block;
    GHashTable *strings; /* in the block, to their references */
    int64_t due;
};

static void append_fixed(GString *bytes, uint64_t value, size_t size)
{
    value = GUINT64_TO_LE(value);
    g_string_append_len(bytes, (const char *)&value, (gssize)size);
}

static void write_string(FprofWriter *writer, GString *bytes, const char *string)
{
    guint reference = GPOINTER_TO_UINT(g_hash_table_lookup(writer->strings, string));
    varint_append(bytes, !string ? 0 : reference ? reference : 1);
    if (!string || reference)
        return;
    varint_append(bytes, strlen(string));
    g_string_append(bytes, string);
    reference = g_hash_table_size(writer->strings) + 2;
    g_hash_table_insert(writer->strings, (char *)string, GUINT_TO_POINTER(reference));
}

static uint64_t load_number(const void *place, size_t size)
{
    if (size == sizeof(uint8_t))
        return *(const uint8_t *)place;
    if (size == sizeof(uint32_t))
        return *(const uint32_t *)place;
    uint64_t value;
    memcpy(&value, place, sizeof value);
    return value;
}

static void write_row(FprofWriter *writer, GString *bytes, Part part, const void *row)
{
    for (const Field *field = fprof_layouts[part].fields; field->size; field++) {
        const void *place = (const char *)row + field->offset;
        if (field->type == FIELD_STRING)
            write_string(writer, bytes, *(const char *const *)place);
        else if (field->type == FIELD_REAL)
            append_fixed(bytes, load_number(place, field->size), field->size);
        else
            varint_append(bytes, load_number(place, field->size));
    }
}

static void write_part(FprofWriter *writer, Part part, uint64_t count, const GString *bytes)
{
    varint_append(writer->block, part);
    varint_append(writer->block, count);
    if (bytes)
        g_string_append_len(writer->block, bytes->str, (gssize)bytes->len);
}

static void note_written(FprofWriter *writer, Part part)
{
    const Rows *rows = fprof_rows(writer->profile, part);
    writer->written[part] = rows->count;
    if (fprof_layouts[part].changes) {
        g_free(writer->copies[part]);
        writer->copies[part] = g_memdup2(rows->data, (size_t)rows->count * rows->row_size);
    }
}

static void write_table(FprofWriter *writer, Part part)
{
    const Rows *rows = fprof_rows(writer->profile, part);
    const char *copy = writer->copies[part];
    g_autoptr(GString) bytes = g_string_new(NULL);
    uint32_t count = 0;
    for (uint32_t id = copy ? 1 : writer->written[part]; id < rows->count; id++) {
        const void *row = rows_at(rows, id);
        if (copy && id < writer->written[part] &&
            !memcmp(row, copy + (size_t)id * rows->row_size, rows->row_size))
            continue;
        write_row(writer, bytes, part, row);
        count++;
    }
    if (count) {
        write_part(writer, part, count, bytes);
        note_written(writer, part);
    }
}

static void write_block(FprofWriter *writer)
{
    const GString *block = writer->block;
    g_autoptr(GString) header = g_string_new(NULL);
    append_fixed(header, block->len, 4);
    append_fixed(header, ~block->len, 4);
    append_fixed(header, fprof_checksum(block->str, block->len), 4);
    fwrite(header->str, 1, header->len, writer->output->file);
    fwrite(block->str, 1, block->len, writer->output->file);
    g_string_truncate(writer->block, 0);
    g_hash_table_remove_all(writer->strings);
}

static bool has_data(const Profile *profile)
{
    return profile->total.count || profile->arcs.count > 1 || profile->edges.count > 1 ||
           profile->counter_runs.count > 1;
}

static bool set_aside_earlier(FprofWriter *writer, GError **error)
{
    const char *path = writer->output->destination;
    g_autofree char *backup = g_strconcat(path, ".old", NULL);
    for (unsigned number = 2; g_file_test(backup, G_FILE_TEST_EXISTS); number++) {
        g_free(backup);
        backup = g_strdup_printf("%s.old%u", path, number);
    }
    if (g_rename(path, backup))
        return errno == ENOENT || fail(error, "cannot replace %s: %s", path, g_strerror(errno));
    writer->backup = g_steal_pointer(&backup);
    return true;
}

bool fprof_writer_flush(FprofWriter *writer, GError **error)
{
    Profile *profile = writer->profile;
    writer->due = g_get_monotonic_time() + G_USEC_PER_SEC;
    for (Part part = PART_FUNCTIONS; part < PART_FACTS; part++)
        write_table(writer, part);
    g_autoptr(GString) facts = g_string_new(NULL);
    write_row(writer, facts, PART_FACTS, &profile->facts);
    write_part(writer, PART_FACTS, 1, facts);
    write_part(writer, PART_MOMENTS, profile->timeline.bytes->len, profile->timeline.bytes);
    timeline_empty(&profile->timeline);
    if (writer->block->len > UINT32_MAX)
        return fail(error, "cannot write %s: over 4 GB came at once", writer->output->name);
    write_block(writer);

    if (!has_data(profile))
        return true;
    FILE *file = writer->output->file;
    if (writer->output->replaces && !fflush(file) && !ferror(file) &&
        !set_aside_earlier(writer, error))
        return false;
    return output_commit(writer->output, error);
}

bool fprof_writer_poll(FprofWriter *writer, GError **error)
{
    if (writer->profile->timeline.bytes->len < FLUSH_BYTES && g_get_monotonic_time() < writer->due)
        return true;
    return fprof_writer_flush(writer, error);
}

bool fprof_writer_finish(FprofWriter *writer, GError **error)
{
    if (!has_data(writer->profile))
        return fail(error, "nothing was recorded, so no file was written");
    if (!fprof_writer_flush(writer, error))
        return false;
    write_part(writer, PART_END, 0, NULL);
    write_block(writer);
    if (!output_commit(writer->output, error))
        return false;
    if (writer->backup)
        g_unlink(writer->backup);
    g_clear_pointer(&writer->backup, g_free);
    return true;
}

static Output *continue_file(Profile *profile, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file), sound = 0;
    bool damaged = false;
    if (fprof_recognise(bytes, size))
        sound = fprof_read_blocks(profile, bytes, size, &damaged, NULL, NULL, error);
    else
        fail(error, "it is not a .fprof file");
    if (sound && !damaged)
        return output_continue(path, sound, error);
    if (sound)
        fail(error, "it is damaged at byte %zu; record into a new file", sound);
    g_prefix_error(error, "cannot append to %s: ", path);
    return NULL;
}

static Output *start_file(const char *path, GError **error)
{
    Output *output = output_open(path, error);
    if (output) {
        g_autoptr(GString) header = g_string_new(FPROF_MAGIC);
        append_fixed(header, FPROF_VERSION, 4);
        fwrite(header->str, 1, header->len, output->file);
    }
    return output;
}

FprofWriter *fprof_writer_open(Profile *profile, const char *path, bool append, GError **error)
{
    bool continues = append && path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    Output *output = continues ? continue_file(profile, path, error) : start_file(path, error);
    if (!output)
        return NULL;

    FprofWriter *writer = g_new(FprofWriter, 1);
    *writer = (FprofWriter){profile, output, .block = g_string_new(NULL),
                            .strings = g_hash_table_new(NULL, NULL)};
    for (Part part = PART_FUNCTIONS; part < PART_FACTS; part++) {
        writer->written[part] = 1;
        if (continues)
            note_written(writer, part);
    }
    timeline_empty(&profile->timeline);
    profile->keep_timeline = true;
    return writer;
}

void fprof_writer_free(FprofWriter *writer)
{
    if (!writer)
        return;
    if (writer->backup)
        warn_user("the earlier recording is kept as %s", writer->backup);
    output_free(writer->output);
    for (Part part = PART_FUNCTIONS; part < PART_FACTS; part++)
        g_free(writer->copies[part]);
    g_string_free(writer->block, TRUE);
    g_hash_table_unref(writer->strings);
    g_free(writer->backup);
    g_free(writer);
}
