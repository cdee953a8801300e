#pragma once

#include <gamekit/values/fields.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace support {

/// Thrown by test code, so that it can't be mistaken for one of the library's errors.
struct Boom : std::runtime_error {
    explicit Boom(const char* what = "boom") : std::runtime_error{what} {}
};

struct alignas(256) OverAligned {
    int value = 0;

    [[nodiscard]] bool isAligned() const { return reinterpret_cast<std::uintptr_t>(this) % alignof(OverAligned) == 0; }
};

struct Empty {};

struct NoDefault {
    explicit NoDefault(int initial) : value{initial} {}
    int value;
};

struct MoveOnly {
    explicit MoveOnly(int initial) : value{std::make_unique<int>(initial)} {}
    std::unique_ptr<int> value;
};

/// Can be copied and moved into a new object, but never assigned.
struct NonAssignable {
    const int value;
};

struct NonMovable {
    explicit NonMovable(int initial) : value{initial} {}
    NonMovable(const NonMovable&) = delete;
    NonMovable& operator=(const NonMovable&) = delete;
    int value;
};

/// Keeps the caller's counter equal to the number of its instances, moved-from ones included.
class Counted {
public:
    explicit Counted(int& alive, int initial = 0) : value{initial}, alive_{&alive} { ++*alive_; }
    Counted(const Counted& other) noexcept : value{other.value}, alive_{other.alive_} { ++*alive_; }
    Counted& operator=(const Counted& other) noexcept {
        Counted copy{other};
        std::swap(value, copy.value);
        std::swap(alive_, copy.alive_);
        return *this;
    }
    ~Counted() { --*alive_; }

    int value;

private:
    int* alive_;
};

/// Each copy or move, by construction or assignment, counts the caller's fuse down; the one that reaches 0 throws
/// Boom. A fuse of N fails the Nth, and a fuse of 0 never fails.
class Throwing {
public:
    explicit Throwing(int& fuse, int initial = 0) : value{initial}, fuse_{&fuse} {}
    Throwing(const Throwing& other) : value{other.value}, fuse_{other.fuse_} { burn(); }
    Throwing& operator=(const Throwing& other) {
        Throwing copy{other};
        std::swap(value, copy.value);
        std::swap(fuse_, copy.fuse_);
        return *this;
    }
    ~Throwing() = default;

    int value;

    static constexpr auto listed() {
        return std::tuple{gamekit::field("value", &Throwing::value), gamekit::transient(&Throwing::fuse_)};
    }

private:
    void burn() {
        if (*fuse_ <= 0) {
            return;
        }
        if (--*fuse_ == 0) {
            throw Boom{};
        }
    }

    int* fuse_;
};

/// Runs an action in its destructor, once however often it was moved.
class OnDestroy {
public:
    explicit OnDestroy(std::function<void()> action) : action_{std::move(action)} {}
    OnDestroy(OnDestroy&& other) noexcept : action_{std::exchange(other.action_, nullptr)} {}
    OnDestroy& operator=(OnDestroy&&) = delete;
    ~OnDestroy() {
        if (action_) {
            action_();
        }
    }

private:
    std::function<void()> action_;
};

} // namespace support

template <>
inline constexpr auto gamekit::fields<support::Throwing> = support::Throwing::listed();
