/* A linker map, of GNU ld or of lld. */
#include "image/objects.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Lines) lines = lines_decode(data, size);
    Map *map = map_parse(lines);
    if (!map)
        return 0;
    for (guint i = 0; i < map->placements->len; i++) {
        const Placement *placement = &g_array_index(map->placements, Placement, i);
        if (placement->address + placement->size > placement->address)
            g_assert_nonnull(map_placement_at(map, placement->address, placement->output_section));
    }
    objects_free(objects_new(map));
    map_free(map);
    return 0;
}
