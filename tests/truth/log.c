#include "log.h"

#include <inttypes.h>

#include "functions.h"

/* Enough to hold the outermost function's own frame. */
#define ROOT_FRAME_BYTES 512
#define MAX_STACK_BYTES 0x10000

typedef struct {
    uint64_t key; /* return address << 32 | callee */
    uint64_t calls, tail_calls;
} Arc;

static LogOptions options;
static FILE *out;
static GHashTable *arcs, *seen;
static bool counting;
static uint64_t span_instructions, span_in_sampler;

bool log_open(const LogOptions *chosen)
{
    options = *chosen;
    arcs = g_hash_table_new(g_int64_hash, g_int64_equal);
    seen = g_hash_table_new(NULL, NULL);
    counting = options.from == NO_ADDRESS;
    out = options.path ? fopen(options.path, "w") : NULL;
    return out != NULL;
}

static void begin_stack(const char *kind, const Context *context, uint32_t pc)
{
    fprintf(out, "{\"kind\":\"%s\",\"interrupt\":%s,\"thread\":%u,\"stack\":[%u", kind,
            context->is_handler ? "true" : "false", context->thread, pc);
    for (guint i = context->calls->len; i--;)
        fprintf(out, ",%u", g_array_index(context->calls, Call, i).address);
    fputc(']', out);
}

void log_sample(const Sample *sample, const Context *interrupted, uint32_t pc)
{
    span_in_sampler += counting ? sample->instructions : 0;
    begin_stack("sample", interrupted, pc);
    fprintf(out, ",\"core\":%u,\"sequence\":%u,\"instructions\":%" PRIu64 ",\"stack_bytes\":%u}\n",
            sample->core, sample->sequence, sample->instructions, sample->stack_bytes);
}

static void put_machine_state(const Context *context, QemuCpu *cpu)
{
    for (unsigned i = 0; i < cpu_register_count(); i++)
        fprintf(out, "%s%u", i ? "," : ",\"registers\":[", cpu_register(cpu, i));

    uint32_t top = context->is_handler ? context->entry_sp : MAX(context->high, context->sp);
    uint32_t size = top - context->sp < MAX_STACK_BYTES ? top - context->sp + ROOT_FRAME_BYTES : 0;
    g_autofree guchar *bytes = g_malloc0(size + 4);
    uint32_t read = 0;
    while (read < size && !cpu_memory_rw_debug(cpu, context->sp + read, bytes + read, 4, false))
        read += 4;
    g_autofree char *text = g_base64_encode(bytes, read);
    fprintf(out, "],\"memory\":\"%s\"", text);
}

/* `cpu` is NULL inside a block, where its registers are not known. */
static void put_first(uint32_t address, const Context *context, QemuCpu *cpu)
{
    if (!g_hash_table_add(seen, GUINT_TO_POINTER(address)))
        return;
    begin_stack("first", context, address);
    if (cpu)
        put_machine_state(context, cpu);
    fputs("}\n", out);
}

static void end_span(void)
{
    fprintf(out, "{\"kind\":\"span\",\"instructions\":%" PRIu64 ",\"sampler\":%" PRIu64 "}\n",
            span_instructions, span_in_sampler);
    span_instructions = span_in_sampler = 0;
    counting = false;
}

void log_block(Block *block, const Context *context, QemuCpu *cpu)
{
    uint32_t address = block->instructions[0].address;
    if (address == options.to && counting)
        end_span();
    if (address == options.from)
        counting = true;
    if (options.first && counting && !block->logged)
        put_first(address, context, cpu);
}

void log_run(Block *block, uint32_t ran, const Context *context)
{
    if (!counting)
        return;
    block->runs[ran]++;
    span_instructions += ran;
    for (; options.first && block->logged < ran; block->logged++)
        put_first(block->instructions[block->logged].address, context, NULL);
}

void log_call(uint32_t return_address, uint32_t callee, bool tail)
{
    if (!options.calls || !counting)
        return;
    uint64_t key = (uint64_t)return_address << 32 | callee;
    Arc *arc = g_hash_table_lookup(arcs, &key);
    if (!arc) {
        arc = g_new0(Arc, 1);
        arc->key = key;
        g_hash_table_add(arcs, arc);
    }
    ++*(tail ? &arc->tail_calls : &arc->calls);
}

static void put_arc(void *key, void *value, void *unused)
{
    const Arc *arc = value;
    (void)key;
    (void)unused;
    fprintf(out,
            "{\"kind\":\"arc\",\"site\":%u,\"callee\":%u,\"calls\":%" PRIu64
            ",\"tail_calls\":%" PRIu64 "}\n",
            (uint32_t)(arc->key >> 32), (uint32_t)arc->key, arc->calls, arc->tail_calls);
}

/* Blocks overlap, so an address may come more than once. */
static void put_counts(const Block *block)
{
    uint64_t count = 0;
    for (uint32_t i = block->length; i--;) {
        count += block->runs[i + 1];
        if (count)
            fprintf(out, "{\"kind\":\"count\",\"address\":%u,\"count\":%" PRIu64 "}\n",
                    block->instructions[i].address, count);
    }
}

void log_close(const GPtrArray *blocks)
{
    if (counting)
        end_span();
    g_hash_table_foreach(arcs, put_arc, NULL);
    for (guint i = 0; options.counts && i < blocks->len; i++)
        put_counts(blocks->pdata[i]);
    fclose(out);
}
