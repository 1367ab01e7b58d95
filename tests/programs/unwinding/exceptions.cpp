// Landing pads, which no branch leads to.
#include "common.h"

namespace
{
volatile int cleaned;

struct Guard {
    NOINLINE ~Guard()
    {
        cleaned = cleaned + 1;
    }
};

NOINLINE void descend(int depth)
{
    Guard guard;
    if (depth == 0)
        throw depth;
    descend(depth - 1);
}

NOINLINE int attempt(int depth)
{
    try {
        descend(depth);
    } catch (int) {
        return cleaned;
    }
    return 0;
}
} // namespace

int main()
{
    link_library();
    return attempt(opaque(2)) == 3 ? 0 : 1;
}
