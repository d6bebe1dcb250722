#include "roster/roster.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/settings.h"
#include "engine/text.h"

namespace cobot {
namespace {

using wire::Team;

enum QuotaMode { kNormal, kFill, kMatch };

constexpr double kFirstJoin = 0.15;    // Seconds for the game to offer the team menu
constexpr double kJoinRetry = 0.5;     // Seconds
constexpr int kAttemptsAtOneSide = 4;  // After which a bot with no wish of its own takes either
constexpr int kMostAttempts = 8;

template <class Test>
int count_players(Test test) {
    int count = 0;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) count += test(slot, game::player(slot)) ? 1 : 0;
    return count;
}

bool playing_human(int /*slot*/, const game::Player& it) {
    return it.kind == wire::PlayerKind::human && it.team != Team::none;
}

bool present_human(int slot, const game::Player& it) {
    return it.in_game && it.kind == wire::PlayerKind::human && (engine::edict(slot)->v.flags & flag::kProxy) == 0;
}

// The part of the quota that is not ours to fill.
int filled_by_others() {
    if (settings::quota_mode.whole() != kFill) return 0;
    return count_players([](int, const game::Player& it) { return !it.ours() && it.team != Team::none; });
}

Team wished_team(const Member& member) {
    return member.team != Team::none ? member.team : static_cast<Team>(settings::join_team.whole());
}

std::string why_no_side(game::JoinRefusal refusal) {
    switch (refusal) {
        case game::JoinRefusal::no_spawn_point: return "the map has no spawn point left for it";
        case game::JoinRefusal::uneven_teams: return "mp_limitteams forbids it";
        default: return "the game or a plugin refused";
    }
}

}  // namespace

void Roster::begin_map(std::uint32_t seed) {
    random_.seed(seed);
    names_ = names::load();
    map_began_ = humans_last_alive_ = engine::now;
    backoff_ = {};
}

void Roster::end_map() {
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) on_disconnect(slot);
    std::sort(dropped_.begin(), dropped_.end(), [](const Seat& a, const Seat& b) { return a.order > b.order; });
    for (Seat& seat : dropped_) waiting_.push_front(std::move(seat.member));
    waiting_.resize(std::min<std::size_t>(waiting_.size(), engine::kMaxSlots));
    dropped_.clear();
    unburied_ = 0;
    asked_ = false;
}

void Roster::on_disconnect(int slot) {
    std::optional<Seat>& seat = seat_at(slot);
    if (present_human(slot, game::player(slot))) backoff_.retry_now();  // He may have made room on a full side.
    if (!seat) return;
    if (!seat->leaving) dropped_.push_back(std::move(*seat));
    seat.reset();
    unburied_ |= std::uint64_t{1} << slot;
}

void Roster::bury(Bodies& bodies) {
    if (unburied_ == 0) return;
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) {
        if (((unburied_ >> slot) & 1U) != 0) bodies.remove(slot);
    }
    unburied_ = 0;
    for (const Seat& seat : dropped_) {
        backoff_.fail(seat.join_began, "a bot was kicked by an admin, the game or another plugin");
    }
    dropped_.clear();
}

const Member* Roster::at(int slot) const {
    const std::optional<Seat>& seat = seat_at(slot);
    return seat && !seat->leaving ? &seat->member : nullptr;
}

int Roster::count() const {
    return count_players([&](int slot, const game::Player&) { return at(slot) != nullptr; });
}

bool Roster::empty() const {
    return std::none_of(seats_.begin(), seats_.end(), [](const auto& it) { return it.has_value(); });
}

bool Roster::anyone_leaving() const {
    return std::any_of(seats_.begin(), seats_.end(), [](const auto& it) { return it && it->leaving; });
}

int Roster::counted() const { return count() + filled_by_others(); }

int Roster::side_size(Team team) const {
    return count_players([&](int slot, const game::Player& it) {
        const std::optional<Seat>& seat = seat_at(slot);
        if (seat && seat->leaving) return false;
        return (seat && it.team == Team::none ? seat->joining : it.team) == team;
    });
}

int Roster::wanted() const {
    if (settings::join_after_player.on() && count_players(present_human) == 0) return 0;
    int bots = settings::quota.whole() - filled_by_others();
    if (settings::quota_mode.whole() == kMatch) bots *= count_players(playing_human);
    const int others = count_players([](int, const game::Player& it) { return it.connected && !it.ours(); });
    const int kept = settings::autovacate.on() ? settings::autovacate_keep_slots.whole() : 0;
    return std::max(0, std::min(bots, engine::max_slots() - others - kept));
}

