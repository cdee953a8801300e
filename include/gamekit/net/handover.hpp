#pragma once

#include <memory>

namespace gamekit::net {

namespace detail {
struct Legacy;
class SessionCore;
} // namespace detail

/// All that one peer needs to go on with a match under another host: see Session::handover. It is a value, which
/// outlives its session and may be used again.
class Handover {
public:
    /// Of no match.
    Handover() = default;

private:
    friend detail::SessionCore;

    std::shared_ptr<const detail::Legacy> legacy_;
};

} // namespace gamekit::net
