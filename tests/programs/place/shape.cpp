// A constructor has two names, and its section is called after only one.
#include <stdint.h>

struct Shape {
    __attribute__((noinline)) explicit Shape(uint32_t seed);
    uint32_t area;
};

Shape::Shape(uint32_t seed) : area(seed)
{
    for (uint32_t i = 0; i < 150; i++)
        area = area * 0x2545F491 + i;
}

extern "C" uint32_t shape_work(uint32_t value)
{
    return Shape(value).area;
}
