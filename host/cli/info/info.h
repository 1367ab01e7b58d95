/* The two halves of `firmprof info`. */
#pragma once

#include <inttypes.h>
#include <jansson.h>

#include "cli/view_options.h"

typedef struct {
    const char *path;
    GMappedFile *file;
    const ViewOptions *shared;
    bool json;
} InfoRequest;

bool info_capture(const InfoRequest *request, FILE *out, GError **error);
bool info_image(const InfoRequest *request, FILE *out, GError **error);

static inline void put_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

static inline void put_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, text ? json_string(text) : json_null());
}

static inline void put_identity(json_t *object, uint64_t identity)
{
    g_autofree char *text = identity ? g_strdup_printf("%016" PRIx64, identity) : NULL;
    put_text(object, "identity", text);
}

static inline void print_json(const json_t *object, FILE *out)
{
    json_dumpf(object, out, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    fputc('\n', out);
}
