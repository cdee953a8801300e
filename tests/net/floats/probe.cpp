// Built several times, each with other flags and another name for PROBE.

#include <gamekit/net/detail/arithmetic.hpp>

gamekit::net::detail::Arithmetic PROBE() { // NOLINT(readability-identifier-naming)
    struct Input {};
    return gamekit::net::detail::probeArithmetic<Input>();
}
