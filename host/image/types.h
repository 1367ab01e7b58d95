/* The firmware's variables and the layout of their types, from DWARF, so that a probe can read an
 * RTOS's structures whatever its version and configuration. Typedefs and qualifiers are seen
 * through, and a structure that is only declared is looked up in the other units. */
#pragma once

#include "image/image.h"

typedef enum {
    TYPE_OTHER,
    TYPE_INTEGER,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT
} TypeKind;

typedef struct {
    TypeKind kind;
    uint64_t size;   /* in bytes; 0 if unknown */
    uint64_t length; /* of an array; 0 if unknown */
    const Image *image;
    void *entry; /* where DWARF describes it */
} Type;

/* A global or file-scope variable. False if there is none or it has no address. */
bool types_variable(const Image *image, const char *name, uint64_t *address, Type *type);

/* A structure or typedef by name. */
bool types_named(const Image *image, const char *name, Type *type);

/* A member of a structure or union. `path` may be nested, as in "xcp.regs", and passes through
 * anonymous members. */
bool types_member(const Type *type, const char *path, uint64_t *offset, Type *member);

/* What a pointer points to, or an array's element. */
bool types_target(const Type *type, Type *target);

/* The value of an enumerator of the enumeration `type`. */
bool types_enumerator(const Type *type, const char *name, int64_t *value);
