#include "roster/roster.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/amx_mod_x.h"
#include "engine/settings.h"
#include "engine/text.h"

namespace cobot {
namespace {

using wire::Team;

enum QuotaMode { kNormal, kFill, kMatch };

constexpr double kFirstJoinDelay = 0.15;  // Seconds for the game to offer the team menu
constexpr double kJoinRetry = 0.5;        // Seconds
constexpr int kAttemptsAtOneSide = 4;     // After these, a bot with no preferred side lets the game choose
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

// In fill mode, humans and other plugins' bots count towards the quota.
int others_in_quota() {
    if (settings::quota_mode.whole() != kFill) return 0;
    return count_players([](int, const game::Player& it) { return !it.ours() && it.team != Team::none; });
}

// Valve's game takes our bots for humans, so humans_join_team is hidden from it for the length of the command. Setting
// the cvar would be announced to every player.
void ask_to_join(int slot, std::string_view choice) {
    static engine::Cvar humans_side("humans_join_team");
    static std::string any = "any";
    cvar_t* rule = humans_side.find();
    auto* const kept = rule != nullptr ? std::exchange(rule->string, any.data()) : nullptr;
    engine::client_command(engine::edict(slot), {"jointeam", choice});
    if (rule != nullptr) rule->string = kept;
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
    side_asked_ = forced_side_ = Team::none;
}

void Roster::end_map() {
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) on_disconnect(slot);
    std::sort(dropped_.begin(), dropped_.end(),
              [](const JoinedBot& a, const JoinedBot& b) { return a.order > b.order; });
    for (JoinedBot& bot : dropped_) waiting_.push_front(std::move(bot.spec));
    waiting_.resize(std::min<std::size_t>(waiting_.size(), engine::kMaxSlots));
    dropped_.clear();
    bodies_to_remove_ = 0;
    admin_added_ = false;
}

void Roster::on_disconnect(int slot) {
    std::optional<JoinedBot>& bot = bot_at(slot);
    if (present_human(slot, game::player(slot))) backoff_.retry_now();  // He may have made room on a full side.
    if (!bot) return;
    if (!bot->leaving) dropped_.push_back(std::move(*bot));
    bot.reset();
    bodies_to_remove_ |= std::uint64_t{1} << slot;
}

void Roster::remove_dropped_bodies(Bodies& bodies) {
    if (bodies_to_remove_ == 0) return;
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) {
        if (((bodies_to_remove_ >> slot) & 1U) != 0) bodies.remove(slot);
    }
    bodies_to_remove_ = 0;
    for (const JoinedBot& bot : dropped_) {
        backoff_.fail(bot.join_began, "a bot was kicked by an admin, the game or another plugin");
    }
    dropped_.clear();
}

const BotSpec* Roster::at(int slot) const {
    const std::optional<JoinedBot>& bot = bot_at(slot);
    return bot && !bot->leaving ? &bot->spec : nullptr;
}

int Roster::count() const {
    return count_players([&](int slot, const game::Player&) { return at(slot) != nullptr; });
}

bool Roster::empty() const {
    return std::none_of(bots_.begin(), bots_.end(), [](const auto& it) { return it.has_value(); });
}

bool Roster::anyone_leaving() const {
    return std::any_of(bots_.begin(), bots_.end(), [](const auto& it) { return it && it->leaving; });
}

int Roster::count_for_quota() const { return count() + others_in_quota(); }

int Roster::side_size(Team team) const {
    return count_players([&](int slot, const game::Player& it) {
        const std::optional<JoinedBot>& bot = bot_at(slot);
        if (bot && bot->leaving) return false;
        return (bot && it.team == Team::none ? bot->joining : it.team) == team;
    });
}

int Roster::target_count() const {
    if (settings::join_after_player.on() && count_players(present_human) == 0) return 0;
    int bots = settings::quota.whole() - others_in_quota();
    if (settings::quota_mode.whole() == kMatch) bots *= count_players(playing_human);
    const int others = count_players([](int, const game::Player& it) { return it.connected && !it.ours(); });
    const int kept = settings::autovacate.on() ? settings::autovacate_keep_slots.whole() : 0;
    return std::max(0, std::min(bots, engine::max_slots() - others - kept - amx_mod_x::reserved_slots()));
}

