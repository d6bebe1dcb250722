#include "senses/sight.h"

#include "senses/darkness.h"

namespace cobot {
namespace {

// Tangents of half the view, 106 by 74 degrees, each a hair narrow.
constexpr float kHalfWidth = 1.325F, kHalfHeight = 0.752F;

// The official bot's model of a cloud: a ball that hides what lies behind enough of it.
constexpr float kCloudRadius = 115, kCloudThickness = 80;
constexpr double kCloudSeconds = 22;
constexpr std::size_t kMostClouds = 64;

constexpr float kShoulder = 10;  // From a player's middle

bool see_through(const edict_t* brush) {
    constexpr int kTinted = 1, kBlended = 2;  // Ways of drawing in which renderamt is the opacity
    const int mode = brush->v.rendermode;
    return mode != 0 && ((mode != kTinted && mode != kBlended) || brush->v.renderamt < 250);
}

}  // namespace

void Smoke::pop(V3 where, double now) {
    if (clouds_.size() < kMostClouds) clouds_.push_back({where, now + kCloudSeconds});
}

void Smoke::expire(double now) {
    while (!clouds_.empty() && clouds_.front().until < now) clouds_.erase(clouds_.begin());
}

bool Smoke::hides(V3 from, V3 to) const {
    float inside = 0;
    for (const Cloud& cloud : clouds_) {
        const V3 offset = cloud.middle - from;
        const float along = offset.dot((to - from).unit());
        const float half_squared = kCloudRadius * kCloudRadius - (offset.dot(offset) - along * along);
        if (half_squared <= 0) continue;
        const float half = std::sqrt(half_squared);
        inside += std::max(0.0F, std::min(along + half, (to - from).length()) - std::max(along - half, 0.0F));
    }
    return inside > kCloudThickness;
}

bool blinded(int slot) {
    const game::Flash& flash = game::player(slot).flash;
    return engine::now < flash.time + flash.hold + (flash.alpha == 255 ? flash.fade / 3 : 0);
}

View::View(edict_t* bot, const Smoke& smoke)
    : bot_(bot), smoke_(smoke), eye_(cobot::eye(bot)), blind_(blinded(engine::slot_of(bot))) {
    const Angles view{bot->v.v_angle[0], bot->v.v_angle[1]};
    const V3 heading = view.heading();
    const float rise = -std::sin(view.pitch * kDegree), run = std::cos(view.pitch * kDegree);
    forward_ = (heading * run).raised(rise);
    up_ = (heading * -rise).raised(run);
    right_ = heading.right();
    zoom_ = bot->v.fov > 0 && bot->v.fov < 90 ? std::tan(bot->v.fov * kDegree / 2) : 1;
}

bool View::faces(V3 point, float margin) const {
    const V3 offset = point - eye_;
    const float depth = offset.dot(forward_) * zoom_;
    return std::abs(offset.dot(right_)) - margin < depth * kHalfWidth &&
           std::abs(offset.dot(up_)) - margin < depth * kHalfHeight;
}

bool View::sees(V3 point) const {
    Occluder unknown;
    return sees(point, unknown);
}

bool View::sees(V3 point, Occluder& occluder) const {
    if (blind_ || !faces(point) || occluder.stops(eye_, point) || smoke_.hides(eye_, point)) return false;
    TraceResult line = trace_line(eye_, point, trace::kIgnorePlayers, bot_);
    // The engine takes for glass whatever is not drawn in the usual way, even a door drawn fully opaque.
    if (line.flFraction < 1 && line.pHit != nullptr && see_through(line.pHit)) {
        line = trace_line(eye_, point, trace::kIgnorePlayers | trace::kIgnoreGlass, bot_);
    }
    if (line.flFraction >= 1) return line.fStartSolid == 0;
    occluder = Occluder(line);
    return false;
}

bool View::makes_out(edict_t* player) const {
    constexpr float kInvisible = 10, kPlain = 100;  // Opacities, of 255
    constexpr float kFaintRange = 15;               // Units from which he shows, for each step of opacity between those
    constexpr float kArmsLength = 80;
    constexpr double kMuzzleFlash = 0.3;  // Seconds
    const entvars_t& vars = player->v;
    const float range = (origin(player) - eye_).length();
    if (vars.rendermode != 0 && vars.renderamt < kPlain && range > (vars.renderamt - kInvisible) * kFaintRange)
        return false;
    const bool lit = (vars.effects & kEffectFlashlight) != 0 ||
                     engine::now < game::player(engine::slot_of(player)).fired_at + kMuzzleFlash;
    return lit || range < kArmsLength || !darkness.hides(player, eye_);
}

V3 part_of(V3 origin, bool ducking, BodyPart part, V3 from) {
    const V3 chest = origin.raised(ducking ? 5 : 4);
    switch (part) {
        case BodyPart::head: return origin.raised(ducking ? 23 : 21);
        case BodyPart::left: return chest - (chest - from).level().unit().right() * kShoulder;
        case BodyPart::right: return chest + (chest - from).level().unit().right() * kShoulder;
        case BodyPart::legs: return origin.raised(ducking ? -4 : -22);
        default: return chest;
    }
}

V3 animated_head(const edict_t* player) {
    constexpr int kHeadBone = 8;  // In the game's own player models; it begins at the neck.
    constexpr float kFarthest = 20;
    const V3 usual = part_of(player, BodyPart::head, {});
    wire::Vec neck{}, unused{};
    engine::api.pfnGetBonePosition(player, kHeadBone, neck.data(), unused.data());
    const V3 heading = Angles{0, player->v.angles[1]}.heading();
    const V3 head = (V3(neck) + heading + heading.right() * 0.6F).raised(3.1F);
    // A server may have models with other skeletons.
    return (head - usual).length() < kFarthest ? head : usual;
}

bool VisibleEnemies::find_part(const View& view, int slot, SightCheck how) {
    const edict_t* enemy = engine::edict(slot);
    Seen& seen = seen_[static_cast<std::size_t>(slot)];
    const auto shows = [&](BodyPart part) {
        const bool showing = view.sees(part_of(enemy, part, view.eye()), seen.occluder);
        if (showing) seen.part = part;
        return showing;
    };
    const auto best_shows = [&] {
        return shows(BodyPart::head) || shows(BodyPart::chest) || shows(BodyPart::left) || shows(BodyPart::right) ||
               shows(BodyPart::legs);
    };
    if ((in_view_ & bit(slot)) != 0 || how == SightCheck::search) return best_shows();
    // Traces are most of the cost of sight, so a hidden enemy's parts take turns. He shows first on the side that
    // he is moving to, as seen from here.
    const V3 across = (origin(enemy) - view.eye()).right();
    const BodyPart leading = (velocity(enemy) - view.velocity()).dot(across) > 0 ? BodyPart::right : BodyPart::left;
    const std::array<BodyPart, 4> turns{BodyPart::head, leading == BodyPart::left ? BodyPart::right : BodyPart::left,
                                        BodyPart::head, BodyPart::legs};
    return (shows(leading) || (how == SightCheck::survey && shows(turns[surveys_ % turns.size()]))) && best_shows();
}

std::uint32_t VisibleEnemies::look(const View& view, std::uint32_t among, SightCheck how, double now) {
    const std::uint32_t before = in_view_;
    unsigned char* open_rooms = nullptr;
    if (how == SightCheck::survey) {
        ++surveys_;
        nearly_visible_ = 0;
    }
    for_slots(among, [&](int slot) {
        edict_t* enemy = engine::edict(slot);
        bool showing = !view.blind() && (enemy->v.effects & kEffectNoDraw) == 0 && view.faces(origin(enemy), 40);
        if (showing && how != SightCheck::quick && (before & bit(slot)) == 0) {
            if (open_rooms == nullptr) open_rooms = engine::api.pfnSetFatPVS(view.eye().wire().data());
            showing = engine::api.pfnCheckVisibility(enemy, open_rooms) != 0;
        }
        if (showing && how != SightCheck::search && (before & bit(slot)) == 0) {
            showing = !seen_[static_cast<std::size_t>(slot)].occluder.hides_player(view.eye(), eye(enemy), now);
        }
        if (showing) nearly_visible_ |= bit(slot);
        if (showing && find_part(view, slot, how) && view.makes_out(enemy)) {
            if ((before & bit(slot)) == 0) seen_[static_cast<std::size_t>(slot)].since = last_glance_ = now;
            in_view_ |= bit(slot);
        } else {
            in_view_ &= ~bit(slot);
        }
    });
    return in_view_ & ~before;
}

}  // namespace cobot
