#include "output/owners.h"

Rows owners_new(void)
{
    return rows_new(sizeof(Owner), offsetof(Owner, handler));
}

Owner *owners_add(Rows *owners, const View *view, ContextId id, Owner key)
{
    const Tally *tally = profile_tally(view->profile, id);
    Owner *owner = rows_ensure(owners, &key);
    cost_add(&owner->cost, &tally->cost);
    cost_add(&owner->by_state[tally->context.state], &tally->cost);
    if (view_is_busy(view, id))
        cost_add(&owner->busy, &tally->cost);
    return owner;
}

/* The outermost function, if the stack reaches it. */
static FunctionId handler_of(const Profile *profile, const Context *context)
{
    const Stack *stack = profile_stack(profile, context->stack);
    while (stack->parent)
        stack = profile_stack(profile, stack->parent);
    return context_complete(context) ? profile_site_function(profile, stack->site) : 0;
}

Owner *owners_add_thread(Rows *owners, const View *view, ContextId id)
{
    const Tally *tally = profile_tally(view->profile, id);
    if (!tally->context.in_interrupt)
        return owners_add(owners, view, id, (Owner){OWNER_TASK, .number = tally->context.task});
    uint32_t number = tally->context.interrupt;
    FunctionId handler = handler_of(view->profile, &tally->context);
    Owner *owner = owners_add(
        owners, view, id,
        (Owner){OWNER_INTERRUPT, number, .function = number == INTERRUPT_UNNUMBERED ? handler : 0});
    /* A tail call hides the handler in some samples: name the one with the most in one stack. */
    if (handler && tally->cost.count > owner->handler_samples) {
        owner->handler = handler;
        owner->handler_samples = tally->cost.count;
    }
    return owner;
}

char *owner_name(const View *view, const Owner *owner)
{
    Profile *profile = view->profile;
    const char *handler = owner->handler ? profile_function(profile, owner->handler)->name : NULL;
    switch (owner->kind) {
    case OWNER_CORE:
        return g_strdup_printf("core %u", owner->number);
    case OWNER_TASK:
        if (!owner->number)
            return g_strdup(view->has_tasks ? "no task" : "outside interrupts");
        return g_strdup_printf("task %s%s", task_name(profile, owner->number),
                               profile_task(profile, owner->number)->idle ? " (idle)" : "");
    case OWNER_INTERRUPT:
        if (owner->number == INTERRUPT_UNNUMBERED)
            return g_strjoin(" ", "interrupt", handler, NULL);
        return g_strdup_printf("interrupt %u%s%s", owner->number, handler ? " " : "",
                               handler ? handler : "");
    default:
        return g_strdup(profile_function(profile, owner->function)->name);
    }
}
