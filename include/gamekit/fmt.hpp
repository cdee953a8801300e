#pragma once

// Formatters, and views into a running World. Needs fmt 9.1 or later.
// The views are for people: their layout may change between releases. They change nothing, and systems may call them.

#include "fmt/format_graphviz.hpp"
#include "fmt/format_stores.hpp"
#include "fmt/format_tree.hpp"
#include "fmt/format_values.hpp"
#include "fmt/formatters.hpp"
#include "gamekit.hpp"
