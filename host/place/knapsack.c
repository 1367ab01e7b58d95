#include "place/knapsack.h"

#include "base/progress.h"

#define WORD 4
#define CELLS 4096 /* that the budget is cut into */
#define ROUNDS 4

/* A choice and its size, kept so that moving one item costs only that item's calls. */
typedef struct {
    const Item *items;
    guint count;
    GSList **calls, *links; /* for each item, the FarCalls from and to it */
    bool *chosen;
    guint *users; /* for each id, the calls that now need it */
    uint64_t bytes;
} Choice;

static Choice choice_new(const Knapsack *knapsack)
{
    guint count = knapsack->items->len, call_count = knapsack->calls->len;
    Choice choice = {(const Item *)knapsack->items->data,
                     count,
                     g_new0(GSList *, count + 1),
                     g_new(GSList, 2 * (size_t)call_count),
                     g_new0(bool, count + 1),
                     g_new0(guint, call_count),
                     0};
    GSList *link = choice.links;
    for (guint i = 0; i < call_count; i++) {
        FarCall *call = &g_array_index(knapsack->calls, FarCall, i);
        const guint ends[] = {call->caller, call->callee};
        for (size_t end = 0; end < G_N_ELEMENTS(ends) && ends[end] != NO_ITEM; end++) {
            *link = (GSList){call, choice.calls[ends[end]]};
            choice.calls[ends[end]] = link++;
        }
    }
    return choice;
}

static void choice_clear(Choice *choice)
{
    g_free(choice->calls);
    g_free(choice->links);
    g_free(choice->chosen);
    g_free(choice->users);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static bool is_far(const Choice *choice, const FarCall *call)
{
    return choice->chosen[call->caller] &&
           (call->callee == NO_ITEM || !choice->chosen[call->callee]);
}

static void set(Choice *choice, guint item, bool chosen)
{
    if (choice->chosen[item] == chosen)
        return;
    for (const GSList *link = choice->calls[item]; link; link = link->next) {
        const FarCall *call = link->data;
        choice->bytes -= is_far(choice, call) && !--choice->users[call->id] ? call->bytes : 0;
    }
    choice->chosen[item] = chosen;
    choice->bytes += chosen ? choice->items[item].bytes : -choice->items[item].bytes;
    for (const GSList *link = choice->calls[item]; link; link = link->next) {
        const FarCall *call = link->data;
        choice->bytes += is_far(choice, call) && !choice->users[call->id]++ ? call->bytes : 0;
    }
}

static void set_all(Choice *choice, const bool *chosen)
{
    for (guint i = 0; i < choice->count; i++)
        set(choice, i, chosen[i]);
}

uint64_t knapsack_bytes(const Knapsack *knapsack, const bool *chosen)
{
    g_auto(Choice) choice = choice_new(knapsack);
    set_all(&choice, chosen);
    return choice.bytes;
}

static double value_of(const Choice *choice)
{
    double value = 0;
    for (guint i = 0; i < choice->count; i++)
        value += choice->chosen[i] ? choice->items[i].value : 0;
    return value;
}

/* What each item adds to the choice, or saves by leaving it. At least 1. */
static uint64_t *marginal_bytes(Choice *choice)
{
    uint64_t *margins = g_new(uint64_t, choice->count);
    int64_t now = (int64_t)choice->bytes;
    for (guint i = 0; i < choice->count; i++) {
        bool chosen = choice->chosen[i];
        set(choice, i, !chosen);
        int64_t change = (int64_t)choice->bytes - now;
        set(choice, i, chosen);
        margins[i] = (uint64_t)MAX(chosen ? -change : change, 1);
    }
    return margins;
}

/* Solves the plain problem with those sizes for every capacity up to well past the budget, and
 * keeps the most valuable solution whose true size fits. */
static bool improve(Choice *choice, uint64_t budget)
{
    uint64_t grain = MAX(WORD, (budget + CELLS - 1) / CELLS);
    size_t cells = (size_t)(budget / grain) * 3 / 2 + 2, row = cells / 8 + 1;
    g_autofree uint64_t *weights = marginal_bytes(choice);
    g_autofree double *values = g_new0(double, cells);
    g_autofree uint8_t *takes = g_malloc0_n(choice->count, row); /* a bit for each cell */
    g_auto(Progress) progress = progress_start("Choosing", choice->count);
    for (guint i = 0; i < choice->count; i++) {
        uint64_t weight = weights[i] = (weights[i] + grain / 2) / grain;
        double value = choice->items[i].value;
        for (size_t cell = cells; cell-- > weight;) {
            double with = values[cell - weight] + value;
            if (with > values[cell]) {
                takes[i * row + cell / 8] |= (uint8_t)(1u << cell % 8);
                values[cell] = with;
            }
        }
        progress_update(&progress, i);
    }

    double to_beat = value_of(choice);
    g_autofree bool *before = g_memdup2(choice->chosen, choice->count);
    for (size_t capacity = cells; capacity-- && values[capacity] > to_beat;) {
        size_t cell = capacity;
        for (guint i = choice->count; i--;) {
            set(choice, i, takes[i * row + cell / 8] >> cell % 8 & 1);
            cell -= choice->chosen[i] ? weights[i] : 0;
        }
        if (choice->bytes <= budget)
            return true;
    }
    set_all(choice, before);
    return false;
}

/* Spends what rounding left over. */
static void fill(Choice *choice, uint64_t budget)
{
    for (guint i = 0; i < choice->count; i++) {
        if (choice->chosen[i])
            continue;
        set(choice, i, true);
        set(choice, i, choice->bytes <= budget);
    }
}

bool *knapsack_choose(const Knapsack *knapsack, uint64_t budget)
{
    g_auto(Choice) choice = choice_new(knapsack);
    for (int round = 0; choice.count && round < ROUNDS && improve(&choice, budget); round++)
        continue;
    fill(&choice, budget);
    return g_steal_pointer(&choice.chosen);
}
