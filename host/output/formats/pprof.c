/* pprof's gzipped protocol buffer. */
#include <gio/gio.h>

#include "base/progress.h"
#include "output/exporter.h"
#include "output/trust.h"
#include "pprof.pb-c.h"

typedef struct {
    View *view;
    Pprof__Profile *message;
    GPtrArray *allocations;
    GPtrArray *strings, *locations;
    GHashTable *string_indexes;
    Rows location_ids; /* keyed by a site and its outermost function shown */
    Metric metrics[METRIC_COUNT];
} Builder;

static void *allocate(Builder *builder, size_t count, size_t size)
{
    void *block = g_malloc0_n(MAX(count, 1), size);
    g_ptr_array_add(builder->allocations, block);
    return block;
}

static void *new_message(Builder *builder, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = allocate(builder, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

static int64_t string_index(Builder *builder, const char *text)
{
    if (!text || !*text)
        return 0;
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(builder->string_indexes, text));
    if (!index) {
        index = builder->strings->len;
        g_ptr_array_add(builder->strings, g_strdup(text));
        g_hash_table_insert(builder->string_indexes, builder->strings->pdata[index],
                            GUINT_TO_POINTER(index));
    }
    return index;
}

static void add_sample_types(Builder *builder)
{
    const Profile *profile = builder->view->profile;
    Pprof__Profile *message = builder->message;
    message->sample_types = allocate(builder, METRIC_COUNT, sizeof(void *));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const char *unit = metric_unit(profile, metric);
        if (!unit)
            continue;
        bool time = metric == METRIC_TIME && !profile->facts.unit;
        Pprof__ValueType *type = new_message(builder, &pprof__value_type__descriptor);
        type->type = string_index(builder, time ? "time" : metric == METRIC_TIME ? "weight" : unit);
        type->unit = string_index(builder, time ? unit : "count");
        if (metric == builder->view->metric)
            message->default_sample_type = type->type;
        builder->metrics[message->n_sample_types] = metric;
        message->sample_types[message->n_sample_types++] = type;
    }
}

/* Without a system name, pprof leaves templates and parameters in a function's name. */
static void add_functions(Builder *builder)
{
    const Profile *profile = builder->view->profile;
    Pprof__Profile *message = builder->message;
    message->functions = allocate(builder, profile->functions.count, sizeof(void *));
    for (FunctionId id = 1; id < profile->functions.count; id++) {
        const Function *source = profile_function(profile, id);
        Pprof__Function *function = new_message(builder, &pprof__function__descriptor);
        function->id = id;
        function->name = string_index(builder, source->name);
        function->filename = string_index(builder, source->file);
        function->start_line = (int64_t)source->line;
        message->functions[message->n_functions++] = function;
    }
}

/* Says that everything is named already, so that pprof looks for no binary. */
static void add_mapping(Builder *builder, const char *title)
{
    Pprof__Mapping *mapping = new_message(builder, &pprof__mapping__descriptor);
    mapping->id = 1;
    mapping->memory_limit = UINT64_MAX;
    mapping->filename = string_index(builder, title);
    mapping->has_functions = mapping->has_filenames = true;
    mapping->has_line_numbers = mapping->has_inline_frames = true;
    builder->message->mappings = allocate(builder, 1, sizeof(void *));
    builder->message->mappings[builder->message->n_mappings++] = mapping;
}

/* `frames` are a physical frame and those inlined into it. */
static uint64_t location_id(Builder *builder, const Frame *frames, size_t count)
{
    uint32_t id = rows_intern(&builder->location_ids, (uint32_t[]){frames->site, frames->function});
    if (id <= builder->locations->len)
        return id;
    Pprof__Location *location = new_message(builder, &pprof__location__descriptor);
    location->id = id;
    location->mapping_id = 1;
    location->address = profile_site(builder->view->profile, frames->site)->address;
    location->lines = allocate(builder, count, sizeof(void *));
    while (count--) {
        Pprof__Line *line = new_message(builder, &pprof__line__descriptor);
        line->function_id = frames[count].function;
        line->line = frames[count].line;
        location->lines[location->n_lines++] = line;
    }
    g_ptr_array_add(builder->locations, location);
    return id;
}

static void add_label(Builder *builder, Pprof__Sample *sample, const char *key, const char *text)
{
    Pprof__Label *label = new_message(builder, &pprof__label__descriptor);
    label->key = string_index(builder, key);
    label->text = string_index(builder, text);
    sample->labels[sample->n_labels++] = label;
}

