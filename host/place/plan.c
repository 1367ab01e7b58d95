#include "place/plan.h"

#include "image/names.h"
#include "place/heat.h"
#include "place/sizes.h"
#include "table/table.h"

typedef struct {
    Plan *plan;
    const PlaceRequest *request;
    Code *code;
    const Section *home; /* where ordinary code is */
    GPtrArray *units;
    Unit **by_piece;
} Planner;

static void free_unit(void *data)
{
    Unit *unit = data;
    if (!unit)
        return;
    g_free(unit->selector);
    g_ptr_array_unref(unit->pieces);
    g_free(unit);
}

static Unit *add_unit(Planner *planner, const char *obstacle)
{
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){.pieces = g_ptr_array_new(), .obstacle = obstacle};
    g_ptr_array_add(planner->units, unit);
    return unit;
}

static Unit *unit_at(const Planner *planner, uint64_t address)
{
    const Piece *piece = pieces_at(planner->plan->pieces, address);
    return piece ? planner->by_piece[piece - (const Piece *)planner->plan->pieces->data] : NULL;
}

static void hold_back(Unit *unit, const char *obstacle)
{
    if (unit && !unit->obstacle)
        unit->obstacle = obstacle;
}

static const Section *find_home(const Image *image)
{
    const Section *home = image_section_named(image, ".flash.text");
    home = home ? home : image_section_named(image, ".text");
    const Section *largest = NULL;
    for (const Section *it = image->sections; it != image->sections + image->section_count; it++)
        largest = it->executable && (!largest || it->size > largest->size) ? it : largest;
    return home ? home : largest;
}

/* NULL for code in its usual place, or that an earlier fragment moved. */
static const char *placed_elsewhere(const Planner *planner, uint64_t address)
{
    const Image *image = planner->request->image;
    const Symbol *start = image_symbol(image, PLACED_START), *end = image_symbol(image, PLACED_END);
    const Section *section = image_section_at(image, address);
    if (!section)
        return "is outside the image";
    if (section == planner->home ||
        (start && end && address >= start->address && address < end->address))
        return NULL;
    g_autofree char *text = g_strconcat("is already in ", section->name, NULL);
    return profile_string(planner->request->view->profile, text);
}

static const char *obstacle_of(const Planner *planner, const Piece *piece)
{
    const char *elsewhere = placed_elsewhere(planner, piece->address), *name = piece->sections[0];
    if (elsewhere)
        return elsewhere;
    if (g_str_has_suffix(name, ".__stub") || g_str_has_suffix(name, ".stub"))
        return g_strcmp0(piece->object, "linker stubs") ? NULL : "is a veneer";
    bool is_text = g_str_equal(name, ".text") || g_str_has_prefix(name, ".text.");
    return is_text ? NULL : "has a special section";
}

static void group_pieces(Planner *planner)
{
    const GArray *pieces = planner->plan->pieces;
    g_autoptr(GHashTable) namesakes =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        if (!g_hash_table_contains(namesakes, piece->sections[0]))
            g_hash_table_insert(namesakes, piece->sections[0], g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(namesakes, piece->sections[0]), piece);
    }

    g_autoptr(GHashTable) by_selector = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        g_autofree char *selector = planner->request->fragment->select(
            planner->request->image, piece, g_hash_table_lookup(namesakes, piece->sections[0]));
        Unit *unit = selector ? g_hash_table_lookup(by_selector, selector) : NULL;
        if (!unit) {
            unit = add_unit(planner, NULL);
            unit->selector = g_steal_pointer(&selector);
            if (unit->selector)
                g_hash_table_insert(by_selector, unit->selector, unit);
        }
        hold_back(unit, obstacle_of(planner, piece));
        hold_back(unit, unit->selector ? NULL : "cannot be named in this kind of fragment");
        g_ptr_array_add(unit->pieces, piece);
        planner->by_piece[i] = unit;
    }
}

static void hold_back_neighbours(const Planner *planner)
{
    const char *obstacle = "shares a short branch with another section";
    for (guint i = 0; i < planner->plan->pieces->len; i++) {
        const Piece *piece = &g_array_index(planner->plan->pieces, Piece, i);
        if (!g_str_has_prefix(piece->sections[0], ".text"))
            continue;
        g_autoptr(GArray) exits = exits_find(planner->code, piece->address, piece->size);
        for (guint j = 0; j < exits->len; j++) {
            const Exit *exit = &g_array_index(exits, Exit, j);
            if (exit->kind != EXIT_SHORT)
                continue;
            hold_back(planner->by_piece[i], obstacle);
            hold_back(unit_at(planner, exit->target), obstacle);
        }
    }
}

static bool matches_any(char *const *patterns, const char *name)
{
    for (; patterns && *patterns; patterns++)
        if (function_matches(&(Function){.name = name}, *patterns))
            return true;
    return false;
}

