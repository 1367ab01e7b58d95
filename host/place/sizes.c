#include "place/sizes.h"

#include "image/attributes.h"
#include "image/spans.h"

#define WORD 4
#define VENEER 8       /* a load into the PC, and its word */
#define LONG_VENEER 16 /* without Thumb-2, or for a jump that may have to leave Thumb state */
#define VENEER_PADDING 4
#define XTENSA_LONG_CALL 8 /* L32R, its literal and padding */

typedef struct {
    const Code *code;
    bool long_veneers;
    GArray *spans; /* the units' pieces, with their indexes */
    GHashTable *veneers;
    Knapsack knapsack;
} Sizer;

/* Arm's linker adds one veneer for each far callee. The others lengthen each call, which they had
 * shortened when its callee was near. Returns what it grows by even if its callee moves too. */
static uint64_t add_call(Sizer *sizer, guint caller, const Exit *exit)
{
    const Isa *isa = isa_of(sizer->code->cpu);
    const Span *callee = spans_find(sizer->spans, exit->target);
    FarCall call = {caller, callee ? callee->value : NO_ITEM, sizer->knapsack.calls->len,
                    isa == &isa_riscv ? WORD : XTENSA_LONG_CALL};
    if (isa == &isa_arm) {
        bool to_thumb = code_with_mode(sizer->code, exit->target, 0) & 1;
        if (!exit->call && exit->thumb != to_thumb) /* needs one at any distance */
            call.callee = NO_ITEM;
        bool leaves_thumb = sizer->code->cpu == FIRMPROF_CPU_ARMV7A && exit->thumb && !exit->call;
        void *key = GUINT_TO_POINTER(exit->target | leaves_thumb), *id;
        if (g_hash_table_lookup_extended(sizer->veneers, key, NULL, &id))
            call.id = GPOINTER_TO_UINT(id);
        else
            g_hash_table_insert(sizer->veneers, key, GUINT_TO_POINTER(call.id));
        call.bytes = sizer->long_veneers || leaves_thumb ? LONG_VENEER : VENEER;
    }
    g_array_append_val(sizer->knapsack.calls, call);
    return isa == &isa_riscv ? WORD - exit->size : 0;
}

static uint64_t measure(Sizer *sizer, guint index, const Piece *piece)
{
    uint64_t bytes = piece->size;
    g_autoptr(GHashTable) literals = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) exits = exits_find(sizer->code, piece->address, piece->size);
    for (guint i = 0; i < exits->len; i++) {
        const Exit *exit = &g_array_index(exits, Exit, i);
        if (exit->kind == EXIT_DIRECT)
            bytes += add_call(sizer, index, exit);
        else if (exit->kind == EXIT_LITERAL)
            g_hash_table_add(literals, GUINT_TO_POINTER(exit->target));
    }
    uint64_t words = (bytes + WORD - 1) / WORD + g_hash_table_size(literals);
    return words * WORD + MAX(piece->alignment, WORD) - WORD;
}

Knapsack sizes_of_units(const Code *code, const View *view, const GPtrArray *units)
{
    g_autoptr(GArray) spans = spans_new();
    for (guint i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        for (guint j = 0; j < unit->pieces->len; j++) {
            const Piece *piece = unit->pieces->pdata[j];
            spans_add(spans, piece->address, piece->address + piece->size, i);
        }
    }
    spans_index(spans);

    g_autoptr(GHashTable) veneers = g_hash_table_new(NULL, NULL);
    Sizer sizer = {
        code,
        !attributes_arm_has_thumb2(code->image),
        spans,
        veneers,
        {g_array_new(FALSE, FALSE, sizeof(Item)), g_array_new(FALSE, FALSE, sizeof(FarCall))}};
    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        for (guint j = 0; j < unit->pieces->len; j++)
            unit->bytes += measure(&sizer, i, unit->pieces->pdata[j]);
        Item item = {(double)view_value(view, &unit->cost), unit->bytes};
        g_array_append_val(sizer.knapsack.items, item);
    }
    return sizer.knapsack;
}

uint64_t sizes_fixed(const Code *code)
{
    return isa_of(code->cpu) == &isa_arm ? VENEER_PADDING : 0;
}
