#include "link/named_areas.h"

#include <cstring>

#include "engine/text.h"

namespace cobot {
namespace {

// Past the end of the file, every number reads as 0.
struct Cursor {
    std::string_view rest;
    bool cut_short = false;

    std::string_view take(std::uint64_t count) {
        cut_short |= count > rest.size();
        const std::string_view taken = cut_short ? "" : rest.substr(0, static_cast<std::size_t>(count));
        rest.remove_prefix(taken.size());
        return taken;
    }

    template <class Value>
    Value read() {
        Value value{};
        const std::string_view bytes = take(sizeof value);
        if (!cut_short) std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }

    template <class Count>
    void skip_list(std::uint64_t entry_bytes) {
        take(read<Count>() * entry_bytes);
    }
};

// The layout is that of brain/cobot/world/importers/nav_mesh.py.
void skip_to_place(Cursor& file) {
    file.take(8);                                                           // The other two corners' heights
    for (int side = 0; side < 4; ++side) file.skip_list<std::uint32_t>(4);  // Links
    file.skip_list<std::uint8_t>(17);                                       // Hiding spots
    file.skip_list<std::uint8_t>(14);                                       // Approaches
    for (auto encounters = file.read<std::uint32_t>(); encounters > 0 && !file.cut_short; --encounters) {
        file.take(10);
        file.skip_list<std::uint8_t>(5);
    }
}

}  // namespace

std::vector<wire::NamedArea> named_areas(std::string_view nav_file) {
    constexpr std::uint32_t kMagic = 0xFEEDFACE, kVersion = 5;
    constexpr std::size_t kLongestName = 32;
    Cursor file{nav_file};
    if (file.read<std::uint32_t>() != kMagic || file.read<std::uint32_t>() != kVersion) return {};
    file.take(4);  // The size of the .bsp
    std::vector<std::string> names(file.read<std::uint16_t>());
    for (std::string& name : names) name = text::clean(file.take(file.read<std::uint16_t>()), kLongestName);

    std::vector<wire::NamedArea> areas;
    for (auto left = file.read<std::uint32_t>(); left > 0 && !file.cut_short; --left) {
        file.take(5);  // Its number and flags
        wire::NamedArea area{"", file.read<wire::Vec>(), file.read<wire::Vec>()};
        skip_to_place(file);
        const std::size_t place = file.read<std::uint16_t>();
        if (place == 0 || place > names.size() || areas.size() == wire::kMaxNamedAreas) continue;
        area.name = names[place - 1];
        if (valid(area)) areas.push_back(std::move(area));
    }
    if (file.cut_short) areas.clear();
    return areas;
}

}  // namespace cobot
