#include "roster/levels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "combat/aim/skill.h"
#include "engine/game.h"
#include "engine/settings.h"
#include "engine/text.h"

namespace cobot::levels {
namespace {

// Finds the level at which the humans win half of their fights, by stochastic approximation (Robbins and Monro, 1951):
// each fight that they win raises it by a step, and each that they lose lowers it. Steps shrink from 16 points to 4.
class Staircase {
public:
    int level() const { return static_cast<int>(std::lround(level_)); }

    void step(int direction) {
        constexpr double kFirstStep = 16, kLeastStep = 4;
        const double size = std::max(kLeastStep, kFirstStep * kSlowness / (kSlowness + fights_++));
        level_ = std::clamp<double>(level_ + direction * size, 0, kBestHuman);
    }

    // A new map may bring other players, so the steps grow again.
    void loosen() { fights_ = std::min(fights_, kSlowness); }

private:
    static constexpr int kSlowness = 4;  // Fights after which the step has halved
    double level_ = 50;
    int fights_ = 0;
};

Staircase staircase;

// The named levels lie at 10, 30, 50, 70 and 90 on the scale, and the name after those is kInhuman.
int at_place(int place) { return std::min(10 + 20 * place, kInhuman); }

struct Range {
    int low, high;

    // A name keeps its place in the range, so a player gets to know who is good.
    int for_bot(std::string_view bot_name) const {
        std::uint32_t hash = 2166136261U;  // FNV-1a
        for (const char letter : bot_name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
        return low + static_cast<int>(hash % static_cast<std::uint32_t>(high - low + 1));
    }
};

// Nothing for `auto`. It is parsed again only when the setting has changed.
std::optional<Range> chosen_range() {
    static std::string parsed;
    static std::optional<Range> range;
    if (parsed == settings::difficulty.text()) return range;
    parsed = settings::difficulty.text();
    const auto [first, second] = text::range_ends(parsed);
    const std::optional<int> one = parse(first), other = parse(second);
    range = one && other ? std::optional<Range>({std::min(*one, *other), std::max(*one, *other)}) : std::nullopt;
    return range;
}

bool any_human_plays() {
    return std::any_of(game::state.players.begin(), game::state.players.end(), [](const game::Player& it) {
        return it.kind == wire::PlayerKind::human && it.team != wire::Team::none;
    });
}

// Other plugins' bots stand in for the humans while none is playing.
void follow_fights() {
    const game::Fights humans = std::exchange(game::state.humans_fights, {});
    const game::Fights other_bots = std::exchange(game::state.other_bots_fights, {});
    if (chosen_range()) return;
    for (auto [won, lost] = any_human_plays() ? humans : other_bots; won > 0 || lost > 0; --won, --lost) {
        if (won > 0) staircase.step(1);
        if (lost > 0) staircase.step(-1);
    }
}

}  // namespace

std::optional<int> parse(std::string_view word) {
    const std::optional<int> place = text::choice(word, settings::difficulty.choices());
    return place ? at_place(*place) : text::percentage(word);
}

std::string name(int level) {
    int place = 0;
    for (const std::string_view word : text::words(settings::difficulty.choices())) {
        if (at_place(place++) == level) return std::string(word);
    }
    return std::to_string(level) + "%";
}

int of(int slot) {
    const std::optional<Range> range = chosen_range();
    return range ? range->for_bot(game::player(slot).identity) : staircase.level();
}

std::string difficulty() {
    const std::optional<Range> range = chosen_range();
    if (!range) return "auto (now " + std::to_string(staircase.level()) + "%)";
    if (range->low == range->high) return name(range->low);
    return std::to_string(range->low) + "%-" + std::to_string(std::min(range->high, kBestHuman)) + "%";
}

void begin_map() { staircase.loosen(); }

bool assign(std::array<int, engine::kMaxSlots + 1>& by_slot) {
    follow_fights();
    bool changed = false;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        const int level = of(slot);
        changed |= std::exchange(by_slot[static_cast<std::size_t>(slot)], level) != level;
    }
    return changed;
}

}  // namespace cobot::levels
