/* inspect ELF [ADDRESS...]: prints, as JSON, an image's table and what is known at each address.
 * The table is the prepared one if there is one. */
#include <stdio.h>

#include "table/sites.h"
#include "table/table.h"

static void print_address(const Image *image, const struct firmprof_table *table, uint32_t address)
{
    const struct firmprof_rule *rule =
        firmprof_table_find(table, firmprof_cpu_shift(table->cpu), address);
    printf("{\"after_call\": %d, \"wakes\": %d", site_follows_call(image, table->cpu, address, 0),
           site_wakes_from_sleep(image, table->cpu, address));
    if (rule)
        printf(", \"rule\": [%u, %u, %u]", rule->frame_words, rule->how, rule->saved_fp);
    putchar('}');
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = argc > 1 ? image_open(argv[1], &error) : NULL;
    g_autoptr(Table) built = image ? table_build(image, NULL, &error) : NULL;
    if (!built) {
        warn_user("%s", error ? error->message : "usage: inspect ELF [ADDRESS...]");
        return 2;
    }
    TableBlock block = {0};
    table_block_read(image, &block, NULL);
    g_autofree struct firmprof_table *table =
        block.prepared
            ? g_memdup2(image_bytes(image, block.address, block.used_bytes), block.used_bytes)
            : g_memdup2(built->packed, built->packed->used_bytes);

    printf("{\"cpu\": %u, \"bytes\": %u, \"regions\": %u, \"identity\": [%u, %u], \"ram\": [",
           table->cpu, table->used_bytes, table->region_count, table->identity[0],
           table->identity[1]);
    for (unsigned i = 0; i < table->ram_count; i++) {
        struct firmprof_range range = firmprof_table_ram(table)[i];
        printf("%s[%u, %u]", i ? ", " : "", range.start, range.start + range.size);
    }
    printf("], \"at\": [");
    for (int i = 2; i < argc; i++) {
        fputs(i > 2 ? ", " : "", stdout);
        print_address(image, table, (uint32_t)g_ascii_strtoull(argv[i], NULL, 0));
    }
    puts("]}");
    return 0;
}