int Roster::next_to_kick(bool any_dead) const {
    const std::array<int, 3> side_sizes{engine::kMaxSlots + 1, side_size(Team::t), side_size(Team::ct)};  // By Team
    const auto rank = [&](int slot) {
        const JoinedBot& bot = *bot_at(slot);
        const Team team = game::player(slot).team != Team::none ? game::player(slot).team : bot.joining;
        const bool dead = !game::alive(slot), needed = !dead && (game::player(slot).has_bomb || game::player(slot).vip);
        return std::make_tuple(!needed, any_dead && dead, side_sizes[static_cast<std::size_t>(team)], dead, bot.order);
    };
    int choice = 0;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        if (at(slot) != nullptr && (choice == 0 || rank(slot) > rank(choice))) choice = slot;
    }
    return choice;
}

void Roster::kick_surplus() {
    const int slot = next_to_kick(true);
    sides_upset_ |= game::player(slot).team != game::player(next_to_kick(false)).team;
    kick(slot);
}

// Once the round is over, bots of the larger side take the places of the dead ones who left the smaller.
void Roster::even_sides() {
    if (!sides_upset_ || game::state.round.phase == wire::Phase::live || anyone_leaving() || !waiting_.empty()) return;
    const int lead = side_size(Team::t) - side_size(Team::ct), slot = next_to_kick(false);
    sides_upset_ = std::abs(lead) > 1 && at(slot) != nullptr && preferred_team(*at(slot)) == Team::none &&
                   game::player(slot).team == (lead > 0 ? Team::t : Team::ct);
    if (sides_upset_) rejoin(slot);
}

std::string Roster::join_problem() const {
    if (backoff_.reason().empty()) return "";
    const int playing =
        count_players([&](int slot, const game::Player& it) { return at(slot) != nullptr && it.team != Team::none; });
    if (playing >= target_count()) return "";
    const auto seconds = static_cast<int>(std::ceil(backoff_.seconds_to_wait()));
    return std::to_string(target_count() - playing) + " short of the quota: " + backoff_.reason() + "; next try in " +
           std::to_string(seconds) + " s";
}

// After swapteams all the bots are on the other side, and the next one belongs there too.
void Roster::follow_side_swap() {
    const auto asked = static_cast<Team>(settings::join_team.whole());
    if (std::exchange(side_asked_, asked) != asked) forced_side_ = asked;
    if (asked == Team::none) return;
    const auto forced_bots = [&](Team side) {
        return count_players([&](int slot, const game::Player& it) {
            return at(slot) != nullptr && at(slot)->team == Team::none && it.team == side;
        });
    };
    const Team other = forced_side_ == Team::t ? Team::ct : Team::t;
    if (forced_bots(forced_side_) == 0 && forced_bots(other) > 0) forced_side_ = other;
}

Team Roster::preferred_team(const BotSpec& spec) const { return spec.team != Team::none ? spec.team : forced_side_; }

bool Roster::maintain_quota(Bodies& bodies) {
    follow_side_swap();
    bool busy = false;
    for (int slot = 1; slot <= engine::max_slots(); ++slot) {
        if (at(slot) == nullptr) continue;
        if (game::player(slot).team != Team::none && bot_at(slot)->has_joined) continue;
        join(slot);
        busy = true;
    }
    end_round_without_humans();
    even_sides();
    const int surplus = count() - target_count();
    for (int i = 0; i < surplus; ++i) kick_surplus();
    if (surplus >= 0 || backoff_.seconds_to_wait() > 0) return busy || anyone_leaving();
    if (admin_added_ || engine::now >= map_began_ + settings::join_delay.number()) create(bodies);
    return true;
}

bool Roster::name_taken(const std::string& name) const {
    const std::string shown = text::lower(names::with_prefix(name));
    return count_players([&](int, const game::Player& it) { return text::lower(it.name) == shown; }) > 0;
}

std::string Roster::pick_name() {
    for (const auto* list : {&names_.listed, &names_.built_in}) {
        const std::size_t start = random_();
        for (std::size_t i = 0; i < list->size(); ++i) {
            const std::string& name = (*list)[(start % list->size() + i) % list->size()];
            const auto same = [&](const BotSpec& it) { return it.name == name; };
            if (!name_taken(name) && std::none_of(waiting_.begin(), waiting_.end(), same)) return name;
        }
    }
    return "Bot " + std::to_string(bots_created_);
}

