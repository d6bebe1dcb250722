// The running map's file, which the brain knows by its checksum and fetches if it is new.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cobot {

class MapFile {
public:
    // False if it is unreadable, or too large to send.
    bool open(const std::string& map);

    const std::string& path() const { return path_; }
    std::uint32_t crc() const { return crc_; }
    int size() const { return size_; }

    // Empty past the end. The file is held in memory from the first call until `release`.
    std::string_view chunk(int offset);
    void release() { std::string().swap(bytes_); }

private:
    std::string path_, bytes_;
    std::uint32_t crc_ = 0;
    int size_ = 0;
};

}  // namespace cobot
