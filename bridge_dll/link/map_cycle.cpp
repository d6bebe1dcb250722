#include "link/map_cycle.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "engine/engine.h"
#include "engine/text.h"

namespace cobot {
namespace {

constexpr std::size_t kChunkBytes = 65536, kLongestName = 64;

// Not through the engine, which can only read a file whole.
std::ifstream open_map(const std::string& name) {
    std::array<char, 1024> folder{};
    engine::api.pfnGetGameDir(folder.data());
    return std::ifstream(folder.data() + ("/maps/" + name + ".bsp"), std::ios::binary | std::ios::ate);
}

std::vector<std::string> names_in_cycle() {
    const cvar_t* named = engine::api.pfnCVarGetPointer("mapcyclefile");
    const std::string file = engine::read_text(named != nullptr ? named->string : "mapcycle.txt");
    std::vector<std::string> names;
    for (const std::string_view line : text::lines(file)) {
        const auto words = text::words(line, " \t\"");  // A map's name may be followed by rules for it.
        if (!words.empty() && text::clean(words[0], kLongestName, "/\\:") == words[0]) names.emplace_back(words[0]);
    }
    return names;
}

}  // namespace

std::vector<wire::CycleMap> read_map_cycle(const std::string& running) {
    std::vector<std::string> names = names_in_cycle();
    const auto is_running = [&](const std::string& name) { return text::lower(name) == text::lower(running); };
    std::rotate(names.begin(), std::find_if(names.begin(), names.end(), is_running), names.end());
    names.erase(std::remove_if(names.begin(), names.end(), is_running), names.end());
    names.resize(std::min<std::size_t>(names.size(), wire::kMaxCycleMaps));
    std::vector<wire::CycleMap> maps;
    for (std::string& name : names) {
        const std::streamoff size = open_map(name).tellg();
        if (size > 0 && size <= wire::kMaxMapBytes) maps.push_back({std::move(name), static_cast<int>(size)});
    }
    return maps;
}

std::string cycle_map_chunk(const wire::CycleMap& map, int offset) {
    std::string chunk(kChunkBytes, '\0');
    std::ifstream file = open_map(map.name);
    file.seekg(offset).read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
    chunk.resize(static_cast<std::size_t>(file.gcount()));
    return chunk;
}

}  // namespace cobot
