#include "image/map.h"

#include "base/text.h"
#include "image/spans.h"

typedef struct {
    Map *map;
    const char *output; /* the current output section; the discarded sections come before any */
} Parser;

static const char *keep(Map *map, const char *text)
{
    return g_string_chunk_insert_const(map->strings, text);
}

static void add_output(Parser *parser, const char *name, uint64_t address, uint64_t size)
{
    parser->output = keep(parser->map, name);
    Placement output = {.output_section = parser->output, .address = address, .size = size};
    g_array_append_val(parser->map->outputs, output);
}

/* `file` is "main.o" or "libc.a(memcpy.o)". */
static void add_input(Parser *parser, const char *section, char *file, uint64_t address,
                      uint64_t size)
{
    Map *map = parser->map;
    if (!parser->output || !size || g_str_has_prefix(section, ".debug"))
        return;
    Placement placement = {keep(map, section), parser->output, NULL, NULL, address, size};
    char *member = strrchr(file, '(');
    if (member && g_str_has_suffix(file, ")")) {
        *member++ = '\0';
        member[strlen(member) - 1] = '\0';
        placement.library = keep(map, file);
    }
    placement.object = keep(map, placement.library ? member : file);
    spans_add(map->spans, address, address + size, map->placements->len);
    g_array_append_val(map->placements, placement);
}

static bool read_number(char **at, uint64_t *value)
{
    const char *end = *at;
    bool found = text_hex(&end, value);
    *at += end - *at;
    return found;
}

static bool read_gnu_number(char **at, uint64_t *value)
{
    *at += strspn(*at, " \t");
    return g_str_has_prefix(*at, "0x") && read_number(at, value);
}

/* An output section is named in column 0 and an input section in column 1, then come its address,
 * size and file. After a long name these are on the next line. */
static void parse_gnu(Parser *parser, Lines *lines)
{
    const char *name = NULL;
    bool is_input = false;
    for (size_t i = 0; i < lines->count; i++) {
        char *line = lines->at[i];
        if (!*line)
            continue;
        size_t indent = strspn(line, " \t");
        if (indent < 2) {
            name = line + indent;
            is_input = indent;
            line += indent + strcspn(name, " \t");
            if (!*line)
                continue;
            *line++ = '\0';
        }
        uint64_t address, size;
        if (name && read_gnu_number(&line, &address) && read_gnu_number(&line, &size)) {
            line += strspn(line, " \t");
            if (!is_input)
                add_output(parser, name, address, size);
            else if (*line && *name != '*')
                add_input(parser, name, line, address, size);
        }
        name = NULL;
    }
}

/* Address, load address, size and alignment; then an output section, or, indented further,
 * FILE:(SECTION). */
static void parse_lld(Parser *parser, Lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        char *line = lines->at[i];
        uint64_t address, size, ignored;
        if (!read_number(&line, &address) || !read_number(&line, &ignored) ||
            !read_number(&line, &size) || !read_number(&line, &ignored))
            continue;
        size_t indent = strspn(line, " ");
        line += indent;
        char *section = g_strrstr(line, ":(");
        if (indent == 1 && !strchr(line, ' ')) {
            add_output(parser, line, address, size);
        } else if (section && g_str_has_suffix(section, ")")) {
            section[strlen(section) - 1] = '\0';
            *section = '\0';
            add_input(parser, section + 2, line, address, size);
        }
    }
}

static bool is_lld(const Lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (strstr(lines->at[i], " Size Align Out "))
            return true;
    return false;
}

Map *map_parse(Lines *lines)
{
    Map *map = g_new(Map, 1);
    map->placements = g_array_new(FALSE, FALSE, sizeof(Placement));
    map->outputs = g_array_new(FALSE, FALSE, sizeof(Placement));
    map->spans = spans_new();
    map->strings = g_string_chunk_new(1 << 16);
    if (is_lld(lines))
        parse_lld(&(Parser){map, NULL}, lines);
    else
        parse_gnu(&(Parser){map, NULL}, lines);
    spans_index(map->spans);
    if (!map->placements->len)
        g_clear_pointer(&map, map_free);
    return map;
}

void map_free(Map *map)
{
    g_array_unref(map->placements);
    g_array_unref(map->outputs);
    g_array_unref(map->spans);
    g_string_chunk_free(map->strings);
    g_free(map);
}

static bool lists_section(const Map *map, const Section *section)
{
    for (guint i = 0; i < map->outputs->len; i++) {
        const Placement *output = &g_array_index(map->outputs, Placement, i);
        if (output->address == section->address && output->size == section->size &&
            g_str_equal(output->output_section, section->name))
            return true;
    }
    return false;
}

bool map_describes(const Map *map, const Image *image)
{
    bool has_code = false;
    for (size_t i = 0; i < image->section_count; i++) {
        if (image->sections[i].executable && !lists_section(map, &image->sections[i]))
            return false;
        has_code |= image->sections[i].executable;
    }
    return has_code;
}

const Placement *map_placement_at(const Map *map, uint64_t address, const char *output_section)
{
    for (const Span *span = spans_find(map->spans, address); span;
         span = spans_find_next(span, address)) {
        const Placement *placement = &g_array_index(map->placements, Placement, span->value);
        if (!output_section || g_str_equal(output_section, placement->output_section))
            return placement;
    }
    return NULL;
}
