// Messages to and from bytes: msgpack's [version, [tag, field, ...]].
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "link/messages.h"

namespace cobot::wire {

struct Rubbish {};
struct OtherVersion {
    int version;
};
using Reply = std::variant<Rubbish, OtherVersion, NeedMap, Welcome, Orders, Rejoin, Refusal>;

// Any bytes are safe, and whatever comes back is valid. Orders keeps its good orders and notices when others are
// bad; `dropped` counts those.
Reply decode(std::string_view bytes, int& dropped);

// Replaces `bytes`, reusing its storage. For Hello, MapChunk, Tick, Truth and Goodbye.
template <class Message>
void encode(const Message& message, std::string& bytes);

}  // namespace cobot::wire
