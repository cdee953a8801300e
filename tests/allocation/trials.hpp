#pragma once

#include "scene.hpp"

#include <cstdint>
#include <initializer_list>

namespace faults {

/// What a call promises when a step of it fails. None may leak.
enum class Promise : std::uint8_t {
    CannotFail,          ///< It neither allocates nor copies. If a custom store does and fails, it still completes.
    Unchanged,           ///< Nothing has changed, and calling again gives what one call would have.
    UnchangedOrDone,     ///< As Unchanged, or else it has taken its whole effect.
    UnchangedOrAsStated, ///< As Unchanged; or a move or a custom store failed, and `stated` holds.
};

struct Operation {
    const char* name;
    void (*call)(Scene&);
    Promise promise = Promise::Unchanged;
    void (*prepare)(Scene&) = nullptr;
    bool (*stated)(Scene&) = nullptr;
};

/// Runs each operation on each kind of store, failing its Nth allocation and then its Nth copy, for every N.
void failEveryStep(std::initializer_list<Operation> operations);

} // namespace faults
