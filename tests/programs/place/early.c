/* An entry point that copies with memcpy, as many C libraries' start-up code does. */
#include <string.h>

void early_reset(char *to, const char *from, size_t size);

__attribute__((noinline)) static void copy_sections(char *to, const char *from, size_t size)
{
    memcpy(to, from, size);
}

void early_reset(char *to, const char *from, size_t size)
{
    copy_sections(to, from, size);
}
