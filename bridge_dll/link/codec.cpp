#include "link/codec.h"

#include <msgpack/pack.hpp>
#include <msgpack/unpack.hpp>

namespace cobot::wire {
namespace {

struct Appender {
    std::string& bytes;
    void write(const char* data, std::size_t size) {
        if (size == 1) {
            bytes.push_back(*data);
        } else {
            bytes.append(data, size);
        }
    }
};

template <class Record>
int drop_invalid(std::vector<Record>& list) {
    const auto first_bad = std::remove_if(list.begin(), list.end(), [](const Record& it) { return !valid(it); });
    const auto count = list.end() - first_bad;
    list.erase(first_bad, list.end());
    return static_cast<int>(count);
}

template <class Message>
Reply checked(Message message) {
    if (!valid(message)) return Malformed{};
    return message;
}

Reply read_reply(const msgpack::object& body, int& dropped) {
    if (body.type != msgpack::type::ARRAY || body.via.array.size == 0) return Malformed{};
    switch (body.via.array.ptr[0].as<int>()) {
        case NeedMap::kTag: return checked(body.as<NeedMap>());
        case Welcome::kTag: return checked(body.as<Welcome>());
        case Rejoin::kTag: return checked(body.as<Rejoin>());
        case Refusal::kTag: return checked(body.as<Refusal>());
        case Orders::kTag: {
            auto orders = body.as<Orders>();
            dropped = drop_invalid(orders.orders) + drop_invalid(orders.notices);
            return checked(std::move(orders));
        }
        default: return Malformed{};
    }
}

}  // namespace

Reply decode(std::string_view bytes, int& dropped) {
    // An array's header reserves room for its elements, so these limits bound what a few bytes can ask for.
    constexpr std::size_t kLongestList = 1024, kLongestText = 4096, kDeepest = 8;
    dropped = 0;
    if (bytes.size() > kMaxMessageBytes) return Malformed{};
    try {
        std::size_t used = 0;
        const msgpack::unpack_limit limit(kLongestList, 0, kLongestText, 0, 0, kDeepest);
        msgpack::zone zone;
        const msgpack::object envelope =
            msgpack::unpack(zone, bytes.data(), bytes.size(), used, nullptr, nullptr, limit);
        if (used != bytes.size() || envelope.type != msgpack::type::ARRAY || envelope.via.array.size != 2)
            return Malformed{};
        const int version = envelope.via.array.ptr[0].as<int>();
        if (version != kVersion) return OtherVersion{version};
        return read_reply(envelope.via.array.ptr[1], dropped);
    } catch (const std::exception&) {
        return Malformed{};
    }
}

template <class Message>
void encode(const Message& message, std::string& bytes) {
    bytes.clear();
    Appender appender{bytes};
    msgpack::packer<Appender>(appender).pack_array(2).pack(kVersion).pack(message);
}

template void encode(const Hello&, std::string&);
template void encode(const MapChunk&, std::string&);
template void encode(const Tick&, std::string&);
template void encode(const Truth&, std::string&);
template void encode(const Goodbye&, std::string&);

}  // namespace cobot::wire
