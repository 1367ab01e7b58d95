/* The terminal of `top`: draws snapshots and answers keys. */
#pragma once

#include "output/top/snapshot.h"

#define SCREEN_LOG_LINES 2

typedef enum {
    SORT_SELF,
    SORT_TOTAL,
    SORT_NAME,
    SORT_COUNT
} TopSort;

typedef struct {
    /* Set by keys. */
    bool paused, whole_run, quit;

    /* Set by the caller, and owned by the screen. */
    Snapshot *snapshot;
    char *counts, *trouble;

    /* Private. */
    TopSort sort;
    GArray *opened;      /* FunctionName: each was opened among the callers of the one before */
    GArray *rows;        /* TopRow, as last drawn */
    FunctionName chosen; /* the cursor stays on it as the order changes; NULL for the first row */
    int cursor, scroll, page;
    char *log[SCREEN_LOG_LINES];
    void *terminal, *keyboard;
} Screen;

/* Takes over the terminal until screen_close. */
Screen *screen_open(GError **error);
void screen_close(Screen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_close)

/* Gives the terminal back until the next drawing. */
void screen_suspend(void);

void screen_add_log(Screen *screen, const char *line);
void screen_draw(Screen *screen);

/* Waits up to `timeout_ms` for a key. Returns whether one came. */
bool screen_answer_key(Screen *screen, int timeout_ms);
