#include "link/socket.h"

#include <zmq.h>

#include <array>

#include "engine/text.h"
#include "link/messages.h"

namespace cobot {
namespace {

constexpr int kQueueLength = 16;  // Messages, each way
constexpr int kGoodbyeMs = 100;   // How long quitting may wait for a last message to leave
constexpr std::size_t kKeyLength = 40;

bool on_this_machine(std::string_view address) {
    if (text::starts_with(address, "ipc://")) return true;
    const std::string_view host = address.substr(0, address.rfind(':'));
    constexpr std::string_view kLoopback = "tcp://127.";
    return host == "tcp://localhost" ||
           (text::starts_with(host, kLoopback) &&
            host.find_first_not_of("0123456789.", kLoopback.size()) == std::string_view::npos);
}

bool set_keys(void* socket, std::string_view keys) {
    constexpr std::array kOptions{ZMQ_CURVE_SERVERKEY, ZMQ_CURVE_PUBLICKEY, ZMQ_CURVE_SECRETKEY};
    std::size_t count = 0;
    for (const std::string_view word : text::words(keys, " \t\r\n\"")) {
        if (word.size() != kKeyLength) continue;
        if (count == kOptions.size() || zmq_setsockopt(socket, kOptions[count++], word.data(), word.size()) != 0)
            return false;
    }
    return count == kOptions.size();
}

template <class Value>
void set(void* socket, int option, Value value) {
    zmq_setsockopt(socket, option, &value, sizeof value);
}

}  // namespace

Socket::~Socket() {
    if (is_open()) set(socket_, ZMQ_LINGER, kGoodbyeMs);
    close();
    while (context_ != nullptr && zmq_ctx_term(context_) != 0 && zmq_errno() == EINTR) {
    }
}

std::string Socket::open(const std::string& address, std::string_view keys) {
    close();
    if (!text::starts_with(address, "tcp://") && !on_this_machine(address))
        return "it should look like tcp://127.0.0.1:27555";
    if (keys.empty() && !on_this_machine(address))
        return "another machine needs keys: see `cobot keygen` and cobot_key_file";
    if (context_ == nullptr) context_ = zmq_ctx_new();
    socket_ = zmq_socket(context_, ZMQ_DEALER);
    if (!is_open()) return zmq_strerror(zmq_errno());
    set(socket_, ZMQ_LINGER, 0);
    set(socket_, ZMQ_IMMEDIATE, 1);
    set(socket_, ZMQ_SNDHWM, kQueueLength);
    set(socket_, ZMQ_RCVHWM, kQueueLength);
    set(socket_, ZMQ_MAXMSGSIZE, std::int64_t{wire::kMaxMessageBytes});
    std::string failure;
    if (!keys.empty() && !set_keys(socket_, keys)) {
        failure = zmq_has("curve") != 0 ? "cobot_key_file does not hold the three keys that `cobot keygen` writes"
                                        : "this build of the bridge cannot use keys";
    } else if (zmq_connect(socket_, address.c_str()) != 0) {
        failure = zmq_strerror(zmq_errno());
    }
    if (!failure.empty()) close();
    return failure;
}

void Socket::close() {
    if (is_open()) zmq_close(socket_);
    socket_ = nullptr;
}

bool Socket::send(std::string_view bytes) {
    if (!is_open()) return false;
    const auto attempt = [&] { return zmq_send(socket_, bytes.data(), bytes.size(), ZMQ_DONTWAIT) >= 0; };
    if (attempt()) return true;
    // A busy socket puts off learning that its queue has drained. Asking for its events makes it look.
    int events = 0;
    std::size_t size = sizeof events;
    return zmq_getsockopt(socket_, ZMQ_EVENTS, &events, &size) == 0 && (events & ZMQ_POLLOUT) != 0 && attempt();
}

bool Socket::receive(std::string& bytes, int wait_ms) {
    if (!is_open()) return false;
    if (wait_ms > 0) set(socket_, ZMQ_RCVTIMEO, wait_ms);
    zmq_msg_t message;
    zmq_msg_init(&message);
    const bool received = zmq_msg_recv(&message, socket_, wait_ms > 0 ? 0 : ZMQ_DONTWAIT) >= 0;
    if (received) bytes.assign(static_cast<const char*>(zmq_msg_data(&message)), zmq_msg_size(&message));
    zmq_msg_close(&message);
    return received;
}

}  // namespace cobot
