#include "movement/player_command.h"

#include "combat/guns.h"

namespace cobot {

void send_player_command(int slot, Angles view, const MoveCommand& command, int msec, bool alive) {
    if (!game::player(slot).ours()) return;  // A plugin kicked it earlier in this frame.
    edict_t* bot = engine::edict(slot);
    const V3 heading = view.heading();
    const float forward = command.move.dot(heading), side = command.move.dot(heading.right());
    // Ladders read the direction keys and not the speeds.
    const float dead_zone = std::max(1.0F, command.move.length() * 0.38F);
    int buttons = command.buttons;
    if (std::abs(forward) > dead_zone) buttons |= forward > 0 ? button::kForward : button::kBack;
    if (std::abs(side) > dead_zone) buttons |= side > 0 ? button::kRight : button::kLeft;

    const std::array<float, 3> angles{view.pitch, view.yaw, 0};
    const auto run = [&](int pressed, int length) {
        bot->v.flags |= flag::kFakeClient;  // Each spawn wipes it.
        bot->v.fixangle = 0;
        engine::api.pfnRunPlayerMove(bot, angles.data(), forward, side, command.move.z,
                                     static_cast<unsigned short>(pressed), 0, static_cast<unsigned char>(length));
    };
    // The game lets recoil fade for the length of the command before, even another player's. After someone who sends
    // short ones, a long command would get too little, so it goes in two parts whose fading adds up to its length.
    const int before = engine::last_command_msec;
    if (alive && before > 0 && before < msec && punch(bot).size() > 0) {
        const bool shooting = gun(game::player(slot).weapon).clip > 0;
        run(shooting ? buttons & ~button::kAttack : buttons, msec - before);
        if (game::player(slot).ours()) run(buttons, before);
    } else {
        run(buttons, msec);
    }
}

}  // namespace cobot
