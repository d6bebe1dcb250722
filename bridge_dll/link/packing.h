// What the generated messages.h needs: some parts of msgpack-cxx, and range checks.
#pragma once

#include <cstdint>

// The whole of msgpack.hpp would double the time each source file takes to compile.
#include <msgpack/object.hpp>
#include <msgpack/adaptor/bool.hpp>
#include <msgpack/adaptor/cpp11/array.hpp>
#include <msgpack/adaptor/cpp17/optional.hpp>
#include <msgpack/adaptor/define.hpp>
#include <msgpack/adaptor/float.hpp>
#include <msgpack/adaptor/int.hpp>
#include <msgpack/adaptor/string.hpp>
#include <msgpack/adaptor/vector.hpp>
#include <msgpack/adaptor/vector_char.hpp>

namespace cobot::wire {

// False for NaN.
inline bool within(double value, double least, double most) { return value >= least && value <= most; }

// `members` has a bit for each valid value of an enum.
inline bool among(int value, std::uint64_t members) {
    return value >= 0 && value < 64 && ((members >> value) & 1U) != 0;
}

}  // namespace cobot::wire