int Roster::least_needed() const {
    const std::array<int, 3> crowd{engine::kMaxSlots + 1, side_size(Team::t), side_size(Team::ct)};  // By Team
    const auto rank = [&](int slot) {
        const Seat& seat = *seat_at(slot);
        const Team team = game::player(slot).team != Team::none ? game::player(slot).team : seat.joining;
        return std::make_tuple(crowd[static_cast<std::size_t>(team)], !game::alive(slot), seat.order);
    };
    int choice = 0;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        if (at(slot) != nullptr && (choice == 0 || rank(slot) > rank(choice))) choice = slot;
    }
    return choice;
}

std::string Roster::join_problem() const {
    if (backoff_.reason().empty()) return "";
    const int playing =
        count_players([&](int slot, const game::Player& it) { return at(slot) != nullptr && it.team != Team::none; });
    if (playing >= wanted()) return "";
    const auto seconds = static_cast<int>(std::ceil(backoff_.seconds_to_wait()));
    return std::to_string(wanted() - playing) + " short of the quota: " + backoff_.reason() + "; next try in " +
           std::to_string(seconds) + " s";
}

bool Roster::tend(Bodies& bodies) {
    bool busy = false;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        if (at(slot) == nullptr) continue;
        if (game::player(slot).team != Team::none && seat_at(slot)->settled) continue;
        join(slot);
        busy = true;
    }
    end_round_without_humans();
    const int surplus = count() - wanted();
    for (int i = 0; i < surplus; ++i) kick(least_needed());
    if (surplus >= 0 || backoff_.seconds_to_wait() > 0) return busy || anyone_leaving();
    if (asked_ || engine::now >= map_began_ + settings::join_delay.number()) create(bodies);
    return true;
}

bool Roster::name_taken(const std::string& name) const {
    const std::string shown = text::lower(names::shown(name));
    return count_players([&](int, const game::Player& it) { return text::lower(it.name) == shown; }) > 0;
}

std::string Roster::pick_name() {
    for (const auto* list : {&names_.listed, &names_.spare}) {
        const std::size_t start = random_();
        for (std::size_t i = 0; i < list->size(); ++i) {
            const std::string& name = (*list)[(start % list->size() + i) % list->size()];
            const auto same = [&](const Member& it) { return it.name == name; };
            if (!name_taken(name) && std::none_of(waiting_.begin(), waiting_.end(), same)) return name;
        }
    }
    return "Bot " + std::to_string(arrivals_);
}

void Roster::create(Bodies& bodies) {
    if (anyone_leaving()) return;  // It still holds its name and its slot.
    Member member = waiting_.empty() ? Member{} : waiting_.front();
    if (member.name.empty() || name_taken(member.name)) member.name = pick_name();
    const std::string shown = names::shown(member.name);
    edict_t* entity = engine::api.pfnCreateFakeClient(shown.c_str());
    const int slot = engine::slot_of(entity);
    if (slot == 0) {
        backoff_.fail(engine::now, "cannot add a bot: the server is full");
        return;
    }
    if (!waiting_.empty()) waiting_.pop_front();
    backoff_.note_join();

    Seat seat{member, wished_team(member), ++arrivals_, 0, engine::now + kFirstJoin, engine::now};
    if (seat.joining == Team::none) seat.joining = side_size(Team::t) < side_size(Team::ct) ? Team::t : Team::ct;
    seat_at(slot) = seat;
    game::leave(slot);
    game::enter(slot);
    game::player(slot).kind = member.dummy ? wire::PlayerKind::dummy : wire::PlayerKind::cobot;
    game::player(slot).identity = member.name;
    game::player(slot).name = shown;
    if (connect(entity, shown)) {
        bodies.add(slot, member.level, member.dummy);
    } else {
        kick(slot);
        backoff_.fail(engine::now, "cannot add a bot: the game or a plugin refused it");
    }
}

