/* C++ names: a namespace, a template, operators, a lambda and a static function. */
volatile int sink;

namespace shapes
{
template <typename T, int N> struct Row {
    T cells[N];

    __attribute__((noinline)) bool operator<(const Row &other) const
    {
        return cells[0] < other.cells[N - 1];
    }

    __attribute__((always_inline)) void operator()(T value)
    {
        cells[sink % N] = value;
    }
};

__attribute__((noinline)) static void hidden(int value)
{
    sink = value;
}
} // namespace shapes

shapes::Row<int, 4> left, right;

extern "C" void start()
{
    auto twice = [](int value) __attribute__((noinline))
    {
        left(value);
        right(value);
    };
    while (left < right)
        twice(sink);
    shapes::hidden(sink);
}
