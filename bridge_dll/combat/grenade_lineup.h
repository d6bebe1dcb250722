// Working out a throw: the view that gets a grenade to where it does its job, over or off whatever is in the way.
#pragma once

#include <optional>

#include "combat/bot_context.h"

namespace cobot {

class GrenadeLineup {
public:
    // Tries a few more throws from where the bot stands; all at once would make for a long frame.
    void search(const BotContext& context, const wire::Throw& toss);

    bool done() const { return done_; }

    // Once done, none if no throw will do.
    std::optional<Angles> view() const { return done_ ? best_ : std::nullopt; }

private:
    void consider(const BotContext& context, const wire::Throw& toss, Angles view);

    std::optional<Angles> best_;
    float least_ = 1e9F;
    int turns_ = 0;  // Aside from the point, that it has tried
    bool done_ = false;
};

}  // namespace cobot
