#pragma once

// The bodies of net.hpp. See compiled.hpp.

#include "net/cues.ipp"
#include "net/detail/arithmetic.ipp"
#include "net/detail/blending.ipp"
#include "net/detail/replay/replay_handle.ipp"
#include "net/detail/rules.ipp"
#include "net/detail/session/session_handle.ipp"
#include "net/impaired_transport.ipp"
#include "net/profile.ipp"
#include "net/simulated_network.ipp"
