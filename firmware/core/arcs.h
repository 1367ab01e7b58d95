/* A table of counts by call site and callee, used with interrupts masked.
 *
 * Arcs that hash to one home slot form a chain, which starts in that slot and goes on through any
 * free ones of the same page. So every slot can be used, and a hook that looks at the home slot
 * alone finds most calls there, with no pointer to follow even if RAM is not yet initialised. */
#ifndef FIRMPROF_CORE_ARCS_H
#define FIRMPROF_CORE_ARCS_H

#include "../contract/base.h"

#define FIRMPROF_PAGE_SLOTS (FIRMPROF_CALL_SLOTS < 256 ? FIRMPROF_CALL_SLOTS : 256u)
#define FIRMPROF_PAGES (FIRMPROF_CALL_SLOTS / FIRMPROF_PAGE_SLOTS)

/* Stands for the place in the key of an arc that has none. */
#define FIRMPROF_NO_PLACE 0x9E37

struct firmprof_arc {
    uint32_t site, callee;
    uint32_t place; /* the entry hook's return address under -finstrument-functions, else 0 */
    uint32_t calls;
};

/* All zero if free. */
struct firmprof_slot {
    uint32_t room; /* calls that it can still take: the count runs down, so it cannot wrap */
    uint32_t key, site;
};

struct firmprof_arcs {
    struct firmprof_slot slots[FIRMPROF_CALL_SLOTS];
    uint8_t links[FIRMPROF_CALL_SLOTS]; /* the next slot of the chain, XOR this one */
    uint32_t *places;                   /* one for each slot, if any arc has had one */
    uint32_t random;
    struct firmprof_page {
        uint16_t used;
        uint16_t spare; /* where to look for a free slot */
    } pages[FIRMPROF_PAGES];
};

/* One word that tells apart the arcs of one call site, and hashes all of them. */
FIRMPROF_INLINE uint32_t firmprof_arc_key(uint32_t site, uint32_t callee, uint32_t place)
{
    return callee + site * (place ? place : FIRMPROF_NO_PLACE);
}

FIRMPROF_INLINE uint32_t firmprof_arcs_home(uint32_t key)
{
    return key >> 2 & (FIRMPROF_CALL_SLOTS - 1);
}

FIRMPROF_INLINE bool firmprof_slot_used(const struct firmprof_slot *slot)
{
    return slot->key | slot->site;
}

FIRMPROF_INLINE bool firmprof_arcs_full(const struct firmprof_arcs *arcs, uint32_t home)
{
    return arcs->pages[home / FIRMPROF_PAGE_SLOTS].used == FIRMPROF_PAGE_SLOTS;
}

/* The slot after `at` in its page, round and round. */
FIRMPROF_INLINE uint32_t firmprof_page_after(uint32_t at)
{
    return at ^ (at ^ (at + 1)) % FIRMPROF_PAGE_SLOTS;
}

FIRMPROF_INLINE uint32_t firmprof_arcs_random(struct firmprof_arcs *arcs)
{
    arcs->random = arcs->random * 1664525u + 1013904223u;
    return arcs->random >> 16;
}

FIRMPROF_INLINE uint32_t firmprof_arcs_pick(struct firmprof_arcs *arcs, uint32_t home)
{
    return home ^ firmprof_arcs_random(arcs) % FIRMPROF_PAGE_SLOTS;
}

/* `disguise` is what the slot's site has been XORed with. */
FIRMPROF_INLINE struct firmprof_arc firmprof_arcs_get(const struct firmprof_arcs *arcs, uint32_t at,
                                                      uint32_t disguise)
{
    const struct firmprof_slot *slot = &arcs->slots[at];
    uint32_t site = slot->site ^ disguise, place = arcs->places ? arcs->places[at] : 0;
    return (struct firmprof_arc){site, slot->key - firmprof_arc_key(site, 0, place), place,
                                 ~slot->room};
}

/* Word by word, or the compiler calls memcpy, which may be instrumented itself. */
FIRMPROF_INLINE void firmprof_slot_set(volatile struct firmprof_slot *slot, uint32_t room,
                                       uint32_t key, uint32_t site)
{
    slot->room = room;
    slot->key = key;
    slot->site = site;
}

FIRMPROF_INLINE void firmprof_arcs_move(struct firmprof_arcs *arcs, uint32_t to, uint32_t from)
{
    const struct firmprof_slot *slot = &arcs->slots[from];
    firmprof_slot_set(&arcs->slots[to], slot->room, slot->key, slot->site);
    if (arcs->places)
        arcs->places[to] = arcs->places[from];
}

/* Adds to an arc that is there and has room. The home slot goes to the higher count. */
FIRMPROF_INLINE bool firmprof_arcs_add(struct firmprof_arcs *arcs, uint32_t key, uint32_t site,
                                       uint32_t calls)
{
    uint32_t home = firmprof_arcs_home(key), at = home;
    struct firmprof_slot *first = &arcs->slots[home], *slot = first;
    while (slot->key != key || slot->site != site || slot->room < calls) {
        if (!arcs->links[at])
            return false;
        at ^= arcs->links[at];
        slot = &arcs->slots[at];
    }
    uint32_t room = slot->room - calls;
    if (room >= first->room || at == home) {
        slot->room = room;
        return true;
    }
    firmprof_slot_set(slot, first->room, first->key, first->site);
    firmprof_slot_set(first, room, key, site);
    if (arcs->places) {
        uint32_t place = arcs->places[at];
        arcs->places[at] = arcs->places[home];
        arcs->places[home] = place;
    }
    return true;
}

/* The page must not be full. */
static void firmprof_arcs_insert(struct firmprof_arcs *arcs, uint32_t key, uint32_t site,
                                 uint32_t place, uint32_t calls);

/* Other arcs may move. */
static void firmprof_arcs_remove(struct firmprof_arcs *arcs, uint32_t at);

static void firmprof_arcs_clear(struct firmprof_arcs *arcs);

#endif
