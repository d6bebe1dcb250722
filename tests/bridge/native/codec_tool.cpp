// Runs the bridge's codec by itself.
//   codec_tool encode FILE        writes one of the bridge's messages out again
//   codec_tool decode FILE        does so for one of the brain's, or exits with 3 if any of it is refused
//   codec_tool fuzz COUNT FILE... decodes so many mutations of these messages, and prints how many were accepted
#include <fstream>
#include <iostream>
#include <msgpack/pack.hpp>
#include <msgpack/unpack.hpp>
#include <random>
#include <sstream>

#include "link/codec.h"

namespace {

using namespace cobot::wire;

std::string read(const char* path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

template <class Message>
constexpr bool kIsMessage = !std::is_same_v<Message, Malformed> && !std::is_same_v<Message, OtherVersion>;

template <class Message>
bool echo_own(const msgpack::object& body) {
    if (body.via.array.ptr[0].as<int>() != Message::kTag) return false;
    std::string bytes;
    encode(body.as<Message>(), bytes);
    std::cout << bytes;
    return true;
}

bool echo(const std::string& bytes, bool own) {
    if (own) {
        const msgpack::object_handle envelope = msgpack::unpack(bytes.data(), bytes.size());
        const msgpack::object& body = envelope->via.array.ptr[1];
        return echo_own<Hello>(body) || echo_own<MapChunk>(body) || echo_own<Tick>(body) || echo_own<Truth>(body) ||
               echo_own<Goodbye>(body);
    }
    int dropped = 0;
    const auto write = [](const auto& reply) {
        constexpr bool kAccepted = kIsMessage<std::decay_t<decltype(reply)>>;
        if constexpr (kAccepted) msgpack::packer<std::ostream>(std::cout).pack_array(2).pack(kVersion).pack(reply);
        return kAccepted;
    };
    return std::visit(write, decode(bytes, dropped)) && dropped == 0;
}

void mutate(std::string& bytes, const std::string& other, std::minstd_rand& random) {
    // Headers of huge arrays, maps and strings, NaN, infinity, and the widest integers
    static const std::array<std::string, 8> kNasty{"\xdd\xff\xff\xff\xff",
                                                   "\xdf\x7f\xff\xff\xff",
                                                   "\xdb\xff\xff\xff\xff",
                                                   "\xca\x7f\xc1\x01\x01",
                                                   std::string("\xca\x7f\x80\0\0", 5),
                                                   "\xcf" + std::string(8, '\xff'),
                                                   "\xcb\x7f\xef" + std::string(6, '\xff'),
                                                   std::string(64, '\x91')};
    const std::size_t at = random() % (bytes.size() + 1), span = 1 + random() % 9;
    switch (random() % 6) {
        case 0: bytes.resize(at); break;
        case 1: bytes.erase(at, span); break;
        case 2: bytes.replace(at, span, kNasty[random() % kNasty.size()]); break;
        case 3: bytes.insert(at, other.substr(random() % other.size(), span)); break;
        default: bytes.replace(at, 1, 1, static_cast<char>(random()));
    }
}

long fuzz(long count, const std::vector<std::string>& seeds) {
    std::minstd_rand random(1);
    long accepted = 0;
    const auto check = [&](const auto& reply) {
        if constexpr (kIsMessage<std::decay_t<decltype(reply)>>) {
            if (!valid(reply)) std::abort();
            ++accepted;
        }
    };
    while (count-- > 0) {
        std::string bytes = seeds[random() % seeds.size()];
        for (auto left = 1 + random() % 3; left > 0; --left) mutate(bytes, seeds[random() % seeds.size()], random);
        const std::vector<char> exact(bytes.begin(), bytes.end());  // With no slack to hide an over-read
        int dropped = 0;
        std::visit(check, decode({exact.data(), exact.size()}, dropped));
    }
    return accepted;
}

}  // namespace

int main(int count, char** arguments) {
    const std::string mode = arguments[1];
    if (mode != "fuzz") return echo(read(arguments[2]), mode == "encode") ? 0 : 3;
    std::vector<std::string> seeds;
    for (int i = 3; i < count; ++i) seeds.push_back(read(arguments[i]));
    std::cout << fuzz(std::stol(arguments[2]), seeds) << '\n';
}
