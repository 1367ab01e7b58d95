/* What the commands that record share: their options, and the run on a terminal. */
#pragma once

#include "input/recording.h"

/* Adds every source's options, --elf, -o, --append, --duration and --samples. Call it before adding
 * any other, on `g_auto(RecordingPlan) plan = {0}`. */
void recording_options_add(GOptionContext *options, RecordingPlan *plan);

/* The same, but without one option of the sources, which the command takes itself. */
void recording_options_add_except(GOptionContext *options, RecordingPlan *plan, const char *own);

void recording_options_clear(RecordingPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecordingPlan, recording_options_clear)

/* "1,200 samples, 0 lost" */
char *recording_counts(const Recording *recording);

/* A whole recording, with the device's log on standard output, and progress and a summary on
 * standard error. */
bool recording_run(const RecordingPlan *plan, GError **error);
