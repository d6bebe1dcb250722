#include "link/link.h"

#include <chrono>

#include "engine/engine.h"
#include "engine/text.h"

namespace cobot {
namespace {

constexpr double kHelloEvery = 0.5;    // Seconds
constexpr double kRetryRefusal = 5;    // Seconds
constexpr double kSilenceAllowed = 2;  // Seconds
constexpr int kMostRepliesAtOnce = 8;
constexpr int kHellosPerConnection = 4;

}  // namespace

template <class Message>
bool Link::post(const Message& message) {
    wire::encode(message, buffer_);
    return socket_.send(buffer_);
}

void Link::begin(const std::string& map, const Options& options) {
    end();
    const bool moved = options.address != options_.address || options.key_file != options_.key_file;
    options_ = options;
    if (!map_.open(map)) {
        report_alone(map_.path() + " is unreadable or over 64 MB, so the brain cannot be sent it");
        return;
    }
    hello_.epoch = ++sessions_;
    hello_.map = text::clean(map, 128);
    hello_.map_crc = map_.crc();
    hello_.map_bytes = map_.size();
    hello_.seed = options.seed;
    hello_.lockstep = options.lockstep;
    active_ = patient_ = true;
    complained_ = false;
    next_hello_ = sent_ = answered_ = unsent_hellos_ = 0;
    if (moved) socket_.close();
}

void Link::end() {
    if (active_) post(wire::Goodbye{wire::Goodbye::kTag, hello_.epoch});
    active_ = ready_ = false;
    map_.release();
}

void Link::connect() {
    const std::string failure = socket_.open(options_.address, engine::read_text(options_.key_file));
    if (!failure.empty()) refused("cannot use cobot_brain " + options_.address + ": " + failure);
}

void Link::listen(double now) {
    now_ = now;
    if (!active_) return;
    if (!socket_.is_open() && now >= next_hello_) connect();
    if (options_.lockstep && patient_) wait_for_brain();
    for (int count = 0; count < kMostRepliesAtOnce && expecting() && receive(0); ++count) {
    }
    if (!expecting()) last_heard_ = now;
    if (ready_ && now - last_heard_ > kSilenceAllowed) lose_touch("the brain has stopped answering");
    if (!ready_ && socket_.is_open() && now >= next_hello_) greet(now);
}

void Link::greet(double now) {
    next_hello_ = now + kHelloEvery;
    if (post(hello_)) {
        unsent_hellos_ = 0;
    } else if (++unsent_hellos_ % kHellosPerConnection == 0) {
        if (status_.empty() || connected_) {
            report_alone("no brain at " + options_.address + ": start one with `cobot serve`");
        }
        connect();  // ZeroMQ gives up for good on a peer that fails its handshake or sends too much.
    }
}

// Game time stands still meanwhile, so a match does not depend on how fast the brain is.
void Link::wait_for_brain() {
    using Clock = std::chrono::steady_clock;
    constexpr int kConnectingMs = 5, kWaitingMs = 500;
    const auto deadline = Clock::now() + std::chrono::duration<double>(options_.timeout);
    while (expecting() && patient_) {
        const bool greeting = !ready_ && now_ >= next_hello_;
        const bool connecting = greeting && !post(hello_);
        if (greeting && !connecting) next_hello_ = now_ + kHelloEvery;
        if (!receive(connecting ? kConnectingMs : kWaitingMs)) next_hello_ = 0;
        if (expecting() && Clock::now() > deadline) {
            patient_ = false;
            lose_touch("lock-step: no answer from the brain at " + options_.address + " within cobot_lockstep_timeout");
        }
    }
}

bool Link::receive(int wait_ms) {
    if (!socket_.receive(buffer_, wait_ms)) return false;
    int dropped = 0;
    wire::Reply reply = wire::decode(buffer_, dropped);
    if (dropped > 0) complain("dropped an order from the brain that was out of range");
    std::visit([&](auto& it) { take(it); }, reply);
    return true;
}

void Link::take(wire::Rubbish& /*reply*/) { complain("dropped a message from the brain that made no sense"); }

void Link::take(wire::OtherVersion& reply) {
    refused("the brain speaks protocol version " + std::to_string(reply.version) + " and this bridge version " +
            std::to_string(wire::kVersion) + ": install both from one release");
}

void Link::take(wire::Refusal& reply) {
    if (reply.epoch == hello_.epoch) refused("the brain refused: " + reply.reason);
}

void Link::take(wire::NeedMap& reply) {
    if (reply.epoch != hello_.epoch || ready_) return;
    const std::string_view chunk = map_.chunk(reply.offset);
    if (chunk.empty()) return;
    post(wire::MapChunk{wire::MapChunk::kTag, hello_.epoch, reply.offset, {chunk.begin(), chunk.end()}});
    next_hello_ = now_ + kHelloEvery;
}

void Link::take(wire::Welcome& reply) {
    if (reply.epoch != hello_.epoch) return;
    welcomed_ = true;
    if (ready_) return;
    ready_ = patient_ = true;
    answered_ = sent_;
    map_.release();
    std::string().swap(buffer_);
    report("connected to the brain at " + options_.address);
    connected_ = true;
}

// Orders hold only what changed, so those that come late, after a freeze, still count.
void Link::take(wire::Orders& reply) {
    const int age = sent_ - reply.seq;
    if (reply.epoch != hello_.epoch || reply.seq == 0 || age < 0 || age >= static_cast<int>(tick_times_.size())) return;
    answered_ = std::max(answered_, reply.seq);
    last_heard_ = now_;
    listener_(reply, tick_times_[static_cast<std::size_t>(reply.seq) % tick_times_.size()]);
}

void Link::take(wire::Rejoin& reply) {
    if (reply.epoch == hello_.epoch && ready_) lose_touch("the brain has restarted");
}

bool Link::send(wire::Tick& tick) {
    tick.epoch = hello_.epoch;
    tick.seq = sent_ + 1;
    if (!post(tick)) {
        lose_touch("lost the brain at " + options_.address);
        return false;
    }
    tick_times_[static_cast<std::size_t>(++sent_) % tick_times_.size()] = tick.time;
    return true;
}

void Link::send(wire::Truth& truth) {
    truth.epoch = hello_.epoch;
    post(truth);
}

void Link::refused(const std::string& why) {
    lose_touch((options_.lockstep ? "lock-step: " : "") + why);
    patient_ = false;
    next_hello_ = now_ + kRetryRefusal;
}

void Link::lose_touch(const std::string& why) {
    ready_ = false;
    next_hello_ = 0;
    report_alone(why);
}

void Link::report_alone(const std::string& why) { report(why + "; the bots play on without it"); }

void Link::report(const std::string& status) {
    connected_ = false;
    if (status != status_) engine::log(status);
    status_ = status;
}

void Link::complain(const char* fault) {
    if (!std::exchange(complained_, true))
        engine::log(fault + std::string("; no more of these are logged on this map"));
}

}  // namespace cobot
