#include "output/spool.h"

#include <jansson.h>

Spool *spool_new(FILE *file)
{
    Spool *spool = g_new(Spool, 1);
    spool->file = file;
    spool->used = 0;
    return spool;
}

void spool_overflow(Spool *spool, const char *bytes, size_t size)
{
    fwrite(spool->buffer, 1, spool->used, spool->file);
    fwrite(bytes, 1, size, spool->file);
    spool->used = 0;
}

void spool_close(Spool *spool)
{
    spool_overflow(spool, "", 0);
    g_free(spool);
}

void spool_decimal(Spool *spool, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    spool_bytes(spool, first, (size_t)(digits + sizeof digits - first));
}

char *json_quoted(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_auto_t *string = valid ? json_string(valid) : json_null();
    return json_dumps(string, JSON_ENCODE_ANY);
}

void spool_json(Spool *spool, const char *before, const char *text)
{
    g_autofree char *quoted = json_quoted(text);
    spool_text(spool, before);
    spool_text(spool, quoted);
}
