// The engine's types: Valve's when built with -DHLSDK_DIR, otherwise our own. engine/abi_check.cpp compares the two.
#pragma once

#ifdef COBOT_HLSDK
#include <cstdint>
using vec3_t = float[3];
using byte = unsigned char;
// clang-format off
#include <const.h>
#include <progdefs.h>
#include <edict.h>
#include <eiface.h>
// clang-format on
#undef clamp
#undef min
#undef max
#else
#include "engine/layout.h"
using cobot::layout::cvar_t;
using cobot::layout::DLL_FUNCTIONS;
using cobot::layout::edict_t;
using cobot::layout::enginefuncs_t;
using cobot::layout::entvars_t;
using cobot::layout::globalvars_t;
using cobot::layout::KeyValueData;
using cobot::layout::NEW_DLL_FUNCTIONS;
using cobot::layout::print_center;
using cobot::layout::print_console;
using cobot::layout::PRINT_TYPE;
using cobot::layout::string_t;
using cobot::layout::TraceResult;
using cobot::layout::usercmd_s;
#endif

// The engine's numbers, named so that they cannot collide with the SDK's macros.
namespace cobot {

namespace button {
constexpr int kAttack = 1, kJump = 2, kDuck = 4, kForward = 8, kBack = 16, kUse = 32, kLeft = 512, kRight = 1024,
              kAttack2 = 2048, kReload = 8192;
}
namespace flag {
constexpr int kClient = 1 << 3, kGodMode = 1 << 6, kNoTarget = 1 << 7, kOnGround = 1 << 9, kFakeClient = 1 << 13,
              kDucking = 1 << 14, kProxy = 1 << 20, kKillMe = 1 << 30;
}
namespace hull {
constexpr int kStanding = 1, kDucking = 3;
}
namespace trace {
constexpr int kEverything = 0, kIgnorePlayers = 1, kIgnoreGlass = 0x100;
}
constexpr int kMoveTypeLadder = 5;
constexpr int kSolidNot = 0;
constexpr int kEffectFlashlight = 8, kEffectNoDraw = 128;
constexpr int kContentsEmpty = -1, kContentsSolid = -2, kContentsSky = -6;

}  // namespace cobot
