#pragma once

// Timers and messages that are simulation state. Needs only the standard library.

#include "timers/calls.hpp"
#include "timers/handle.hpp"
#include "timers/queue.hpp"
