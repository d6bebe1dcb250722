#include "link/tick_sender.h"

#include "engine/game.h"
#include "link/named_areas.h"

namespace cobot {
namespace {

using game::state;

std::vector<wire::Player> scoreboard() {
    std::vector<wire::Player> lines;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        const game::Player& it = game::player(slot);
        if (it.in_game) lines.push_back({slot, it.userid, it.name, it.identity, it.kind, it.team, it.languages});
    }
    return lines;
}

bool has_human(const std::vector<wire::Player>& players) {
    return std::any_of(players.begin(), players.end(),
                       [](const wire::Player& it) { return it.kind == wire::PlayerKind::human; });
}

wire::Bits alive_bits() {
    wire::Bits bits = 0;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) bits |= (game::alive(slot) ? 1U : 0U) << (slot - 1);
    return bits;
}

std::vector<wire::Event>& queued_events(wire::Team team) { return state.team_events[static_cast<std::size_t>(team)]; }

// Moves all of `from` to the end of `to`. Past the limit, the oldest events are dropped.
void move_events(std::vector<wire::Event>& from, std::vector<wire::Event>& to) {
    to.insert(to.end(), from.begin(), from.end());
    from.clear();
    if (to.size() > wire::kMaxEvents) to.erase(to.begin(), to.end() - wire::kMaxEvents);
}

}  // namespace

void TickSender::begin_map(std::string_view map) {
    areas_ = named_areas(engine::read_file("maps/" + std::string(map) + ".nav"));
}

void TickSender::requeue_team_events() {
    for (wire::TeamView& view : tick_.views) move_events(view.events, queued_events(view.team));
}

void TickSender::send(Bodies& bodies, const PlaySettings& play_settings) {
    if (!link_.wants_tick()) return;
    const double now = engine::now;
    if (link_.take_welcome()) {
        state.scoreboard_changed = areas_due_ = true;
        bodies.fill(tick_, now);  // What was sensed while the brain was away is stale.
        requeue_team_events();
    }
    if (play_settings.truth) {
        bodies.fill(truth_);
        truth_.time = static_cast<float>(now);
        link_.send(truth_);
    }
    tick_.time = static_cast<float>(now);
    tick_.game = game::describe();
    tick_.game.allowed = state.mode.gun_game ? ~0U : play_settings.allowed;
    tick_.alive = alive_bits();
    tick_.players.reset();
    if (std::exchange(state.scoreboard_changed, false)) tick_.players = scoreboard();
    if (tick_.players && has_human(*tick_.players) && std::exchange(areas_due_, false)) tick_.areas = areas_;
    bodies.fill(tick_, now);
    for (wire::TeamView& view : tick_.views) move_events(queued_events(view.team), view.events);
    for (std::vector<wire::Event>& unheard : state.team_events) unheard.clear();
    move_events(state.events, tick_.events);

    if (!link_.send(tick_)) {
        move_events(tick_.events, state.events);
        requeue_team_events();
    }
    tick_.events.clear();
    tick_.areas.clear();
}

}  // namespace cobot