bool Roster::connect(edict_t* entity, const std::string& name) const {
    // The slot still holds what its last occupant left.
    if (entity->pvPrivateData != nullptr) engine::api.pfnFreeEntPrivateData(entity);
    const string_t netname = entity->v.netname;
    entity->v = {};
    entity->v.netname = netname;
    entity->v.pContainingEntity = entity;
    entity->v.flags = flag::kClient | flag::kFakeClient;
    if (!construct_("player", &entity->v)) return false;

    // Text menus, no hints, and the mark by which other plugins know a bot.
    engine::set_user_info(engine::index_of(entity), "_vgui_menus", "0");
    engine::set_user_info(engine::index_of(entity), "_ah", "0");
    engine::set_user_info(engine::index_of(entity), "*bot", "1");
    std::array<char, 128> reason{};
    if (engine::public_api.pfnClientConnect(entity, name.c_str(), "127.0.0.1", reason.data()) == 0) return false;
    engine::public_api.pfnClientPutInServer(entity);
    entity->v.flags |= flag::kFakeClient;
    return true;
}

void Roster::join(int slot) {
    Seat& seat = *seat_at(slot);
    if (seat.settled) {  // It had a side, and has lost it.
        backoff_.fail(seat.join_began, "a bot was moved off its side by an admin or another plugin");
        seat.settled = false;
        seat.next_attempt = seat.join_began = engine::now + backoff_.seconds_to_wait();
    }
    // The game offers its menu on a bot's second command, and a class chosen sooner leaves the bot dead for good.
    // After one slow frame, kFirstJoin has passed with only the first sent.
    if (!std::exchange(seat.waited, true) || engine::now < seat.next_attempt) return;
    seat.next_attempt = engine::now + kJoinRetry;
    seat.settled = game::player(slot).team != Team::none;
    if (seat.settled) {
        seat.attempts = 0;
    } else if (++seat.attempts > kMostAttempts) {
        backoff_.fail(seat.join_began, "a bot could not join a side: " + why_no_side(game::player(slot).refusal));
        kick(slot);
        return;
    } else {
        const bool either = seat.attempts > kAttemptsAtOneSide && wished_team(seat.member) == Team::none;
        engine::client_command(engine::edict(slot), {"jointeam", either ? "5" : seat.joining == Team::t ? "1" : "2"});
    }
    // Once more after the side is confirmed, in case a plugin put the bot there; the game ignores one too many.
    engine::client_command(engine::edict(slot), {"joinclass", std::to_string(1 + seat.order % 4)});
}

void Roster::kick(int slot) {
    if (at(slot) == nullptr) return;
    seat_at(slot)->leaving = true;
    engine::server_command("kick #" + std::to_string(game::player(slot).userid));
}

void Roster::kick_all() {
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) kick(slot);
}

void Roster::recall(int slot) {
    waiting_.push_back(*at(slot));
    kick(slot);
}

std::string Roster::add(Member member) {
    if (settings::quota_mode.whole() == kMatch) return "cobot_quota_mode is match, so the humans decide the number";
    if (!member.name.empty() && name_taken(member.name)) return "somebody is called " + member.name + " already";
    const int quota = std::max(settings::quota.whole(), counted()) + 1;
    if (quota > engine::kMaxSlots) return "cobot_quota is at its limit of 32";
    settings::quota.set(std::to_string(quota));
    if (waiting_.size() >= engine::kMaxSlots) waiting_.pop_front();
    waiting_.push_back(std::move(member));
    asked_ = true;
    backoff_.retry_now();
    if (engine::world == nullptr || wanted() > count()) return "";
    return "the bot will join once there is room: see cobot_autovacate and cobot_join_after_player";
}

void Roster::remove(int slot) {
    kick(slot);
    if (settings::quota_mode.whole() == kMatch) return;
    settings::quota.set(std::to_string(std::min(settings::quota.whole(), counted())));
}

void Roster::remove_all() {
    kick_all();
    waiting_.clear();
    settings::quota.set("0");
}

void Roster::end_round_without_humans() {
    const game::Round& round = game::state.round;
    const auto living_human = [](int slot, const game::Player& it) {
        return playing_human(slot, it) && game::alive(slot);
    };
    if (!settings::autokill_delay.on() || round.phase != wire::Phase::live || round.bomb_planted ||
        count_players(playing_human) == 0 || count_players(living_human) > 0) {
        humans_last_alive_ = engine::now;
    } else if (engine::now >= humans_last_alive_ + settings::autokill_delay.number()) {
        for (int slot = 1; slot <= engine::max_slots(); ++slot) {
            if (at(slot) != nullptr && game::alive(slot)) engine::public_api.pfnClientKill(engine::edict(slot));
        }
    }
}

}  // namespace cobot
