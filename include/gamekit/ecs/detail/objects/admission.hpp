#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../entity/entity.hpp"
#include "../storage.hpp"
#include "objects.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Makes members that start as objects: new ones, and those that a game has built.
class Admission : Pinned {
public:
    Admission(Storage& storage, Objects& objects) noexcept : storage_{&storage}, objects_{&objects} {}

    EntityPtr create();

    EntityId adopt(Entity& entity);

    void requireAdoptable(const Site& site, Entity& entity) const;

    /// After this, an object can be welcomed at the index, below `parent` unless that is kNoIndex.
    void prepare(std::uint32_t index, std::uint32_t parent);

    /// Pairs an adoptable object with an id that has just been enrolled, and activates it if it is a root.
    void welcome(const EntityPtr& entity, EntityId id, FirstError& errors);

private:
    EntityId admit(const char* operation, const char* remedy, std::uint32_t parent);

    EntityId allocateAndPrepare(std::uint32_t parent);

    Storage* storage_;
    Objects* objects_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "admission.ipp"
#endif
