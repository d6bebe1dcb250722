// Text from players, files and the brain, made fit to pass on.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cobot::text {

// The characters that would end a quoted word, a command or an info key, or be expanded by a client.
constexpr std::string_view kSpecial = "\"\\;%#";

// Valid UTF-8 of at most `most` bytes, cut between characters, without control characters or any of `banned`.
// Each invalid byte becomes a question mark.
std::string clean(std::string_view raw, std::size_t most, std::string_view banned = "");

std::string lower(std::string_view raw);
std::string_view trim(std::string_view raw, std::string_view padding = " \t\r");
std::vector<std::string_view> words(std::string_view raw, std::string_view separators = " \t\r\n");

// The words from index `first` on, separated by spaces.
std::string joined(const std::vector<std::string>& words, std::size_t first = 0);

// Each line, trimmed and with empty ones kept, of a file that may begin with a byte-order mark.
std::vector<std::string_view> lines(std::string_view file);

// Whether a trimmed line of a file begins with //, or with # or ; as comments do in other bots' files.
bool is_comment(std::string_view line);

std::optional<double> number(std::string_view raw);

// The index of `word` among the space-separated `choices`. It may be in any letter case, or be the index itself.
std::optional<int> choice(std::string_view word, std::string_view choices);

inline bool starts_with(std::string_view whole, std::string_view start) {
    return whole.substr(0, start.size()) == start;
}

// A whole number from 0 to 100, followed by a percent sign.
std::optional<int> percentage(std::string_view raw);

// "40%-70%" and "40-70%" both give 40% and 70%. Text without a dash is both of its own ends.
std::pair<std::string, std::string> range_ends(std::string_view raw);

// A line of chat in the form in which it is compared: its words in lower case, Latin or Cyrillic, with no punctuation.
std::string folded(std::string_view line);

// With a space after each % or # that a client could take for the start of a format or of a translation key.
std::string literal(std::string_view line);

}  // namespace cobot::text
