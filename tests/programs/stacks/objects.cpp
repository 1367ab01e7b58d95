// The C++ part of rich.c: virtual calls, thunks, templates, lambdas, and exceptions where the
// toolchain has a C++ library.
#include <stdint.h>

#define FRAME __attribute__((noinline))

namespace
{
struct Source {
    virtual uint32_t read(uint32_t seed)
    {
        return seed;
    }
};

struct Sink {
    virtual void write(uint32_t value)
    {
        total = value;
    }
    volatile uint32_t total = 0;
};

struct Filter : Source, Sink {
    FRAME uint32_t read(uint32_t seed) override
    {
        return seed * 7 + total;
    }
    FRAME void write(uint32_t value) override
    {
        total = read(value) >> 1;
    }
};

struct Guard {
    Sink &sink;
    FRAME ~Guard()
    {
        sink.write(3);
    }
};

template <unsigned count, typename Action> FRAME void repeat(Action action)
{
    for (unsigned i = 0; i < count; i++)
        action(i);
}

FRAME void feed(Sink *volatile sink, uint32_t seed)
{
    Guard guard{*sink};
    repeat<6>([&](unsigned i) { sink->write(seed + i); });
#ifdef __cpp_exceptions
    if (seed % 8 == 0)
        throw seed;
#endif
}
} // namespace

extern "C" uint32_t use_objects(uint32_t seed)
{
    Filter filter;
#ifdef __cpp_exceptions
    try {
        feed(&filter, seed);
    } catch (uint32_t thrown) {
        filter.write(thrown);
    }
#else
    feed(&filter, seed);
#endif
    return filter.total;
}
