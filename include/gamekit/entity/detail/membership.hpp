#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/key_access.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/keys.hpp"
#include "../../fwd.hpp"
#include "../entity_state.hpp"
#include "part_identity.hpp"

#include <cstdint>

namespace gamekit::detail {

/// Whether a disposal takes the members' ids before the `onDispose` hooks, as World::disposeEntity does, or after them.
enum class Release : bool { AfterHooks, BeforeHooks };

/// What objects need from the World that owns them. Members go by index here, since most have no object. A member
/// that has one has ancestors that have theirs.
class Membership : Pinned {
public:
    enum class Kin : std::uint8_t { Parent, FirstChild, LastChild, Next, Previous };

    /// A neighbour among the members, or kNoIndex.
    [[nodiscard]] virtual std::uint32_t kinOf(std::uint32_t index, Kin kin) const noexcept = 0;

    /// Siblings, owned or not, are in the order of their places.
    [[nodiscard]] virtual std::uint64_t placeOf(std::uint32_t child) const noexcept = 0;
    [[nodiscard]] virtual std::uint64_t takePlace() noexcept = 0;

    /// After this, `link` can't fail for these two.
    virtual void prepareLink(std::uint32_t child, std::uint32_t parent) = 0;
    virtual void link(std::uint32_t child, std::uint32_t parent) noexcept = 0;
    virtual void unlink(std::uint32_t child) noexcept = 0;

    [[nodiscard]] virtual EntityState stateOf(std::uint32_t index) const noexcept = 0;
    virtual void setState(std::uint32_t index, EntityState state) noexcept = 0;
    [[nodiscard]] virtual bool isSwitchedOff(std::uint32_t index) const noexcept = 0;
    virtual void setSwitchedOff(std::uint32_t index, bool off) noexcept = 0;

    /// The member's object, or null.
    [[nodiscard]] virtual Entity* objectAt(std::uint32_t index) const noexcept = 0;

    /// The member's object, built if it has none.
    virtual Entity& buildObjectAt(std::uint32_t index) = 0;

    /// Checks and makes a call of Entity::dispose.
    virtual void disposeMember(Entity& member) = 0;

    /// Takes a childless member's values and id. Its object stays where it is, unowned.
    virtual void release(std::uint32_t index, FirstError& errors) = 0;

    /// An object of its trees is getting a part of this kind.
    virtual void notePart(PartIdentity identity, bool ofMember) noexcept = 0;

    /// A member's object is gaining or losing a part, or running a hook.
    virtual void touch(std::uint32_t index) noexcept = 0;

    virtual void requireMovable(const Site& site, const char* remedy) const = 0;
    virtual void requireSerial(const Site& site) const = 0;
    [[nodiscard]] virtual bool hasWorkers() const noexcept = 0;

    /// True while the World is being restored or closed.
    [[nodiscard]] virtual bool dropsCommands() const noexcept = 0;

    /// In eachParallel, waits until no other worker can be building objects.
    virtual void awaitTurn() const = 0;

    virtual void onTransition(bool begins) noexcept = 0;
    [[nodiscard]] virtual void* findContext(const ContextKeyBase& key) const noexcept = 0;

    /// Throws if the running system declares its keys, but not this use of one.
    virtual void requireDeclared(const char* operation, const KeyBase& key, KeyAccess access) const = 0;

    World* world = nullptr;

protected:
    Membership() = default;
    ~Membership() = default;
};

} // namespace gamekit::detail
