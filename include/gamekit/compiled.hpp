#pragma once

// gamekit's bodies, for a game that compiles it once without CMake. Define GAMEKIT_COMPILED in every file, and include
// this in exactly one. For the inspector, include <imgui.h> before it.

#ifndef GAMEKIT_COMPILED
#error "define GAMEKIT_COMPILED for every file of the game, or don't include gamekit/compiled.hpp"
#endif

#include "ecs.ipp"
#include "gamekit.ipp"
#include "imgui.ipp"
#include "json.ipp"
#include "json_schema.ipp"
#include "mods.ipp"
#include "net.ipp"
#include "reflection.ipp"
#include "wire.ipp"
