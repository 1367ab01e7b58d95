/* Chooses the items of most value within a budget, where an item's size depends on the others. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_ITEM G_MAXUINT

/* Bytes that a call costs when its caller is chosen and its callee is not. */
typedef struct {
    guint caller, callee; /* the callee may be NO_ITEM */
    guint id; /* below the number of calls; those with one id have one size, paid once */
    uint32_t bytes;
} FarCall;

typedef struct {
    double value;
    uint64_t bytes;
} Item;

typedef struct {
    GArray *items;
    GArray *calls;
} Knapsack;

/* `chosen` has a flag for each item. */
uint64_t knapsack_bytes(const Knapsack *knapsack, const bool *chosen);

/* Those flags. The choice always fits. It is the best there is if no call costs anything, sizes are
 * whole words and the budget is at most 16 KB; otherwise it is close. */
bool *knapsack_choose(const Knapsack *knapsack, uint64_t budget);
