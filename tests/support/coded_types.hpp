#pragma once

// Types that are described by enum names, codecs and transient members, and types that are awkward to walk.

#include <gamekit/core/entity_id.hpp>
#include <gamekit/values/enum_names.hpp>
#include <gamekit/values/fields.hpp>
#include <gamekit/values/value_codec.hpp>

#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace support {

enum class Job : std::int8_t { Fired = -1, Idle, Miner };

struct Switches {
    unsigned lit : 1 = 0;
    unsigned level : 3 = 0;
};

/// Hides its id, and is never null once it has been set.
class Leash {
public:
    Leash() = default;
    explicit Leash(gamekit::EntityId holder) : holder_{holder} {}
    [[nodiscard]] gamekit::EntityId holder() const { return holder_; }

private:
    gamekit::EntityId holder_;
};

struct Worker {
    Job job = Job::Idle;
    Switches switches;
    std::bitset<5> skills;
    std::bitset<70> seen;
    std::chrono::milliseconds shift{};
    std::chrono::duration<float> rest{};
    std::shared_ptr<int> cache;
};

struct Span {
    double from;
    double to;
};

#pragma pack(push, 1)
struct Packed {
    char mark;
    double weight;
    Span span;
    std::int32_t cells[2];
};
#pragma pack(pop)

struct alignas(4096) Aligned {
    int value = 0;
};

} // namespace support

template <>
inline constexpr auto gamekit::enumNames<support::Job> =
    std::array{enumName("fired", support::Job::Fired), enumName("idle", support::Job::Idle),
               enumName("miner", support::Job::Miner), enumName("digger", support::Job::Miner)};

template <>
struct gamekit::ValueCodec<support::Switches> {
    static std::uint8_t encode(const support::Switches& switches) {
        return static_cast<std::uint8_t>(switches.lit | (switches.level << 1));
    }
    static std::optional<support::Switches> decode(std::uint8_t bits) {
        return bits < 16 ? std::optional{support::Switches{bits & 1U, (bits >> 1U) & 7U}} : std::nullopt;
    }
};

template <>
struct gamekit::ValueCodec<support::Leash> {
    static EntityId encode(const support::Leash& leash) { return leash.holder(); }
    static support::Leash decode(EntityId holder) {
        if (!holder) {
            throw std::invalid_argument{"a leash needs a holder"};
        }
        return support::Leash{holder};
    }
};

template <>
inline constexpr auto gamekit::fields<support::Worker> = [] {
    using T = support::Worker;
    return std::tuple{field("job", &T::job),       transient(&T::cache),    field("switches", &T::switches),
                      field("skills", &T::skills), field("seen", &T::seen), field("shift", &T::shift),
                      field("rest", &T::rest)};
}();

template <>
inline constexpr auto gamekit::fields<support::Span> =
    std::tuple{field("from", &support::Span::from), field("to", &support::Span::to)};

template <>
inline constexpr auto gamekit::fields<support::Packed> = [] {
    using T = support::Packed;
    return std::tuple{field("mark", &T::mark), field("weight", &T::weight), field("span", &T::span),
                      field("cells", &T::cells)};
}();

template <>
inline constexpr auto gamekit::fields<support::Aligned> = std::tuple{field("value", &support::Aligned::value)};
