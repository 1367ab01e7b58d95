#define _GNU_SOURCE /* memmem */
#include "image/attributes.h"

#include "base/cursor.h"
#include "image/handles.h"

static void skip_string(Cursor *cursor)
{
    while (cursor_byte(cursor))
        continue;
}

enum {
    TAG_CPU_RAW_NAME = 4,
    TAG_CPU_NAME = 5,
    TAG_CPU_ARCH = 6,
    TAG_CPU_ARCH_PROFILE = 7,
    TAG_COMPATIBILITY = 32
};

static uint64_t arm_attribute(const Image *image, uint64_t wanted)
{
    size_t size;
    const uint8_t *bytes = image_section_data(image, ".ARM.attributes", &size);
    Cursor cursor = cursor_over(bytes, size);
    cursor_take(&cursor, 5); /* the format and a length */
    skip_string(&cursor);    /* "aeabi" */
    cursor_take(&cursor, 5); /* Tag_File and a length */
    while (cursor_left(&cursor)) {
        uint64_t tag = cursor_varint(&cursor);
        if (tag == wanted)
            return cursor_varint(&cursor);
        if (tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME || (tag > TAG_COMPATIBILITY && tag % 2))
            skip_string(&cursor);
        else
            cursor_varint(&cursor);
    }
    return 0;
}

char attributes_arm_profile(const Image *image)
{
    return (char)arm_attribute(image, TAG_CPU_ARCH_PROFILE);
}

bool attributes_arm_has_thumb2(const Image *image)
{
    enum {
        V7 = 10,
        V6_M = 11,
        V6S_M = 12,
        V8_M_BASELINE = 16
    };
    uint64_t version = arm_attribute(image, TAG_CPU_ARCH);
    return version >= V7 && version != V6_M && version != V6S_M && version != V8_M_BASELINE;
}

bool attributes_riscv_zcmp(const Image *image)
{
    size_t size;
    const uint8_t *bytes = image_section_data(image, ".riscv.attributes", &size);
    return bytes && memmem(bytes, size, "_zcm", 4);
}

GArray *attributes_xtensa_data(const Image *image)
{
    enum {
        LITERAL = 1,
        INSTRUCTION = 2,
        DATA = 4,
        UNREACHABLE = 8
    };
    size_t size;
    const uint8_t *bytes = image_section_data(image, ".xt.prop", &size);
    GArray *extents = g_array_new(false, false, sizeof(Extent));
    for (Cursor cursor = cursor_over(bytes, size); cursor_left(&cursor);) {
        Extent extent = {.address = cursor_integer(&cursor, 4, false)};
        extent.size = cursor_integer(&cursor, 4, false);
        uint64_t flags = cursor_integer(&cursor, 4, false);
        if (extent.address && flags & (LITERAL | DATA | UNREACHABLE) && !(flags & INSTRUCTION))
            g_array_append_val(extents, extent);
    }
    return extents;
}