/* Numbers go as text, since pprof drops a numeric label of 0. */
static void add_labels(Builder *builder, Pprof__Sample *sample, const Context *context)
{
    char number[16];
    sample->labels = allocate(builder, 2, sizeof(void *));
    g_snprintf(number, sizeof number, "%u", context->core);
    add_label(builder, sample, "core", number);
    g_snprintf(number, sizeof number, "%u", context->interrupt);
    if (context->in_interrupt)
        add_label(builder, sample, "interrupt",
                  context->interrupt == INTERRUPT_UNNUMBERED ? "unknown" : number);
    else if (context->task)
        add_label(builder, sample, "task", task_name(builder->view->profile, context->task));
}

static Pprof__Sample *new_sample(Builder *builder, ContextId id)
{
    const Tally *tally = profile_tally(builder->view->profile, id);
    Pprof__Sample *sample = new_message(builder, &pprof__sample__descriptor);
    Frames frames = view_frames(builder->view, id);
    sample->location_ids = allocate(builder, frames.count, sizeof *sample->location_ids);
    for (size_t end = frames.count, at = end; at-- > 0;) {
        if (frames.at[at].inlined)
            continue;
        sample->location_ids[sample->n_location_ids++] =
            location_id(builder, &frames.at[at], end - at);
        end = at;
    }
    sample->n_values = builder->message->n_sample_types;
    sample->values = allocate(builder, sample->n_values, sizeof *sample->values);
    for (size_t i = 0; i < sample->n_values; i++)
        sample->values[i] = (int64_t)cost_value(&tally->cost, builder->metrics[i]);
    add_labels(builder, sample, &tally->context);
    return sample;
}

static void add_samples(Builder *builder)
{
    const View *view = builder->view;
    Pprof__Profile *message = builder->message;
    message->samples = allocate(builder, view->context_count, sizeof(void *));
    g_auto(Progress) progress = progress_start("Packing", view->context_count);
    for (size_t i = 0; i < view->context_count; i++) {
        message->samples[message->n_samples++] = new_sample(builder, view->contexts[i]);
        progress_update(&progress, i);
    }
}

static void add_warnings(Builder *builder)
{
    Pprof__Profile *message = builder->message;
    g_autoptr(GArray) lines = trust_lines(builder->view);
    message->comments = allocate(builder, lines->len, sizeof *message->comments);
    for (guint i = 0; i < lines->len; i++)
        if (!g_array_index(lines, TrustLine, i).label)
            message->comments[message->n_comments++] =
                string_index(builder, g_array_index(lines, TrustLine, i).text);
}

static bool write_gzipped(const Pprof__Profile *message, FILE *out, GError **error)
{
    g_autofree uint8_t *packed = g_malloc(pprof__profile__get_packed_size(message));
    size_t size = pprof__profile__pack(message, packed);
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(gzip));
    const size_t step = 1 << 20;
    g_auto(Progress) progress = progress_start("Compressing", size);
    for (size_t at = 0; at < size; at += step) {
        progress_update(&progress, at);
        if (!g_output_stream_write_all(stream, packed + at, MIN(step, size - at), NULL, NULL,
                                       error))
            return false;
    }
    if (!g_output_stream_close(stream, NULL, error))
        return false;
    fwrite(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(memory)), 1,
           g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(memory)), out);
    return true;
}

static bool write_pprof(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    if (!view_require_samples(view, error))
        return false;
    Pprof__Profile message = PPROF__PROFILE__INIT;
    g_autoptr(GPtrArray) allocations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) locations = g_ptr_array_new();
    g_autoptr(GHashTable) indexes = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {view,
                       &message,
                       allocations,
                       strings,
                       locations,
                       indexes,
                       .location_ids = rows_new(2 * sizeof(uint32_t), 2 * sizeof(uint32_t))};
    g_ptr_array_add(strings, g_strdup(""));

    add_sample_types(&builder);
    add_functions(&builder);
    add_mapping(&builder, options->title);
    add_warnings(&builder);
    add_samples(&builder);
    rows_clear(&builder.location_ids);

    message.duration_nanos = (int64_t)view->profile->facts.duration;
    message.locations = (Pprof__Location **)locations->pdata;
    message.n_locations = locations->len;
    message.strings = (char **)strings->pdata;
    message.n_strings = strings->len;
    return write_gzipped(&message, out, error);
}

const Exporter exporter_pprof = {"pprof", .binary = true, .write = write_pprof};
