/* Where `record` and `top` get their samples. Each file NAME.c in input/sources/ defines
 * `const Source source_NAME`. */
#pragma once

#include "input/resolve.h"

typedef struct {
    const char *name;     /* "serial" */
    const char *argument; /* "DEV", or NULL for a flag */
    const char *help;     /* NULL if another source describes the option */
    const char *fallback; /* if set, the argument may be left out, and is then this */
} SourceOption;

/* The sources' options as the user gave them: text by name, and "" for a flag. */
typedef GHashTable Settings;

Settings *settings_new(void);
void settings_set(Settings *settings, const char *name, const char *value);

/* NULL if the option was not given. */
const char *settings_text(Settings *settings, const char *name);

/* Leaves *value as it is if the option was not given. */
bool settings_number(Settings *settings, const char *name, double least, double most, double *value,
                     GError **error);

/* What a source works with, from `open` until `free`. */
typedef struct {
    Settings *settings;
    Modules *modules; /* may be empty */
    Profile *profile; /* may hold an earlier recording, which is continued: see fprof.h */
    Resolver *resolver;

    /* The recording ends once profile->total.count, or in a replay facts.duration, gets here. */
    uint64_t sample_limit, duration_limit;

    /* Shows a line of the device's log, already safe for a terminal. */
    void (*show_log)(void *data, const char *line);
    void *data;

    /* Set by a source that reads a file, so that --duration is the capture's time, not the wall's.
     */
    bool replay;

    /* Set by capture_report. */
    char *trouble;
} Capture;

/* Tells the user why no samples are coming, once for each new text; NULL when that is over. */
void capture_report(Capture *capture, const char *trouble);

bool capture_require_elf(const Capture *capture, GError **error);

typedef enum {
    SOURCE_MORE,
    SOURCE_ENDED,
    SOURCE_FAILED, /* the samples so far are kept, and the exit status is 2 */
} SourceStep;

/* How long a step may wait for the device, so that keys and Ctrl-C are answered. */
#define SOURCE_STEP_MS 50

typedef struct {
    /* Ends with {0}. The first selects the source, provided that all the given options are in its
     * list; so a variant of another source lists a flag of its own and then that source's options.
     */
    const SourceOption *options;

    /* Returns the source's state, or NULL on failure. Sets facts.origin. */
    void *(*open)(Capture *capture, GError **error);

    /* Adds to the profile what has come. */
    SourceStep (*step)(void *self, GError **error);

    /* Called once if no step failed. Adds what is left, and fails with the likely cause if the
     * source gave nothing. */
    bool (*finish)(void *self, GError **error);

    /* Always called, after Ctrl-C and errors too: the place to leave the target running. */
    void (*free)(void *self);
} Source;

/* All of them, then NULL. */
const Source *const *sources_all(void);

bool source_takes(const Source *source, const char *option);

/* Fails if the settings select none, or hold an option that the selected one does not take. */
const Source *source_select(Settings *settings, GError **error);
