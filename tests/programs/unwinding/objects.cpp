// Virtual calls, thunks, lambdas, containers and static constructors.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common.h"

namespace
{
struct Named {
    virtual ~Named() = default;
    virtual std::string name() const = 0;
};

struct Sized {
    virtual ~Sized() = default;
    virtual int size() const = 0;
};

struct Part : Named, Sized {
    explicit Part(int length) : count(length)
    {
    }
    NOINLINE std::string name() const override
    {
        return std::string(static_cast<size_t>(count), 'x') + std::to_string(count);
    }
    NOINLINE int size() const override
    {
        return static_cast<int>(name().size());
    }
    int count;
};

std::map<std::string, int> totals{{"start", 1}};
} // namespace

int main()
{
    link_library();
    std::vector<std::unique_ptr<Sized>> parts;
    for (int i = 0; i < opaque(20); i++)
        // NOLINTNEXTLINE(performance-inefficient-vector-operation): growing is the point
        parts.push_back(std::make_unique<Part>(i * 7 % 23));
    std::sort(parts.begin(), parts.end(), [](auto &a, auto &b) { return a->size() < b->size(); });
    std::function<void(Sized &)> count = [](Sized &part) {
        totals[dynamic_cast<Named &>(part).name()] += part.size();
    };
    for (auto &part : parts)
        count(*part);
    return totals.size() == 21 ? 0 : 1;
}
