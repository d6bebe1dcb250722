// Preloaded into an unpatched server by `cobot match`, to run it frame by frame in virtual time.
//
// The engine sleeps once between frames. Here that sleep moves the engine's monotonic clock on by
// one frame and returns at once. Everyone else keeps the real clock, or libzmq's time-outs would
// never fire.
//
// The driver (brain/cobot/lab/host/server.py) holds the other end of the socket COBOT_CLOCK_FD. It writes
// a count of frames; the server runs them, answers with a FrameCost for each, and waits for the
// next count. When the driver goes, so does the server.
//
// time() always gives COBOT_CLOCK_SEED, since the engine and other bots seed themselves from it.

#include <dlfcn.h>
#include <link.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace {

constexpr std::int64_t ns_per_second = 1'000'000'000;
constexpr std::int64_t frame_ns = 10'000'000;
constexpr std::size_t max_frames_per_step = 1000;
constexpr std::array engine_libraries{"/libxash.so", "/engine_i486.so"};

// The game thread's work between two sleeps, whoever's bots caused it.
struct FrameCost {
    std::int64_t cpu_ns;
    std::int64_t wall_ns;
};

struct AddressRange {
    std::uintptr_t begin;
    std::uintptr_t end;
};

struct State {
    std::array<AddressRange, 8> engine_code{};
    std::size_t engine_ranges = 0;
    std::int64_t now_ns = ns_per_second;
    std::array<FrameCost, max_frames_per_step> costs{};
    std::uint32_t frames_run = 0;
    std::uint32_t frames_allowed = 0;
    FrameCost frame_start{};
};

State state;
thread_local bool on_game_thread = false;

template <typename Function>
Function* next_definition(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

long number_from_environment(const char* name) {
    const char* text = std::getenv(name);
    return text == nullptr ? -1 : std::strtol(text, nullptr, 10);
}

int real_clock_gettime(clockid_t clock, timespec* out) {
    static auto* const real = next_definition<decltype(clock_gettime)>("clock_gettime");
    return real(clock, out);
}

std::int64_t real_ns(clockid_t clock) {
    timespec now{};
    real_clock_gettime(clock, &now);
    return (now.tv_sec * ns_per_second) + now.tv_nsec;
}

int add_if_engine(dl_phdr_info* module, std::size_t /*size*/, void* /*data*/) {
    const char* path = module->dlpi_name;
    const bool is_program = *path == '\0';
    const auto in_path = [path](const char* name) { return std::strstr(path, name) != nullptr; };
    if (!is_program && std::none_of(engine_libraries.begin(), engine_libraries.end(), in_path)) {
        return 0;
    }
    for (int i = 0; i < module->dlpi_phnum && state.engine_ranges < state.engine_code.size(); ++i) {
        const auto& segment = module->dlpi_phdr[i];
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
            const std::uintptr_t begin = module->dlpi_addr + segment.p_vaddr;
            state.engine_code[state.engine_ranges++] = {begin, begin + segment.p_memsz};
        }
    }
    return 0;
}

void find_engine() {
    state.engine_ranges = 0;
    dl_iterate_phdr(add_if_engine, nullptr);
}

[[gnu::constructor]] void start() {
    on_game_thread = true;
    find_engine();
}

bool is_engine(const void* caller) {
    const auto address = reinterpret_cast<std::uintptr_t>(caller);
    return on_game_thread &&
           std::any_of(state.engine_code.begin(), state.engine_code.begin() + state.engine_ranges,
                       [address](AddressRange range) { return range.begin <= address && address < range.end; });
}

void report_and_wait() {
    static const int driver = static_cast<int>(number_from_environment("COBOT_CLOCK_FD"));
    const std::size_t bytes = state.frames_run * sizeof(FrameCost);
    if (send(driver, state.costs.data(), bytes, MSG_NOSIGNAL) < 0) {
        _exit(EXIT_FAILURE);
    }
    ssize_t received = 0;
    do {
        received = recv(driver, &state.frames_allowed, sizeof state.frames_allowed, MSG_WAITALL);
    } while (received < 0 && errno == EINTR);
    if (received != sizeof state.frames_allowed || state.frames_allowed > max_frames_per_step) {
        _exit(EXIT_FAILURE);
    }
    state.frames_run = 0;
}

FrameCost read_real_clocks() { return {real_ns(CLOCK_THREAD_CPUTIME_ID), real_ns(CLOCK_MONOTONIC)}; }

void next_frame() {
    FrameCost now = read_real_clocks();
    if (state.frames_run < state.frames_allowed) {
        state.costs[state.frames_run++] = {now.cpu_ns - state.frame_start.cpu_ns,
                                           now.wall_ns - state.frame_start.wall_ns};
    }
    if (state.frames_run == state.frames_allowed) {
        report_and_wait();
        now = read_real_clocks();
    }
    state.frame_start = now;
    state.now_ns += frame_ns;
}

}  // namespace

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int clock_gettime(clockid_t clock, timespec* out) noexcept {
    if (clock != CLOCK_MONOTONIC || !is_engine(__builtin_return_address(0))) {
        return real_clock_gettime(clock, out);
    }
    out->tv_sec = static_cast<time_t>(state.now_ns / ns_per_second);
    out->tv_nsec = static_cast<long>(state.now_ns % ns_per_second);
    return 0;
}

int nanosleep(const timespec* duration, timespec* left) {
    static auto* const real = next_definition<decltype(nanosleep)>("nanosleep");
    if (!is_engine(__builtin_return_address(0))) {
        return real(duration, left);
    }
    next_frame();
    return 0;
}

int usleep(useconds_t duration) {
    static auto* const real = next_definition<decltype(usleep)>("usleep");
    if (!is_engine(__builtin_return_address(0))) {
        return real(duration);
    }
    next_frame();
    return 0;
}

time_t time(time_t* out) noexcept {
    static const time_t seed = number_from_environment("COBOT_CLOCK_SEED");
    if (out != nullptr) {
        *out = seed;
    }
    return seed;
}

// Metamod asks for RTLD_DEEPBIND, with which a plugin would find the C library's time() before ours.
void* dlopen(const char* path, int flags) noexcept {
    static auto* const real = next_definition<decltype(dlopen)>("dlopen");
    void* library = real(path, flags & ~RTLD_DEEPBIND);
    if (on_game_thread) {
        find_engine();
    }
    return library;
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
