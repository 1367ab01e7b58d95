/* Notes: the records that need no earlier packet. */
#include "input/stream/state.h"

typedef struct {
    uint32_t id;
    TaskId task;
} LatestTask;

Rows notes_new_tasks(void)
{
    return rows_new(sizeof(LatestTask), sizeof(uint32_t));
}

TaskId notes_task(Decoder *decoder, uint32_t id)
{
    if (!id)
        return 0;
    LatestTask *latest = rows_ensure(&decoder->tasks, &id);
    if (!latest->task)
        latest->task = profile_add_task(decoder->profile, id, 0);
    return latest->task;
}

static void decode_task(Decoder *decoder, Cursor note)
{
    Profile *profile = decoder->profile;
    uint32_t id = (uint32_t)cursor_varint(&note);
    bool idle = cursor_byte(&note) & FIRMPROF_TASK_IDLE;
    if (note.overrun || !id)
        return;
    g_autofree char *text = g_strndup((const char *)note.at, cursor_left(&note));
    const char *name = *text ? profile_string(profile, text) : NULL;

    TaskId task = notes_task(decoder, id);
    const Task *known = profile_task(profile, task);
    if (known->name && known->name != name) {
        /* A new task has taken over the id of a deleted one. */
        task = profile_add_task(profile, id, known->generation + 1);
        ((LatestTask *)rows_ensure(&decoder->tasks, &id))->task = task;
    }
    profile_name_task(profile, task, name, idle);
}

static void decode_mark(Decoder *decoder, Run *run, Cursor note)
{
    uint32_t number = (uint32_t)cursor_varint(&note), time = (uint32_t)cursor_varint(&note);
    if (note.overrun || !run->seen)
        return;
    uint64_t ticks =
        run->cell_start + (uint64_t)(int64_t)(int32_t)(time - (uint32_t)run->cell_start);
    uint32_t count = run->marked ? number - run->next_mark + 1 : 1;
    uint64_t now = MAX(run_time(run, ticks), run->last_mark);
    profile_add_moment(decoder->profile,
                       &(Moment){.kind = MOMENT_MARK,
                                 .time = now,
                                 .count = count,
                                 .weight = run->marked ? now - run->last_mark : 0});
    run->last_mark = now;
    run->next_mark = number + 1;
    run->marked = true;
}

void note_decode(Decoder *decoder, Core *core, unsigned kind, Cursor note)
{
    switch (kind) {
    case FIRMPROF_NOTE_TASK:
        decode_task(decoder, note);
        break;
    case FIRMPROF_NOTE_MARK:
        if (core->in_step)
            decode_mark(decoder, &core->run, note);
        break;
    case FIRMPROF_NOTE_CALLS:
        calls_decode(&decoder->frames, &core->run.calls, note);
        break;
    case FIRMPROF_NOTE_COUNTERS:
        counters_decode(&decoder->frames, &core->run.counters, &core->run.key, core->number, note);
        break;
    default: /* from a later version */
        break;
    }
}
