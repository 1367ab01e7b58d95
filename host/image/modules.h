/* The separately linked parts of a firmware, and the names that they give to addresses. Every
 * pointer that a Modules hands out lives as long as the Modules. */
#pragma once

#include "image/image.h"

/* One function as a reader thinks of it: its compiler clones and inlined copies all share one
 * SourceFunction, and statics of one name in different files do not. Compare by pointer. */
typedef struct {
    const char *name; /* demangled, without a clone's suffix */
    const char *file; /* where it is defined, or NULL */
    unsigned line;    /* 0 if unknown */
} SourceFunction;

typedef struct {
    const SourceFunction *function;
    const char *file; /* the source position within that function, or NULL */
    unsigned line;
    bool piece; /* split off the next frame's function and then inlined: no call in the source */
} SourceFrame;

/* One piece of machine code as the linker placed it. Compare by pointer. */
typedef struct {
    const char *linkage_name; /* mangled, with a clone's suffix */
    const SourceFunction *function;
    uint64_t address, size;
    const char *section;        /* the input section where a map tells, such as ".text.main" */
    const char *output_section; /* the section of the ELF; any of these strings may be NULL */
    const char *object;         /* "main.o" */
    const char *library;        /* "libc.a" */
    const char *module;         /* the path of the ELF or map */
} LinkedFunction;

typedef struct {
    const LinkedFunction *linked;
    /* Innermost first: the inlined functions, then linked->function. At least one. Valid until
     * the next lookup. */
    const SourceFrame *frames;
    size_t frame_count;
} Location;

typedef enum {
    ADDRESS_EXACT,  /* a sampled PC or a function's entry */
    ADDRESS_RETURN, /* looked up inside the call before it */
} AddressKind;

typedef struct Modules Modules;

Modules *modules_new(void);
void modules_free(Modules *modules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Modules, modules_free)

/* Adds what one --elf option names, told apart by content:
 *   - a linked ELF, as FILE or FILE@ADDRESS, where ADDRESS is where its first code section runs;
 *   - a GNU linker map, which describes the ELF before or after it, and places the objects and
 *     archives that follow it;
 *   - such an object or archive.
 * Where modules overlap, the later wins. */
bool modules_add(Modules *modules, const char *argument, GError **error);

/* modules_new, then modules_add for each of `arguments`, which may be NULL. */
Modules *modules_open(char *const *arguments, GError **error);

bool modules_empty(const Modules *modules);

/* The first linked ELF, or NULL. */
const Image *modules_image(const Modules *modules);

/* False if no function covers `address`. The Thumb bit may be set. */
bool modules_locate(Modules *modules, uint64_t address, AddressKind kind, Location *location);

/* The function that covers `address` or else the next one above it, or NULL: for walking the
 * functions that a range of addresses spans. */
const LinkedFunction *modules_function_from(Modules *modules, uint64_t address);
