// One ZeroMQ DEALER socket, and the thread behind it.
#pragma once

#include <string>
#include <string_view>

namespace cobot {

class Socket {
public:
    Socket() = default;
    ~Socket();
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;

    // `keys` is empty, or text that holds three Z85 keys: the brain's public key, then our public and secret ones.
    // Returns what is wrong, or nothing. It connects, and reconnects, in the background.
    std::string open(const std::string& address, std::string_view keys);
    void close();
    bool is_open() const { return socket_ != nullptr; }

    // Never waits. False if nobody is connected, or if the brain has stopped reading.
    bool send(std::string_view bytes);

    // False if no message came within `wait_ms`, which may be 0.
    bool receive(std::string& bytes, int wait_ms);

private:
    void* context_ = nullptr;
    void* socket_ = nullptr;
};

}  // namespace cobot
