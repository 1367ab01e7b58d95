/* Each file NAME.c in input/formats/ defines `const Importer importer_NAME`. */
#pragma once

#include "base/lines.h"
#include "base/progress.h"
#include "input/resolve.h"

/* The deepest stack that an importer accepts. */
#define INPUT_MAX_DEPTH 10000

typedef struct {
    const char *path;
    const uint8_t *bytes; /* the whole file, mapped; never empty */
    size_t size;
    Modules *modules; /* from --elf; may be empty */

    /* For `load` only. facts.origin is already the importer's description. */
    Profile *profile;
    Resolver *resolver;

    /* Private. */
    Lines *lines;
    Progress progress;
    size_t released;
    bool mapped;
} Input;

/* The file as text, decoded on first use and owned by the input. */
const Lines *input_lines(Input *input);

/* Says that the bytes before `offset` are done with: shows progress, and gives their memory back
 * (they stay readable). A reader of large files calls it for every 64 KB or so. */
void input_advance(Input *input, size_t offset);

/* Importers are asked in this order, and the first that recognises the file loads it. */
typedef enum {
    RECOGNISED_BY_MAGIC,      /* bytes at a fixed place */
    RECOGNISED_BY_SCAN,       /* checked packets anywhere in the bytes */
    RECOGNISED_BY_TEXT,       /* distinctive lines */
    RECOGNISED_BY_LOOSE_TEXT, /* lines that other text could have too */
    RECOGNITION_COUNT
} Recognition;

typedef struct {
    const char *description; /* "gmon.out" */
    Recognition recognition;
    bool (*recognise)(Input *input);
    /* The error says what is wrong and where; the caller puts the file's name in front. */
    bool (*load)(Input *input, GError **error);
} Importer;
