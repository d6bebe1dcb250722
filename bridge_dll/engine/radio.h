// The game's radio calls.
#pragma once

#include <array>
#include <string_view>

namespace cobot::game {

struct RadioCall {
    std::string_view sound;    // What listeners are sent, after "%!MRAD_"
    std::string_view command;  // What a player types to make the call
};

constexpr std::array<RadioCall, 22> kRadioCalls{{
    {"COVERME", "coverme"},
    {"TAKEPOINT", "takepoint"},
    {"POSITION", "holdpos"},
    {"REGROUP", "regroup"},
    {"FOLLOWME", "followme"},
    {"HITASSIST", "takingfire"},
    {"GO", "go"},
    {"FALLBACK", "fallback"},
    {"GETINPOS", "getinpos"},
    {"STICKTOG", "sticktog"},
    {"STORMFRONT", "stormfront"},
    {"REPORTIN", "report"},
    {"AFFIRM", "roger"},
    {"ROGER", "roger"},
    {"ENEMYSPOT", "enemyspot"},
    {"BACKUP", "needbackup"},
    {"CLEAR", "sectorclear"},
    {"REPRTINGIN", "reportingin"},
    {"INPOS", "inposition"},
    {"BLOW", "getout"},
    {"NEGATIVE", "negative"},
    {"ENEMYDOWN", "enemydown"},
}};

}  // namespace cobot::game
