/* Events by name. */

#include "counter_slots.h"

#define FIRMPROF_EVERY_EVENT(EVENT)                                                                \
    EVENT(FIRMPROF_CODE_CYCLES, "cycles", "Cycles of the CPU's clock")                             \
    EVENT(FIRMPROF_CODE_INSTRUCTIONS, "instructions", "Instructions completed")                    \
    FIRMPROF_EVENTS(EVENT)

/* One array, since separate strings would share a section with those that every image needs. */
#define FIRMPROF_EVENT_TEXT(code, name, description) name "\0" description "\0"
FIRMPROF_IN_RODATA("events")
static const char firmprof_event_texts[] = FIRMPROF_EVERY_EVENT(FIRMPROF_EVENT_TEXT);

#define FIRMPROF_EVENT_CODE(code, name, description) code,
FIRMPROF_IN_RODATA("events")
static const uint32_t firmprof_event_codes[] = {FIRMPROF_EVERY_EVENT(FIRMPROF_EVENT_CODE)};

#define FIRMPROF_EVENT_COUNT (sizeof firmprof_event_codes / sizeof *firmprof_event_codes)

FIRMPROF_INLINE const char *firmprof_text_after(const volatile char *text)
{
    while (*text++) /* volatile, or the compiler calls strlen */
        ;
    return (const char *)text;
}

FIRMPROF_INLINE bool firmprof_text_equal(const char *text, const char *other)
{
    for (; *text == *other; text++, other++)
        if (!*text)
            return true;
    return false;
}

FIRMPROF_INLINE bool firmprof_parts_events(char character)
{
    return character == ',' || character == ' ' || character == '"';
}

/* Copies a name in lower case, and returns its end. One that is too long comes out empty. */
FIRMPROF_IN_TEXT("events") static const char *firmprof_take_name(char *name, const char *text)
{
    size_t size = 0;
    for (; *text && !firmprof_parts_events(*text); text++, size++)
        if (size < FIRMPROF_EVENT_NAME_BYTES)
            name[size] = (char)(*text >= 'A' && *text <= 'Z' ? *text + 'a' - 'A' : *text);
    name[size < FIRMPROF_EVENT_NAME_BYTES ? size : 0] = 0;
    return text;
}

FIRMPROF_IN_TEXT("event_at") bool firmprof_event_at(unsigned index, struct firmprof_event *event)
{
    if (index >= FIRMPROF_EVENT_COUNT || !event)
        return false;
    const char *text = firmprof_event_texts;
    for (unsigned passed = 0; passed < 2 * index; passed++)
        text = firmprof_text_after(text);
    event->description = firmprof_take_name(event->name, text) + 1;
    event->code = firmprof_event_codes[index];
    return true;
}

FIRMPROF_INLINE bool firmprof_parse_code(const char *name, uint32_t *code)
{
    if (!FIRMPROF_RAW_CODES || name[0] != '0' || name[1] != 'x' || !name[2])
        return false;
    *code = 0;
    for (const char *at = name + 2; *at; at++) {
        bool decimal = *at >= '0' && *at <= '9';
        if (*code >> 28 || (!decimal && (*at < 'a' || *at > 'f')))
            return false;
        *code = *code << 4 | (uint32_t)(decimal ? *at - '0' : *at - 'a' + 10);
    }
    return !(*code & ~(uint32_t)FIRMPROF_RAW_CODES);
}

FIRMPROF_IN_TEXT("events")
static int firmprof_event_next(const char **list, struct firmprof_event *event)
{
    while (firmprof_parts_events(**list))
        ++*list;
    if (!**list)
        return 0;
    *list = firmprof_take_name(event->name, *list);

    const char *name = firmprof_event_texts;
    for (unsigned index = 0; index < FIRMPROF_EVENT_COUNT; index++) {
        event->description = firmprof_text_after(name);
        event->code = firmprof_event_codes[index];
        if (firmprof_text_equal(event->name, name))
            return 1;
        name = firmprof_text_after(event->description);
    }
    event->description = name; /* the empty text at the end */
    return firmprof_parse_code(event->name, &event->code) ? 1 : FIRMPROF_ERROR_EVENT;
}
