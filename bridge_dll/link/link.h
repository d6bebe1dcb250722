// The session with the brain: the handshake, sending the map, ticks and their orders, and reconnecting.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <utility>

#include "link/codec.h"
#include "link/map_file.h"
#include "link/socket.h"

namespace cobot {

class Link {
public:
    struct Options {
        std::string address, key_file;
        std::uint32_t seed = 0;
        bool lockstep = false;
        double timeout = 0;  // Real seconds that lock-step waits
    };
    // Gets each Orders with the time of the tick it answers.
    using Listener = std::function<void(wire::Orders&, double sensed_at)>;

    explicit Link(Listener listener) : listener_(std::move(listener)) {}

    // A session is one map. Begin again when the options change.
    void begin(const std::string& map, const Options& options);
    void end();

    // Reads the brain's replies, and sends Hello while there is no session. Call it before each tick. It waits only
    // in lock-step, and touches the socket only when a reply is due.
    void listen(double now);

    bool ready() const { return ready_; }
    bool baking() const { return baking_; }  // Listen on every frame meanwhile, to keep the wait short.
    bool wants_tick() const { return ready_ && sent_ - answered_ < kMostUnanswered; }
    bool take_welcome() { return std::exchange(welcomed_, false); }  // True once after each Welcome
    const std::string& status() const { return status_; }

    // These fill in the session's epoch, and a tick's sequence number. False if the tick could not be sent.
    bool send(wire::Tick& tick);
    void send(wire::Truth& truth);

private:
    static constexpr int kMostUnanswered = 4;

    template <class Message>
    bool encode_and_send(const Message& message);
    bool awaits_reply() const { return !ready_ || answered_ < sent_; }
    void connect();
    void send_hello(double now);
    void send_chunk(const wire::NeedMap& asked, std::string_view chunk);
    void wait_for_brain();
    bool receive(int wait_ms);
    void handle(wire::Malformed& reply);
    void handle(wire::OtherVersion& reply);
    void handle(wire::NeedMap& reply);
    void handle(wire::Welcome& reply);
    void handle(wire::Orders& reply);
    void handle(wire::Rejoin& reply);
    void handle(wire::Refusal& reply);
    void retry_later(const std::string& why);
    void mark_disconnected(const std::string& why);
    void report_no_brain(const std::string& why);
    void report(const std::string& status);
    void log_once(const char* fault);

    Listener listener_;
    Socket socket_;
    Options options_;
    wire::Hello hello_;
    MapFile map_;
    std::string buffer_, status_;
    std::uint32_t sessions_ = 0;
    bool active_ = false, ready_ = false, welcomed_ = false, logged_fault_ = false;
    bool status_is_connected_ = false, baking_ = false, cycle_is_read_ = false;
    bool lockstep_waits_ = true;  // False once lock-step has given up, until the next Welcome
    int sent_ = 0, answered_ = 0, unsent_hellos_ = 0;
    std::array<float, 16> tick_times_{};  // By sequence number, for the latest ticks
    double now_ = 0, next_hello_ = 0, last_heard_ = 0;
};

}  // namespace cobot
