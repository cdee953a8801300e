#pragma once

// Visiting a query in an order of the game's own. Needs only the standard library.

#include "sorting/query_sorter.hpp"
