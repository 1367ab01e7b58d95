// A device's settings service on nlohmann-json: text and CBOR round trips, patches, bad requests.
// Its headers need -idirafter /usr/include.
#include <nlohmann/json.hpp>
#include <string>

#include "../workload.h"

#ifndef WORKLOAD_ROUNDS
#define WORKLOAD_ROUNDS 40
#endif

namespace
{
using nlohmann::json;

json make_settings(unsigned revision)
{
    json channels = json::array();
    for (unsigned i = 0; i < 24; i++)
        channels.push_back({{"name", "channel \"" + std::to_string(i) + "\""},
                            {"gain", 0.37 * (i + revision % 3)},
                            {"enabled", (i + revision) % 4 != 0},
                            {"limits", {-40, 85 + i}}});
    return {{"revision", revision}, {"site", "Zürich"}, {"channels", channels}};
}

bool is_refused(const std::string &request)
{
    try {
        return json::parse(request).is_discarded();
    } catch (const json::parse_error &error) {
        return error.byte == request.size() + 1;
    }
}

bool settings_round(unsigned number)
{
    const json settings = make_settings(number);
    const json next = make_settings(number + 1);
    const std::string text = settings.dump(2);
    return json::parse(text) == settings && json::from_cbor(json::to_cbor(settings)) == settings &&
           settings.patch(json::diff(settings, next)) == next && is_refused(text.substr(0, 200));
}
} // namespace

int main()
{
    return workload_profile(settings_round, WORKLOAD_ROUNDS);
}
