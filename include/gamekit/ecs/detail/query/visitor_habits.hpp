#pragma once

#include "../../../core/detail/vector.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// Visits one part of an eachParallel. There is one such function for each type of visitor.
using PartFunction = void (*)(const void* work, std::size_t part);

/// Whether a visitor makes calls that wait for their turn. It decides who does the work, and never the result.
enum class Habit : std::uint8_t { Unknown, NeverWaited, Waits };

/// What a World has seen of the visitors of its eachParallel calls.
class VisitorHabits {
public:
    /// The reference holds until the next call.
    Habit& of(PartFunction visitor) {
        for (Entry& entry : entries_) {
            if (entry.visitor == visitor) {
                return entry.habit;
            }
        }
        return entries_.push_back({visitor, Habit::Unknown}).habit;
    }

private:
    struct Entry {
        PartFunction visitor;
        Habit habit;
    };

    Vector<Entry> entries_;
};

} // namespace gamekit::detail
