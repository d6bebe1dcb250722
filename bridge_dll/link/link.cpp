#include "link/link.h"

#include <chrono>

#include "engine/engine.h"
#include "engine/text.h"
#include "link/map_cycle.h"

namespace cobot {
namespace {

constexpr double kHelloEvery = 0.5;    // Seconds
constexpr double kRetryRefusal = 5;    // Seconds
constexpr double kSilenceAllowed = 2;  // Seconds
constexpr int kMostRepliesAtOnce = 8;
constexpr int kHellosPerConnection = 4;

}  // namespace

template <class Message>
bool Link::encode_and_send(const Message& message) {
    wire::encode(message, buffer_);
    return socket_.send(buffer_);
}

void Link::begin(const std::string& map, const Options& options) {
    end();
    const bool endpoint_changed = options.address != options_.address || options.key_file != options_.key_file;
    options_ = options;
    if (!map_.open(map)) {
        report_no_brain(map_.path() + " is unreadable or over 64 MB, so the brain cannot be sent it");
        return;
    }
    hello_.epoch = ++sessions_;
    hello_.map = text::clean(map, 128);
    hello_.map_crc = map_.crc();
    hello_.map_bytes = map_.size();
    hello_.seed = options.seed;
    hello_.lockstep = options.lockstep;
    hello_.cycle.clear();
    cycle_is_read_ = options.lockstep;
    active_ = lockstep_waits_ = true;
    logged_fault_ = false;
    next_hello_ = sent_ = answered_ = unsent_hellos_ = 0;
    if (endpoint_changed) socket_.close();
}

void Link::end() {
    if (active_) encode_and_send(wire::Goodbye{wire::Goodbye::kTag, hello_.epoch});
    active_ = ready_ = baking_ = false;
    map_.release();
}

void Link::connect() {
    const std::string failure = socket_.open(options_.address, engine::read_text(options_.key_file));
    if (!failure.empty()) retry_later("cannot use cobot_brain " + options_.address + ": " + failure);
}

void Link::listen(double now) {
    now_ = now;
    if (!active_) return;
    // Not in begin(), since server.cfg may yet name another cycle.
    if (!std::exchange(cycle_is_read_, true)) hello_.cycle = read_map_cycle(hello_.map);
    if (!socket_.is_open() && now >= next_hello_) connect();
    if (options_.lockstep && lockstep_waits_) wait_for_brain();
    for (int count = 0; count < kMostRepliesAtOnce && awaits_reply() && receive(0); ++count) {
    }
    if (!awaits_reply()) last_heard_ = now;
    if (ready_ && now - last_heard_ > kSilenceAllowed) mark_disconnected("the brain has stopped answering");
    if (!ready_ && socket_.is_open() && now >= next_hello_) send_hello(now);
}

void Link::send_hello(double now) {
    next_hello_ = now + kHelloEvery;
    if (encode_and_send(hello_)) {
        unsent_hellos_ = 0;
    } else if (++unsent_hellos_ % kHellosPerConnection == 0) {
        if (status_.empty() || status_is_connected_) {
            report_no_brain("no brain at " + options_.address + ": start one with `cobot serve`");
        }
        connect();  // ZeroMQ gives up for good on a peer that fails its handshake or sends too much.
    }
}

// Game time stands still meanwhile, so a match does not depend on how fast the brain is.
void Link::wait_for_brain() {
    using Clock = std::chrono::steady_clock;
    constexpr int kConnectingMs = 5, kWaitingMs = 500;
    const auto deadline = Clock::now() + std::chrono::duration<double>(options_.timeout);
    while (awaits_reply() && lockstep_waits_) {
        const bool hello_due = !ready_ && now_ >= next_hello_;
        const bool connecting = hello_due && !encode_and_send(hello_);
        if (hello_due && !connecting) next_hello_ = now_ + kHelloEvery;
        if (!receive(connecting ? kConnectingMs : kWaitingMs)) next_hello_ = 0;
        if (awaits_reply() && Clock::now() > deadline) {
            lockstep_waits_ = false;
            mark_disconnected("lock-step: no answer from the brain at " + options_.address +
                              " within cobot_lockstep_timeout");
        }
    }
}

bool Link::receive(int wait_ms) {
    if (!socket_.receive(buffer_, wait_ms)) return false;
    int dropped = 0;
    wire::Reply reply = wire::decode(buffer_, dropped);
    if (dropped > 0) log_once("dropped an order from the brain that was out of range");
    std::visit([&](auto& it) { handle(it); }, reply);
    return true;
}

void Link::handle(wire::Malformed& /*reply*/) { log_once("dropped a message from the brain that made no sense"); }

void Link::handle(wire::OtherVersion& reply) {
    retry_later("the brain speaks protocol version " + std::to_string(reply.version) + " and this bridge version " +
                std::to_string(wire::kVersion) + ": install both from one release");
}

void Link::handle(wire::Refusal& reply) {
    if (reply.epoch == hello_.epoch) retry_later("the brain refused: " + reply.reason);
}

void Link::handle(wire::NeedMap& reply) {
    const auto number = static_cast<std::size_t>(reply.cycle_map);
    if (reply.epoch != hello_.epoch || number > hello_.cycle.size()) return;
    if (number > 0) {
        send_chunk(reply, cycle_map_chunk(hello_.cycle[number - 1], reply.offset));
    } else if (!ready_) {
        report("the brain is baking " + hello_.map + ", and the bots get no orders until it is done");
        baking_ = status_is_connected_ = true;
        if (reply.offset >= map_.size()) return;
        if (const std::string_view chunk = map_.chunk(reply.offset); !chunk.empty()) send_chunk(reply, chunk);
        next_hello_ = now_ + kHelloEvery;
    }
}

void Link::send_chunk(const wire::NeedMap& asked, std::string_view chunk) {
    encode_and_send(wire::MapChunk{
        wire::MapChunk::kTag, hello_.epoch, asked.offset, {chunk.begin(), chunk.end()}, asked.cycle_map});
}

void Link::handle(wire::Welcome& reply) {
    if (reply.epoch != hello_.epoch) return;
    welcomed_ = true;
    if (ready_) return;
    ready_ = lockstep_waits_ = true;
    answered_ = sent_;
    map_.release();
    std::string().swap(buffer_);
    report("connected to the brain at " + options_.address);
    status_is_connected_ = true;
}

// Orders hold only what changed, so those that come late, after a freeze, still count.
void Link::handle(wire::Orders& reply) {
    const int age = sent_ - reply.seq;
    if (reply.epoch != hello_.epoch || reply.seq == 0 || age < 0 || age >= static_cast<int>(tick_times_.size())) return;
    answered_ = std::max(answered_, reply.seq);
    last_heard_ = now_;
    listener_(reply, tick_times_[static_cast<std::size_t>(reply.seq) % tick_times_.size()]);
}

void Link::handle(wire::Rejoin& reply) {
    if (reply.epoch == hello_.epoch && ready_) mark_disconnected("the brain has restarted, or is to bake the map anew");
}

bool Link::send(wire::Tick& tick) {
    tick.epoch = hello_.epoch;
    tick.seq = sent_ + 1;
    if (!encode_and_send(tick)) {
        mark_disconnected("lost the brain at " + options_.address);
        return false;
    }
    tick_times_[static_cast<std::size_t>(++sent_) % tick_times_.size()] = tick.time;
    return true;
}

void Link::send(wire::Truth& truth) {
    truth.epoch = hello_.epoch;
    encode_and_send(truth);
}

void Link::retry_later(const std::string& why) {
    mark_disconnected((options_.lockstep ? "lock-step: " : "") + why);
    lockstep_waits_ = false;
    next_hello_ = now_ + kRetryRefusal;
}

void Link::mark_disconnected(const std::string& why) {
    ready_ = false;
    next_hello_ = 0;
    report_no_brain(why);
}

void Link::report_no_brain(const std::string& why) { report(why + "; the bots play on without it"); }

void Link::report(const std::string& status) {
    baking_ = status_is_connected_ = false;
    if (status != status_) engine::log(status);
    status_ = status;
}

void Link::log_once(const char* fault) {
    if (!std::exchange(logged_fault_, true))
        engine::log(fault + std::string("; no more of these are logged on this map"));
}

}  // namespace cobot
