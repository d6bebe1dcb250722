#include "link/map_file.h"

#include <array>

#include "engine/engine.h"
#include "link/messages.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace cobot {
namespace {

// CRC-32, as zlib computes it.
std::uint32_t checksum(std::string_view bytes) {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i) {
        table[i] = i;
        for (int bit = 0; bit < 8; ++bit) table[i] = (table[i] >> 1U) ^ ((table[i] & 1U) * 0xEDB88320U);
    }
    std::uint32_t sum = ~0U;
    for (const char next : bytes) sum = table[(sum ^ static_cast<unsigned char>(next)) & 0xFFU] ^ (sum >> 8U);
    return ~sum;
}

// Reading a map takes twice its size from the server's heap. Once the game has put anything above that, glibc keeps
// the pages, and takes new ones for a later map.
void return_free_pages() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace

bool MapFile::open(const std::string& map) {
    path_ = "maps/" + map + ".bsp";
    bytes_ = engine::read_file(path_);
    size_ = bytes_.size() <= wire::kMaxMapBytes ? static_cast<int>(bytes_.size()) : 0;
    crc_ = checksum(bytes_);
    release();
    return_free_pages();
    return size_ > 0;
}

std::string_view MapFile::chunk(int offset) {
    if (bytes_.empty()) bytes_ = engine::read_file(path_);
    const auto start = static_cast<std::size_t>(offset);
    return start < bytes_.size() ? std::string_view(bytes_).substr(start, wire::kMapChunkBytes) : "";
}

}  // namespace cobot
