#include "engine/engine.h"

#include "engine/text.h"

namespace cobot::engine {

void log(std::string_view line) {
    constexpr std::size_t kLongestLine = 500;
    api.pfnServerPrint(("[CO-Bot] " + text::clean(line, kLongestLine) + "\n").c_str());
}

void client_command(edict_t* player, std::initializer_list<std::string_view> words) {
    fake_command.words.assign(words.begin(), words.end());
    fake_command.rest = text::joined(fake_command.words, 1);
    // Not through Metamod: other plugins would read the engine's last real command in place of ours.
    game_api.pfnClientCommand(player);
    fake_command.words.clear();
}

std::string_view user_info(int slot, std::string key) {
    const char* value = api.pfnInfoKeyValue(api.pfnGetInfoKeyBuffer(edict(slot)), key.data());
    return value != nullptr ? value : "";
}

void set_user_info(int slot, std::string key, std::string value) {
    api.pfnSetClientKeyValue(slot, api.pfnGetInfoKeyBuffer(edict(slot)), key.data(), value.data());
}

void print_on_screen(int slot, const std::string& line) {
    api.pfnClientPrintf(edict(slot), print_center, (line + "\n").c_str());
}

void server_command(std::string line) {
    line += '\n';
    api.pfnServerCommand(line.data());
}

std::string read_file(std::string path) {
    int length = 0;
    unsigned char* bytes = api.pfnLoadFileForMe(path.data(), &length);
    if (bytes == nullptr) return {};
    std::string file(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(length));
    api.pfnFreeFile(bytes);
    return file;
}

std::string read_text(const std::string& path) {
    std::string file = read_file(path);
    file.erase(file.find_last_not_of('\0') + 1);  // Some copies of mapcycle.txt end in a zero byte.
    if (file.find('\0') == std::string::npos) return file;
    log(path + " is not UTF-8 text and was not read; save it as UTF-8");
    return {};
}

}  // namespace cobot::engine
