#include "roster/names.h"

#include <set>

#include "engine/engine.h"
#include "engine/settings.h"
#include "engine/text.h"

namespace cobot::names {
namespace {

constexpr std::size_t kLongest = 31, kLongestPrefix = 15, kMostListed = 1024;
constexpr std::string_view kBuiltIn =
    "Alder Basil Birch Bramble Cedar Clover Cypress Elm Fennel Fern Flax Ginger Hawthorn Hazel Heather Holly Indigo "
    "Ivy Juniper Larch Laurel Linden Maple Moss Myrtle Nettle Olive Pepper Poplar Reed Rowan Saffron Sage Sorrel "
    "Spruce Tansy Thistle Walnut Willow Yarrow";

}  // namespace

std::string sanitize(std::string_view raw) {
    std::string name = text::clean(text::trim(raw), kLongest, text::kSpecial);
    // The engines refuse user info that holds two dots in a row.
    for (auto dots = name.find(".."); dots != std::string::npos; dots = name.find("..")) name.erase(dots, 1);
    return std::string(text::trim(name));
}

std::string with_prefix(const std::string& name) {
    return sanitize(text::clean(sanitize(settings::name_prefix.text()), kLongestPrefix) + " " + name);
}

Pool load() {
    Pool pool;
    std::set<std::string> seen{""};
    const auto keep = [&](std::vector<std::string>& list, std::string_view raw) {
        std::string name = sanitize(raw);
        if (list.size() < kMostListed && seen.insert(text::lower(name)).second) list.push_back(std::move(name));
    };
    const std::string file = engine::read_text("addons/cobot/names.txt");
    for (const std::string_view line : text::lines(file)) {
        if (!text::is_comment(line)) keep(pool.listed, line);
    }
    for (const std::string_view name : text::words(kBuiltIn)) keep(pool.built_in, name);
    return pool;
}

}  // namespace cobot::names
