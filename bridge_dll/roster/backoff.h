// When bots may join again after a join was undone, so that joining and leaving never becomes a loop.
#pragma once

#include <string>

namespace cobot {

// Exponential back-off. The first failure is retried at once, as it may be an admin's single kick. After the second
// we wait 5 s, and twice as long after each further one, up to 5 minutes. Meanwhile bots join one at a time.
class JoinBackoff {
public:
    // `began` is when that join began. Bots that joined together and fail together count as one failure.
    void fail(double began, const std::string& why);
    void note_join();
    void retry_now() { next_try_ = 0; }

    double seconds_to_wait() const;
    std::string reason() const;  // Of the latest failure; empty once the failures are forgotten

private:
    int failures() const;

    int failures_ = 0;
    double failed_at_ = 0, next_try_ = 0, forgotten_at_ = 0;
    std::string reason_;
};

}  // namespace cobot
