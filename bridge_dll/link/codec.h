// Messages to and from bytes: msgpack's [version, [tag, field, ...]].
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "link/messages.h"

namespace cobot::wire {

struct Malformed {};
struct OtherVersion {
    int version;
};
using Reply = std::variant<Malformed, OtherVersion, NeedMap, Welcome, Orders, Rejoin, Refusal>;

// Safe for any input; a message that comes back has passed its range checks. In an Orders message, a bad order or
// notice is removed and counted in `dropped`, and the rest are kept.
Reply decode(std::string_view bytes, int& dropped);

// Replaces `bytes`, reusing its storage. For Hello, MapChunk, Tick, Truth and Goodbye.
template <class Message>
void encode(const Message& message, std::string& bytes);

}  // namespace cobot::wire
