#pragma once

#include <cstddef>
#include <string_view>

namespace gamekit {

/// The phase or system that a tracer is told about. The names end in a null and last until the schedule changes.
struct ScheduleSpan {
    std::string_view phase;       ///< The phase, or the one that the system belongs to.
    std::string_view system = ""; ///< The system's name; empty for a phase and for an unnamed system.
    std::size_t systemIndex = 0;  ///< The system's place within its phase. Removing others doesn't change it.
    bool isSystem = false;        ///< False for a whole phase, which includes its flush.
};

} // namespace gamekit
