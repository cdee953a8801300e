#pragma once

#include "sequence.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace model {

/// The types of error, as bits. Where a call is wrong in several ways, the model allows the error of any of them.
enum ErrorBit : unsigned { Duplicate = 1, Missing = 2, Stale = 4, Invalid = 8, Conflict = 16, Full = 32 };

inline constexpr std::string_view REFUSED = "refused";

/// One thing that was seen: a result, an error or a callback.
struct Note {
    std::string_view what;
    std::int64_t value = 0;
};

/// The library or the model, with the slots that a sequence works on.
class Contender {
public:
    Contender() = default;
    Contender(const Contender&) = delete;
    Contender& operator=(const Contender&) = delete;
    virtual ~Contender() = default;

    /// All that was seen during the step, and then the state that it left.
    virtual const std::vector<Note>& play(const Step& step) = 0;

    /// Steps and reactions so far.
    [[nodiscard]] virtual std::size_t operationCount() const = 0;
};

std::unique_ptr<Contender> makeLibrary(const Sequence& sequence);
std::unique_ptr<Contender> makeModel(const Sequence& sequence);

} // namespace model
