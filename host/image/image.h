/* One ELF file, for any CPU, word size and byte order: its sections, bytes and symbols. Every
 * pointer that an Image hands out lives as long as the Image. */
#pragma once

#include <elf.h>
#include <stdint.h>

#include "base/error.h"

/* A section that occupies memory on the device. */
typedef struct {
    const char *name;
    uint64_t address, size;
    uint64_t load_address; /* where it is stored; differs for code that start-up copies to RAM */
    uint64_t file_offset;
    uint64_t alignment;
    const uint8_t *bytes; /* NULL if the file holds none, as for .bss */
    bool executable, writable;
} Section;

typedef struct {
    const char *name;   /* as the linker saw it */
    const char *source; /* for a local symbol, the source file that the symbol table names */
    uint64_t address;   /* Thumb bit cleared */
    uint64_t size;      /* without `sized`, a function's is the distance to whatever follows */
    bool sized;         /* the symbol stated its size */
    bool typed;         /* marked as a function, not a bare assembly label */
    bool thumb;
    bool local;
    bool absolute; /* in no section, as the functions of a chip's ROM are */
} Symbol;

/* Arm's $a, $t and $d, RISC-V's $x and $d: what the bytes from `address` on are. */
typedef struct {
    uint64_t address;
    char kind; /* 'a', 't', 'x' or 'd' */
} Mapping;

typedef struct {
    const char *path;
    unsigned machine;      /* EM_* */
    uint32_t flags;        /* e_flags */
    unsigned address_size; /* 4 or 8 */
    bool big_endian;
    bool relocatable; /* an object file, not a linked image */
    uint64_t entry;   /* as the header has it, Thumb bit included */
    bool has_symbols, has_debug_info;

    const Section *sections; /* by address, none empty */
    size_t section_count;
    /* By address, one for each address, under the best name among its aliases. A label inside a
     * function of stated size is left out, but a function may lie inside another. */
    const Symbol *functions;
    size_t function_count;
    const Mapping *mappings; /* by address */
    size_t mapping_count;
} Image;

/* Fails on a file that is missing, empty, not ELF or cut short. */
Image *image_open(const char *path, GError **error);
/* The same for a file already in memory, which `path` only names. */
Image *image_from_bytes(GBytes *bytes, const char *path, GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* These fail with the cause and the remedy. */
bool image_require_symbols(const Image *image, GError **error);    /* linked, and not stripped */
bool image_require_debug_info(const Image *image, GError **error); /* that, and built with -g */

const Section *image_section_at(const Image *image, uint64_t address);
const Section *image_section_named(const Image *image, const char *name);

/* The `size` bytes at `address`, or NULL unless one section holds them all. */
const uint8_t *image_bytes(const Image *image, uint64_t address, size_t size);

/* The innermost function that covers `address`, or NULL. */
const Symbol *image_function_at(const Image *image, uint64_t address);

/* The function of this name and size, at `address` for choice: a module may have been loaded away
 * from its link address. NULL if there is none. */
const Symbol *image_function_like(const Image *image, const char *name, uint64_t address,
                                  uint64_t size);

/* Any defined symbol, function or data, aliases included; a global wins over a local. */
const Symbol *image_symbol(const Image *image, const char *name);

/* The kind of the mapping symbol in force at `address`, or 0 if its section has none before it. */
char image_mapping_at(const Image *image, uint64_t address);
