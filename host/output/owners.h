/* Who a view's time belongs to: cores, tasks and interrupts. */
#pragma once

#include "profile/view.h"

typedef enum {
    OWNER_CORE,
    OWNER_TASK,
    OWNER_INTERRUPT,
    OWNER_INTERRUPTED, /* a function that a handler stopped */
} OwnerKind;

typedef struct {
    uint32_t kind, number;
    FunctionId function; /* tells apart the handlers of unnumbered interrupts */
    FunctionId handler;
    uint64_t handler_samples;
    Cost cost, busy, by_state[STATE_COUNT];
} Owner;

/* Rows of Owner. */
Rows owners_new(void);

/* Adds the context's cost to the owner with this key, which is valid until the next is added. */
Owner *owners_add(Rows *owners, const View *view, ContextId id, Owner key);

/* The same, for the task or interrupt that the context ran in. */
Owner *owners_add_thread(Rows *owners, const View *view, ContextId id);

/* "task sensor", "interrupt 15 SysTick_Handler". Free with g_free. */
char *owner_name(const View *view, const Owner *owner);
