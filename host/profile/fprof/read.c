#include "profile/fprof/layout.h"

#define MAX_FRAMES 100000 /* in one stack, inlined ones included */

typedef struct {
    Profile *profile;
    Cursor cursor;      /* over one block; `overrun` stands for any fault in it */
    GPtrArray *strings; /* of that block */
    GArray *position_depths, *stack_depths;
    bool ended;
    const uint8_t *file;
    FprofProgress progress;
    void *data;
} Reader;

typedef union {
    Function function;
    Routine routine;
    Position position;
    Site site;
    Stack stack;
    Task task;
    Tally tally;
    Edge edge;
    Arc arc;
    Bucket bucket;
    CounterRun counter_run;
    Facts facts;
} AnyRow;

bool fprof_recognise(const uint8_t *bytes, size_t size)
{
    /* Without the line end, so that a file mangled by a text transfer gets its own message. */
    return size >= FPROF_MAGIC_BYTES - 2 && !memcmp(bytes, FPROF_MAGIC, FPROF_MAGIC_BYTES - 2);
}

static void require(Reader *reader, bool condition)
{
    reader->cursor.overrun |= !condition;
}

static const char *read_string(Reader *reader)
{
    uint64_t reference = cursor_varint(&reader->cursor);
    if (reference == 0)
        return NULL;
    if (reference == 1) {
        size_t length = cursor_varint(&reader->cursor);
        const uint8_t *bytes = cursor_take(&reader->cursor, length);
        g_autofree char *text = bytes ? g_strndup((const char *)bytes, length) : NULL;
        const char *string = profile_string(reader->profile, text);
        g_ptr_array_add(reader->strings, (char *)string);
        return string;
    }
    require(reader, reference - 2 < reader->strings->len);
    return reader->cursor.overrun ? NULL : reader->strings->pdata[reference - 2];
}

static void store_number(void *place, size_t size, uint64_t value)
{
    if (size == sizeof(uint8_t))
        *(uint8_t *)place = (uint8_t)value;
    else if (size == sizeof(uint32_t))
        *(uint32_t *)place = (uint32_t)value;
    else
        *(uint64_t *)place = value;
}

static void read_field(Reader *reader, const Field *field, void *place)
{
    if (field->type == FIELD_STRING) {
        const char *string = read_string(reader);
        require(reader, string || !field->required);
        memcpy(place, &string, sizeof string);
    } else if (field->type == FIELD_REAL) {
        uint64_t bits = cursor_integer(&reader->cursor, sizeof bits, false);
        memcpy(place, &bits, sizeof bits);
        require(reader, *(double *)place >= 0 && *(double *)place <= 0x1p64);
    } else {
        uint64_t value = cursor_varint(&reader->cursor);
        uint64_t most = field->type == FIELD_ID
                            ? fprof_rows(reader->profile, field->target)->count - 1
                            : field->most;
        require(reader, value <= most && (value || !field->required));
        store_number(place, field->size, MIN(value, most));
    }
}

static void limit_depth(Reader *reader, Part part, const AnyRow *row)
{
    const uint32_t *positions = &g_array_index(reader->position_depths, uint32_t, 0);
    const uint32_t *stacks = &g_array_index(reader->stack_depths, uint32_t, 0);
    uint32_t depth = part == PART_POSITIONS
                         ? positions[row->position.outer] + 1
                         : stacks[row->stack.parent] +
                               positions[profile_site(reader->profile, row->stack.site)->position];
    require(reader, depth <= MAX_FRAMES);
    g_array_append_val(part == PART_POSITIONS ? reader->position_depths : reader->stack_depths,
                       depth);
}

static void read_row(Reader *reader, Part part)
{
    AnyRow row;
    memset(&row, 0, sizeof row);
    for (const Field *field = fprof_layouts[part].fields; field->size; field++)
        read_field(reader, field, (char *)&row + field->offset);
    if (reader->cursor.overrun)
        return;
    if (part == PART_FACTS) {
        reader->profile->facts = row.facts;
        return;
    }

    Rows *rows = fprof_rows(reader->profile, part);
    uint32_t next = rows->count, id = rows_intern(rows, &row);
    if (fprof_layouts[part].changes)
        memcpy(rows_at(rows, id), &row, rows->row_size);
    else
        require(reader, id == next);
    if (part == PART_POSITIONS || part == PART_STACKS)
        limit_depth(reader, part, &row);
}