/* A mistyped name would move the very function that had to stay. */
static void warn_of_idle_exclusions(const PlaceRequest *request, Names *names)
{
    const Image *image = request->image;
    for (char *const *pattern = request->excluded; pattern && *pattern; pattern++) {
        bool found = false;
        for (size_t i = 0; i < image->function_count && !found; i++)
            found = function_matches(
                &(Function){.name = names_readable(names, image->functions[i].name)}, *pattern);
        if (!found)
            warn_user("--exclude %s matches no function of the ELF; if it is inlined, exclude the "
                      "function that holds it",
                      *pattern);
    }
}

static void hold_back_functions(const Planner *planner)
{
    const PlaceRequest *request = planner->request;
    g_autoptr(GHashTable) start_up = exits_start_up(planner->code);
    Names *names = names_new();
    warn_of_idle_exclusions(request, names);
    for (size_t i = 0; i < request->image->function_count; i++) {
        const Symbol *symbol = &request->image->functions[i];
        const char *name = names_readable(names, symbol->name);
        if (matches_any(request->excluded, name))
            hold_back(unit_at(planner, symbol->address), "is excluded");
        /* One that ran from RAM in this very image has proved itself. */
        if (request->fragment->copied_by_start_up && g_hash_table_contains(start_up, symbol) &&
            image_section_at(request->image, symbol->address) == planner->home &&
            !matches_any(request->after_copy, name))
            hold_back(unit_at(planner, symbol->address),
                      "may run before start-up has copied it; see --after-copy");
    }
    names_free(names);
}

static Unit *unit_of(Planner *planner, const Symbol *symbol)
{
    if (!symbol)
        return add_unit(planner, "is not one known function of this ELF");
    Unit *unit = unit_at(planner, symbol->address);
    const char *elsewhere = unit ? NULL : placed_elsewhere(planner, symbol->address);
    return unit ? unit
                : add_unit(planner,
                           elsewhere ? elsewhere
                                     : "has no known section; put the linker's map beside the ELF");
}

static int by_cost(const void *left, const void *right, void *view)
{
    const Unit *a = *(Unit *const *)left, *b = *(Unit *const *)right;
    uint64_t x = view_value(view, &a->cost), y = view_value(view, &b->cost);
    return (x < y) - (x > y);
}

static void add_costs(Planner *planner)
{
    Plan *plan = planner->plan;
    View *view = planner->request->view;
    g_autoptr(GArray) heats = heat_by_symbol(view, planner->request->image);
    for (guint i = 0; i < heats->len; i++) {
        const Heat *heat = &g_array_index(heats, Heat, i);
        Unit *unit = unit_of(planner, heat->symbol);
        if (!unit->functions++)
            unit->name = profile_function(view->profile, heat->function)->name;
        cost_add(&unit->cost, &heat->cost);
        cost_add(&plan->work, &heat->cost);
    }
    for (guint i = 0; i < planner->units->len; i++)
        if (((Unit *)planner->units->pdata[i])->functions)
            g_ptr_array_add(plan->units, g_steal_pointer(&planner->units->pdata[i]));
    g_ptr_array_sort_with_data(plan->units, by_cost, view);
}

static void choose(const Planner *planner)
{
    Plan *plan = planner->plan;
    g_autoptr(GPtrArray) movable = g_ptr_array_new();
    for (guint i = 0; i < plan->units->len; i++)
        if (!((Unit *)plan->units->pdata[i])->obstacle)
            g_ptr_array_add(movable, plan->units->pdata[i]);
    Knapsack knapsack = sizes_of_units(planner->code, planner->request->view, movable);
    uint64_t fixed = MIN(sizes_fixed(planner->code), planner->request->budget);
    g_autofree bool *chosen = knapsack_choose(&knapsack, planner->request->budget - fixed);
    plan->bytes = fixed + knapsack_bytes(&knapsack, chosen);
    for (guint i = 0; i < movable->len; i++) {
        Unit *unit = movable->pdata[i];
        if (chosen[i])
            cost_add(&plan->covered, &unit->cost);
        else
            hold_back(unit, unit->bytes > planner->request->budget ? "is larger than the budget"
                                                                   : "does not fit with the rest");
    }
    g_array_unref(knapsack.items);
    g_array_unref(knapsack.calls);
}

Plan *plan_new(const PlaceRequest *request)
{
    const Image *image = request->image;
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){*request, pieces_find(image, request->map),
                   .units = g_ptr_array_new_with_free_func(free_unit)};
    g_autoptr(Code) code = code_new(image, table_cpu(image), (struct firmprof_range){0});
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
    g_autofree Unit **by_piece = g_new(Unit *, plan->pieces->len);
    Planner planner = {plan, &plan->request, code, find_home(image), units, by_piece};
    group_pieces(&planner);
    hold_back_neighbours(&planner);
    hold_back_functions(&planner);
    add_costs(&planner);
    choose(&planner);
    return plan;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->units);
    g_array_unref(plan->pieces);
    g_free(plan);
}
