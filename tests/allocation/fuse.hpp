#pragma once

#include <cstdint>
#include <utility>

namespace faults {

/// What is made to fail. `Copy` covers moves and assignments too.
enum class Fault : std::uint8_t { Allocation, Copy };

/// Fails one step of one kind: the one that counts `remaining` down to 0.
struct Fuse {
    [[nodiscard]] bool blows(Fault step) noexcept {
        if (step != fault || remaining == 0) {
            return false;
        }
        return --remaining == 0;
    }

    Fault fault = Fault::Allocation;
    int remaining = 0;
};

inline Fuse fuse;

/// Keeps the tests' own bookkeeping from failing.
class Unarmed {
public:
    Unarmed() noexcept : remaining_{std::exchange(fuse.remaining, 0)} {}
    Unarmed(const Unarmed&) = delete;
    Unarmed& operator=(const Unarmed&) = delete;
    ~Unarmed() { fuse.remaining = remaining_; }

private:
    int remaining_;
};

} // namespace faults
