/* Stands in for libFuzzer's main: gives an entry each file named. */
#include "support.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *text = NULL;
        size_t size;
        g_printerr("%s\n", argv[i]);
        g_assert_true(g_file_get_contents(argv[i], &text, &size, NULL));
        /* With no zero after it, so that ASan sees a read past the end. */
        g_autofree uint8_t *bytes = g_memdup2(text, size);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return 0;
}
