#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../entity/entity.hpp"
#include "../storage.hpp"
#include "objects.hpp"

#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// Takes members out of a World, with all below them, by the shortest way that nobody can tell from the full one.
class Disposal final : public Cascade {
public:
    Disposal(Storage& storage, Objects& objects) noexcept : storage_{&storage}, objects_{&objects} {
        objects.setCascade(*this);
    }

    /// Disposes a live member that has no object, no links, no sources and only direct values. False for any other.
    GAMEKIT_DETAIL_HOT static bool disposeLone(Storage& storage, const Objects& objects, EntityId id) noexcept {
        const std::uint32_t index = id.index();
        const Shape& shape = storage.shapeAt(index);
        if (objects.objectAt(index) != nullptr || !shape.direct) [[unlikely]] {
            return false;
        }
        if (storage.signatures.hasMarks(index) || !storage.isFlat()) {
            return disposeIfLone(storage, id);
        }
        storage.ids().release(id); // first, since its addresses are known sooner
        Signatures::dropSpawnedValues(index, shape);
        return true;
    }

    void dispose(const Entity* given, EntityId id);

    /// Disposes a live member whose tree is free.
    void disposeUnguarded(EntityId id, FirstError& errors, Release release = Release::BeforeHooks);

    EntityPtr remove(EntityId id);

    /// If the objects can't be built, this throws and has changed nothing.
    EntityPtr removeUnguarded(EntityId id, FirstError& errors);

    /// It stops at one whose tree's hooks are running, which is left to an outer disposal or else to the next flush.
    void disposeCondemned(FirstError& errors) override;

    /// Closes the World and disposes its roots in id order.
    void close(FirstError& errors);

private:
    /// The rest of `disposeLone`, where there is more to check.
    static bool disposeIfLone(Storage& storage, EntityId id) noexcept;

    void disposeSubtree(EntityId id, FirstError& errors, Release release, OnFailure onFailure);

    [[nodiscard]] bool isDirectBelow(std::uint32_t top) const noexcept;

    /// Disposes a root that has no object, though observers and destructors may ask for some.
    void disposeObserved(EntityId id, FirstError& errors, Release release);

    Storage* storage_;
    Objects* objects_;
    bool cascading_ = false;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "disposal.ipp"
#endif
