/* Fast text output for exports of millions of lines, where printf would take most of the time. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    FILE *file;
    size_t used;
    char buffer[1 << 16];
} Spool;

Spool *spool_new(FILE *file);

/* Writes out what is left. */
void spool_close(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_close)

void spool_overflow(Spool *spool, const char *bytes, size_t size);

static inline void spool_bytes(Spool *spool, const char *bytes, size_t size)
{
    if (size > sizeof spool->buffer - spool->used) {
        spool_overflow(spool, bytes, size);
        return;
    }
    memcpy(spool->buffer + spool->used, bytes, size);
    spool->used += size;
}

static inline void spool_text(Spool *spool, const char *text)
{
    spool_bytes(spool, text, strlen(text));
}

void spool_decimal(Spool *spool, uint64_t number);

/* `before`, then the number. */
static inline void spool_number(Spool *spool, const char *before, uint64_t number)
{
    spool_text(spool, before);
    spool_decimal(spool, number);
}

/* `text` as a JSON string, or "null". Free with g_free. */
char *json_quoted(const char *text);

/* `before`, then that. */
void spool_json(Spool *spool, const char *before, const char *text);
