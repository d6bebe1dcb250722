// The conversation with the brain: greeting, sending the map, ticks and their answers, and getting back in touch.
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

    // Takes in what the brain has said, and greets it if need be. Call before each tick: only in lock-step does this
    // wait, and it touches the socket only when something is expected.
    void listen(double now);

    bool ready() const { return ready_; }
    bool wants_tick() const { return ready_ && sent_ - answered_ < kMostUnanswered; }
    bool take_welcome() { return std::exchange(welcomed_, false); }  // True once after each Welcome
    const std::string& status() const { return status_; }

    // These set the epoch and number. False if the tick did not leave.
    bool send(wire::Tick& tick);
    void send(wire::Truth& truth);

private:
    static constexpr int kMostUnanswered = 4;

    template <class Message>
    bool post(const Message& message);
    bool expecting() const { return !ready_ || answered_ < sent_; }
    void connect();
    void greet(double now);
    void wait_for_brain();
    bool receive(int wait_ms);
    void take(wire::Rubbish& reply);
    void take(wire::OtherVersion& reply);
    void take(wire::NeedMap& reply);
    void take(wire::Welcome& reply);
    void take(wire::Orders& reply);
    void take(wire::Rejoin& reply);
    void take(wire::Refusal& reply);
    void refused(const std::string& why);
    void lose_touch(const std::string& why);
    void report_alone(const std::string& why);
    void report(const std::string& status);
    void complain(const char* fault);

    Listener listener_;
    Socket socket_;
    Options options_;
    wire::Hello hello_;
    MapFile map_;
    std::string buffer_, status_;
    std::uint32_t sessions_ = 0;
    bool active_ = false, ready_ = false, welcomed_ = false, complained_ = false;
    bool connected_ = false;  // The status says so
    bool patient_ = true;     // False once lock-step has given up, until the next Welcome
    int sent_ = 0, answered_ = 0, unsent_hellos_ = 0;
    std::array<float, 16> tick_times_{};  // By sequence number, for the latest ticks
    double now_ = 0, next_hello_ = 0, last_heard_ = 0;
};

}  // namespace cobot