static void read_moments(Reader *reader, size_t size)
{
    const uint8_t *bytes = cursor_take(&reader->cursor, size);
    TimelineReader moments = {cursor_over(bytes, bytes ? size : 0), 0};
    for (Moment moment; !reader->cursor.overrun && timeline_next(&moments, &moment);) {
        require(reader, moment.kind == MOMENT_SAMPLE
                            ? moment.context && moment.context < reader->profile->tallies.count
                            : !moment.context);
        if (!reader->cursor.overrun)
            profile_add_moment(reader->profile, &moment);
    }
    require(reader, !moments.cursor.overrun);
}

/* An imported profile is one block, however large. */
static void read_rows(Reader *reader, Part part, uint64_t count)
{
    for (; count && !reader->cursor.overrun; count--) {
        if (count % 65536 == 0 && reader->progress)
            reader->progress(reader->data, (size_t)(reader->cursor.at - reader->file));
        read_row(reader, part);
    }
}

static bool read_block(Reader *reader, const uint8_t *bytes, size_t size)
{
    Cursor *cursor = &reader->cursor;
    *cursor = cursor_over(bytes, size);
    g_ptr_array_set_size(reader->strings, 0);
    while (cursor_left(cursor) && !cursor->overrun) {
        uint64_t part = cursor_varint(cursor), count = cursor_varint(cursor);
        require(reader, part <= PART_MOMENTS);
        reader->ended = part == PART_END;
        if (part == PART_MOMENTS)
            read_moments(reader, count);
        else if (part != PART_END)
            read_rows(reader, (Part)part, count);
    }
    return !cursor->overrun;
}

static bool read_header(Cursor *file, GError **error)
{
    const uint8_t *magic = cursor_take(file, FPROF_MAGIC_BYTES);
    uint64_t version = cursor_integer(file, 4, false);
    if (file->overrun)
        return fail(error, "the file ends inside its header; record again");
    if (memcmp(magic, FPROF_MAGIC, FPROF_MAGIC_BYTES) != 0)
        return fail(error, "its line ends were converted as if it were text; copy it as binary");
    if (version != FPROF_VERSION)
        return fail(error,
                    "it has format version %u, and this firmprof reads version %d; update "
                    "firmprof",
                    (unsigned)version, FPROF_VERSION);
    return true;
}

size_t fprof_read_blocks(Profile *profile, const uint8_t *bytes, size_t size, bool *damaged,
                         FprofProgress progress, void *data, GError **error)
{
    Cursor file = cursor_over(bytes, size);
    if (!read_header(&file, error))
        return 0;

    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    g_autoptr(GArray) positions = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    g_autoptr(GArray) stacks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    Reader reader = {profile, .strings = strings, positions, stacks, .file = bytes, progress, data};
    size_t sound = size - cursor_left(&file);
    *damaged = false;
    while (cursor_left(&file)) {
        size_t length = cursor_integer(&file, 4, false);
        size_t complement = cursor_integer(&file, 4, false);
        uint64_t checksum = cursor_integer(&file, 4, false);
        *damaged = !file.overrun && (length ^ complement) != UINT32_MAX;
        const uint8_t *block = cursor_take(&file, length);
        if (*damaged || file.overrun || (*damaged = fprof_checksum(block, length) != checksum))
            break;
        if (!read_block(&reader, block, length)) {
            fail(error, "the block at byte %zu is inconsistent, or has a stack of over %d frames",
                 sound, MAX_FRAMES);
            return 0;
        }
        sound = size - cursor_left(&file);
        if (progress)
            progress(data, sound);
    }
    profile->facts.truncated |= !reader.ended || sound < size;
    return sound;
}

size_t fprof_read(Profile *profile, const uint8_t *bytes, size_t size, FprofProgress progress,
                  void *data, GError **error)
{
    bool damaged = false;
    size_t sound = fprof_read_blocks(profile, bytes, size, &damaged, progress, data, error);
    if (sound && damaged) {
        g_autofree char *note = g_strdup_printf(
            "The file is damaged: only its first %zu of %zu bytes could be read.", sound, size);
        profile_add_note(profile, note);
    }
    return sound;
}
