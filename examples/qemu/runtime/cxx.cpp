/* What freestanding C++ needs, on the boards for which Debian has no libstdc++. */
#include <stdlib.h>

#define HOOK __attribute__((used, weak))

HOOK void *operator new(size_t size)
{
    void *memory = malloc(size ? size : 1);
    if (!memory)
        abort();
    return memory;
}

/* clang-format off */
HOOK void *operator new[](size_t size) { return operator new(size); }
HOOK void operator delete(void *memory) noexcept { free(memory); }
HOOK void operator delete[](void *memory) noexcept { free(memory); }
HOOK void operator delete(void *memory, size_t) noexcept { free(memory); }
HOOK void operator delete[](void *memory, size_t) noexcept { free(memory); }
extern "C" HOOK void __cxa_pure_virtual() { abort(); }
