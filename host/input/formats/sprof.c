/* The ESP32 semihosting profiler's sprof.out, in little-endian 32-bit words:
 *
 *   header  "sprf", pointer size, items in a bank, samples a second, cores
 *   banks   that many items, how many of them are valid, one more word
 *   item    callee, caller, captures, cycles, instructions */
#include "input/importer.h"

#define MAGIC "sprf"
#define WORD 4
#define ITEM_BYTES (5 * WORD)
#define CALL_BYTES 3 /* taken off every address, to point into the call before it */

typedef struct {
    uint32_t callee, caller, captures, cycles, instructions;
} Item;

static uint32_t read_word(Cursor *cursor)
{
    return (uint32_t)cursor_integer(cursor, WORD, false);
}

static bool recognise(Input *input)
{
    return input->size >= WORD && !memcmp(input->bytes, MAGIC, WORD) &&
           (input->size < 2 * WORD || !input->bytes[2 * WORD - 1]);
}

/* Calls `visit` for each valid item of each whole bank. */
static bool read_banks(Input *input, Cursor file, uint32_t capacity,
                       void (*visit)(Input *, Item, GHashTable *), GHashTable *callers,
                       GError **error)
{
    size_t items_bytes = (size_t)capacity * ITEM_BYTES;
    for (const uint8_t *bank; (bank = cursor_take(&file, items_bytes + 2 * WORD));) {
        Cursor items = cursor_over(bank, items_bytes), tail = cursor_over(items.end, WORD);
        uint32_t valid = read_word(&tail);
        if (valid > capacity)
            return fail(error, "the bank at byte %td claims %u items, but has room for %u",
                        bank - input->bytes, valid, capacity);
        while (valid--) {
            uint32_t words[ITEM_BYTES / WORD];
            for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
                words[i] = read_word(&items);
            visit(input, (Item){words[0], words[1], words[2], words[3], words[4]}, callers);
        }
    }
    return true;
}

static void note_caller(Input *input, Item item, GHashTable *callers)
{
    (void)input;
    g_hash_table_add(callers, GUINT_TO_POINTER(item.caller));
}

/* The sampled address is moved back too, which from a function's first instruction leaves the
 * function. */
static uint64_t true_callee(Input *input, uint32_t callee, GHashTable *callers)
{
    const Image *image = modules_image(input->modules);
    if (!image || image->machine != EM_XTENSA ||
        g_hash_table_contains(callers, GUINT_TO_POINTER(callee)))
        return callee;
    uint64_t sampled = (uint64_t)callee + CALL_BYTES;
    const LinkedFunction *function = modules_function_from(input->modules, sampled);
    return function && function->address == sampled ? sampled : callee;
}

static void add_item(Input *input, Item item, GHashTable *callers)
{
    SiteId caller = resolver_site(input->resolver, item.caller, ADDRESS_EXACT);
    SiteId callee =
        resolver_site(input->resolver, true_callee(input, item.callee, callers), ADDRESS_EXACT);
    profile_add_edge(input->profile,
                     (Edge){caller, callee, item.captures, item.cycles, item.instructions});
}

static bool load(Input *input, GError **error)
{
    Cursor file = cursor_over(input->bytes, input->size);
    cursor_take(&file, WORD);
    uint32_t pointer_size = read_word(&file), capacity = read_word(&file), rate = read_word(&file);
    read_word(&file);
    if (file.overrun)
        return fail(error, "truncated: the file ends at byte %zu, inside its header", input->size);
    if (pointer_size != WORD)
        return fail(error, "the pointer size at byte 4 is %u, not %d", pointer_size, WORD);
    if (!capacity || !rate)
        return fail(error, "the %s is 0",
                    capacity ? "sampling rate at byte 12" : "bank size at byte 8");

    size_t bank_bytes = (size_t)capacity * ITEM_BYTES + 2 * WORD;
    size_t cut = cursor_left(&file) % bank_bytes;
    if (cursor_left(&file) < bank_bytes)
        return fail(error,
                    "truncated: the file ends at byte %zu, before its first bank of %zu bytes is "
                    "whole; let the firmware run longer",
                    input->size, bank_bytes);
    input->profile->facts.truncated = cut;
    if (cut)
        warn_user("%s is truncated: leaving out the unfinished bank at byte %zu", input->path,
                  input->size - cut);

    /* The profiler's timer has a whole number of 100 microsecond ticks. */
    uint32_t ticks = MAX(10000 / rate, 1);
    input->profile->facts.rate = 10000.0 / ticks;
    input->profile->facts.unfinished = true;
    g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL);
    if (!read_banks(input, file, capacity, note_caller, callers, error) ||
        !read_banks(input, file, capacity, add_item, callers, error))
        return false;
    profile_add_edge_leaves(input->profile);
    return true;
}

const Importer importer_sprof = {"sprof.out", RECOGNISED_BY_MAGIC, recognise, load};
