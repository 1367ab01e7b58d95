// Functions that GCC inlines everywhere, and describes with no linkage name.
#include <firmprof_instrument.h>

#include "cortex_m.h"

namespace
{
struct Motor {
    static void step()
    {
        work(100);
    }
};

struct Pump {
    static void step();
};

void Pump::step()
{
    work(200);
}
} // namespace

namespace app
{
static void tick(int)
{
    work(150);
}

static void tick(float)
{
    work(250);
}
} // namespace app

int main()
{
    firmprof_start(5000);
    for (int round = 0; round < 300; round++) {
        Motor::step();
        Pump::step();
        app::tick(1);
        app::tick(1.0F);
        [] { work(300); }();
    }
    return firmprof_stop();
}
