// The least that looks like a dedicated server: a console, a clock, and a sleep between frames.
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <ctime>

int main() {
    for (;;) {
        pollfd console{0, POLLIN, 0};
        char key = 0;
        while (poll(&console, 1, 0) > 0 && read(0, &key, 1) == 1) {
            timespec now{};
            clock_gettime(CLOCK_MONOTONIC, &now);
            switch (key) {
            case 'e':
                std::printf("\x1b[0m%ld\n", (now.tv_sec * 1000) + (now.tv_nsec / 1000000));
                break;
            case 'l': // Read by the C++ library, which is not the engine.
                std::printf("%ld\n", std::chrono::steady_clock::now().time_since_epoch().count());
                break;
            case 't':
                std::printf("%ld\n", time(nullptr));
                break;
            case 'c':
                std::puts("Crash: signal 11");
                return 0;
            case 'h':
                pause();
            }
            std::fflush(stdout);
        }
        usleep(100);
    }
}
