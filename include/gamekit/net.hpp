#pragma once

// Rollback sessions and replays. Needs only the standard library; enet.hpp adds a transport for real networks.

#include "net/cues.hpp"
#include "net/handover.hpp"
#include "net/impaired_transport.hpp"
#include "net/limits.hpp"
#include "net/link.hpp"
#include "net/notices.hpp"
#include "net/options.hpp"
#include "net/profile.hpp"
#include "net/replay.hpp"
#include "net/session.hpp"
#include "net/simulated_network.hpp"
#include "net/smoothed.hpp"
#include "net/tick.hpp"
#include "net/transport.hpp"
#include "wire.hpp"