void Roster::create(Bodies& bodies) {
    if (anyone_leaving()) return;  // A bot that is being kicked still holds its name and its slot.
    BotSpec spec = waiting_.empty() ? BotSpec{} : waiting_.front();
    if (spec.name.empty() || name_taken(spec.name)) spec.name = pick_name();
    const std::string shown = names::with_prefix(spec.name);
    edict_t* entity = engine::api.pfnCreateFakeClient(shown.c_str());
    const int slot = engine::slot_of(entity);
    if (slot == 0) {
        backoff_.fail(engine::now, "cannot add a bot: the server is full");
        return;
    }
    if (!waiting_.empty()) waiting_.pop_front();
    backoff_.note_join();

    JoinedBot bot{spec, preferred_team(spec), ++bots_created_, 0, engine::now + kFirstJoinDelay, engine::now};
    if (bot.joining == Team::none) bot.joining = side_size(Team::t) < side_size(Team::ct) ? Team::t : Team::ct;
    bot_at(slot) = bot;
    game::leave(slot);
    game::enter(slot);
    game::player(slot).kind = spec.dummy ? wire::PlayerKind::dummy : wire::PlayerKind::cobot;
    game::player(slot).identity = spec.name;
    game::player(slot).name = shown;
    if (connect(entity, shown)) {
        bodies.add(slot, spec.level, spec.dummy);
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
    JoinedBot& bot = *bot_at(slot);
    if (bot.has_joined) {  // It had a side, and has lost it.
        backoff_.fail(bot.join_began, "a bot was moved off its side by an admin or another plugin");
        bot.has_joined = false;
        bot.next_attempt = bot.join_began = engine::now + backoff_.seconds_to_wait();
    }
    // The game offers its menu on a bot's second command, and a class chosen sooner leaves the bot dead for good.
    // One slow frame can outlast kFirstJoinDelay with only one command sent, so the first call here always waits.
    if (!std::exchange(bot.join_polled, true) || engine::now < bot.next_attempt) return;
    bot.next_attempt = engine::now + kJoinRetry;
    bot.has_joined = game::player(slot).team != Team::none;
    if (bot.has_joined) {
        bot.attempts = 0;
    } else if (++bot.attempts > kMostAttempts) {
        backoff_.fail(bot.join_began, "a bot could not join a side: " + why_no_side(game::player(slot).refusal));
        kick(slot);
        return;
    } else {
        const bool either = bot.attempts > kAttemptsAtOneSide && preferred_team(bot.spec) == Team::none;
        ask_to_join(slot, either ? "5" : bot.joining == Team::t ? "1" : "2");
    }
    // Sent again once the side is confirmed, in case a plugin put the bot on it. The game ignores a second class.
    engine::client_command(engine::edict(slot), {"joinclass", std::to_string(1 + bot.order % 4)});
}

void Roster::kick(int slot) {
    if (at(slot) == nullptr) return;
    bot_at(slot)->leaving = true;
    engine::server_command("kick #" + std::to_string(game::player(slot).userid));
}

void Roster::kick_all() {
    for (int slot = 1; slot <= engine::kMaxSlots; ++slot) kick(slot);
}

void Roster::rejoin(int slot) {
    waiting_.push_back(*at(slot));
    kick(slot);
}

std::string Roster::add(BotSpec spec) {
    if (settings::quota_mode.whole() == kMatch) return "cobot_quota_mode is match, so the humans decide the number";
    if (!spec.name.empty() && name_taken(spec.name)) return "somebody is called " + spec.name + " already";
    const int quota = std::max(settings::quota.whole(), count_for_quota()) + 1;
    if (quota > engine::kMaxSlots) return "cobot_quota is at its limit of 32";
    settings::quota.set(std::to_string(quota));
    if (waiting_.size() >= engine::kMaxSlots) waiting_.pop_front();
    waiting_.push_back(std::move(spec));
    admin_added_ = true;
    backoff_.retry_now();
    if (engine::world == nullptr || target_count() > count()) return "";
    return "the bot will join once there is room: see cobot_autovacate and cobot_join_after_player";
}

void Roster::remove(int slot) {
    kick(slot);
    if (settings::quota_mode.whole() == kMatch) return;
    settings::quota.set(std::to_string(std::min(settings::quota.whole(), count_for_quota())));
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
