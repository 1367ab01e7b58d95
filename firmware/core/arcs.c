#include "arcs.h"

#include "calls.h"

/* Moves an arc along with its link, which is relative. */
FIRMPROF_INLINE void firmprof_arcs_relocate(struct firmprof_arcs *arcs, uint32_t to, uint32_t from)
{
    firmprof_arcs_move(arcs, to, from);
    arcs->links[to] = arcs->links[from] ? (uint8_t)(arcs->links[from] ^ from ^ to) : 0;
}

/* `at` is in the chain from `home`, and not its first slot. */
FIRMPROF_INLINE uint32_t firmprof_arcs_before(const struct firmprof_arcs *arcs, uint32_t home,
                                              uint32_t at)
{
    while ((home ^ arcs->links[home]) != at)
        home ^= arcs->links[home];
    return home;
}

FIRMPROF_IN_COUNTER static void firmprof_arcs_insert(struct firmprof_arcs *arcs, uint32_t key,
                                                     uint32_t site, uint32_t place, uint32_t calls)
{
    uint32_t home = firmprof_arcs_home(key);
    struct firmprof_page *page = &arcs->pages[home / FIRMPROF_PAGE_SLOTS];
    if (firmprof_slot_used(&arcs->slots[home])) {
        uint32_t spare = home - home % FIRMPROF_PAGE_SLOTS + page->spare;
        while (firmprof_slot_used(&arcs->slots[spare]))
            spare = firmprof_page_after(spare);
        page->spare = (uint16_t)(spare % FIRMPROF_PAGE_SLOTS);
        firmprof_arcs_relocate(arcs, spare, home);

        uint32_t its_home = firmprof_arcs_home(arcs->slots[spare].key);
        uint32_t before = its_home == home ? home : firmprof_arcs_before(arcs, its_home, home);
        arcs->links[home] = 0;
        arcs->links[before] = (uint8_t)(before ^ spare);
    }
    firmprof_slot_set(&arcs->slots[home], ~calls, key, site);
    if (arcs->places)
        arcs->places[home] = place;
    page->used++;
}

FIRMPROF_IN_COUNTER static void firmprof_arcs_remove(struct firmprof_arcs *arcs, uint32_t at)
{
    uint32_t home = firmprof_arcs_home(arcs->slots[at].key), freed = at ^ arcs->links[at];
    if (freed != at)
        firmprof_arcs_relocate(arcs, at, freed);
    else if (at != home)
        arcs->links[firmprof_arcs_before(arcs, home, at)] = 0;
    firmprof_slot_set(&arcs->slots[freed], 0, 0, 0);
    arcs->links[freed] = 0;

    struct firmprof_page *page = &arcs->pages[at / FIRMPROF_PAGE_SLOTS];
    page->spare = (uint16_t)(freed % FIRMPROF_PAGE_SLOTS);
    page->used--;
}

FIRMPROF_IN_COUNTER static void firmprof_arcs_clear(struct firmprof_arcs *arcs)
{
    for (uint32_t at = 0; at < FIRMPROF_CALL_SLOTS; at++) {
        firmprof_slot_set(&arcs->slots[at], 0, 0, 0);
        ((volatile uint8_t *)arcs->links)[at] = 0;
        ((volatile struct firmprof_page *)arcs->pages)[at / FIRMPROF_PAGE_SLOTS].used = 0;
    }
}
