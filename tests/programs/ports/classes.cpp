// Freestanding C++: constructors, virtual calls, templates, new and delete.
#include <firmprof.h>
#include <stdio.h>

struct Shape {
    virtual ~Shape() = default;
    virtual unsigned area() const = 0;
};

template <unsigned Side> struct Square : Shape {
    unsigned area() const override
    {
        return Side * Side;
    }
};

static struct Announcer {
    Announcer()
    {
        firmprof_start(4000);
    }
    ~Announcer()
    {
        printf("%u\n", total);
    }
    unsigned total = 0;
} announcer;

int main()
{
    for (unsigned i = 0; i < 20000; i++) {
        Shape *volatile shape = i % 2 ? static_cast<Shape *>(new Square<2>) : new Square<3>;
        announcer.total += shape->area();
        delete shape;
    }
}
