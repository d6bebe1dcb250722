#include "engine/text.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace cobot::text {
namespace {

// The length of the character that `raw` starts with, or 0 if it is not well formed (Unicode, table 3-7).
std::size_t character_length(std::string_view raw) {
    const auto lead = static_cast<unsigned char>(raw[0]);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (raw.size() < length) return 0;
    int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (const char next : raw.substr(1, length - 1)) {
        const auto value = static_cast<unsigned char>(next);
        if (value < least || value > most) return 0;
        least = 0x80;
        most = 0xBF;
    }
    return length;
}

}  // namespace

std::string clean(std::string_view raw, std::size_t most, std::string_view banned) {
    std::string result;
    while (!raw.empty()) {
        const std::size_t length = character_length(raw);
        const std::string_view character = length == 0 ? "?" : raw.substr(0, length);
        raw.remove_prefix(character.size());
        const auto lead = static_cast<unsigned char>(character[0]);
        if (lead < ' ' || lead == 0x7F || banned.find(character[0]) != std::string_view::npos) continue;
        if (result.size() + character.size() > most) break;
        result += character;
    }
    return result;
}

std::string lower(std::string_view raw) {
    std::string result(raw);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string_view trim(std::string_view raw, std::string_view padding) {
    raw.remove_prefix(std::min(raw.find_first_not_of(padding), raw.size()));
    return raw.substr(0, raw.find_last_not_of(padding) + 1);
}

std::vector<std::string_view> words(std::string_view raw, std::string_view separators) {
    std::vector<std::string_view> result;
    for (raw = trim(raw, separators); !raw.empty(); raw = trim(raw.substr(result.back().size()), separators)) {
        result.push_back(raw.substr(0, raw.find_first_of(separators)));
    }
    return result;
}

std::string joined(const std::vector<std::string>& words, std::size_t first) {
    std::string result;
    for (std::size_t i = first; i < words.size(); ++i) result += (i > first ? " " : "") + words[i];
    return result;
}

std::vector<std::string_view> lines(std::string_view file) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (starts_with(file, kByteOrderMark)) file.remove_prefix(kByteOrderMark.size());
    std::vector<std::string_view> result;
    while (!file.empty()) {
        const std::string_view line = file.substr(0, file.find('\n'));
        result.push_back(trim(line));
        file.remove_prefix(std::min(line.size() + 1, file.size()));
    }
    return result;
}

bool is_comment(std::string_view line) {
    return starts_with(line, "//") || starts_with(line, "#") || starts_with(line, ";");
}

std::optional<double> number(std::string_view raw) {
    const std::string digits(trim(raw));
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (digits.empty() || *end != '\0' || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<int> percentage(std::string_view raw) {
    raw = trim(raw);
    if (raw.empty() || raw.back() != '%') return std::nullopt;
    const std::string_view digits = trim(raw.substr(0, raw.size() - 1));
    const auto value = digits.find_first_not_of("0123456789") == std::string_view::npos ? number(digits) : std::nullopt;
    return value && *value <= 100 ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

std::pair<std::string, std::string> range_ends(std::string_view raw) {
    const std::size_t dash = raw.find('-');
    if (dash == std::string_view::npos) return {std::string(raw), std::string(raw)};
    const std::string low(trim(raw.substr(0, dash))), high(trim(raw.substr(dash + 1)));
    return {percentage(high) && percentage(low + "%") ? low + "%" : low, high};
}

std::string folded(std::string_view line) {
    std::string letters = lower(line);
    for (std::size_t i = 0; i + 1 < letters.size(); ++i) {
        if (character_length(std::string_view(letters).substr(i)) != 2) continue;
        const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(letters[at]); };
        unsigned code = (byte(i) & 0x1FU) << 6U | (byte(i + 1) & 0x3FU);
        if ((code >= U'\u00C0' && code <= U'\u00DE') || (code >= U'\u0410' && code <= U'\u042F')) code += 0x20;
        if (code >= U'\u0400' && code <= U'\u040F') code += 0x50;
        const bool inverted_mark = code == U'\u00A1' || code == U'\u00BF';
        letters[i] = inverted_mark ? ' ' : static_cast<char>(0xC0U | code >> 6U);
        letters[i + 1] = inverted_mark ? ' ' : static_cast<char>(0x80U | (code & 0x3FU));
    }
    const std::vector<std::string_view> parts = words(letters, " \t\".,:!?");
    return joined({parts.begin(), parts.end()});
}

std::string literal(std::string_view line) {
    std::string result;
    char before = ' ';
    for (const char next : lower(line)) {
        const bool letter = next >= 'a' && next <= 'z', digit = next >= '0' && next <= '9';
        if ((before == '%' && (letter || digit)) || (before == '#' && letter)) result += ' ';
        result += before = line.front();
        line.remove_prefix(1);
    }
    return result;
}

std::optional<int> choice(std::string_view word, std::string_view choices) {
    const std::string wanted = lower(trim(word));
    int place = 0;
    for (const std::string_view name : words(choices)) {
        if (wanted == name || number(wanted) == place) return place;
        ++place;
    }
    return std::nullopt;
}

}  // namespace cobot::text
