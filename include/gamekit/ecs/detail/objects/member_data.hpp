#pragma once

#include "../../../entity/detail/membership.hpp"
#include "../../../entity/detail/parts.hpp"
#include "../storage.hpp"

#include <cstdint>

namespace gamekit::detail {

struct Members;

/// The half of a Membership that only passes an object's questions and changes on to the World's data.
class MemberData : public Membership {
public:
    [[nodiscard]] std::uint32_t kinOf(std::uint32_t index, Kin kin) const noexcept final;

    [[nodiscard]] std::uint64_t placeOf(std::uint32_t child) const noexcept final {
        return storage_->records[child].place;
    }
    [[nodiscard]] std::uint64_t takePlace() noexcept final { return storage_->records.takeChildPlace(); }

    void prepareLink(std::uint32_t child, std::uint32_t parent) final;
    void link(std::uint32_t child, std::uint32_t parent) noexcept final { storage_->link(child, parent); }
    void unlink(std::uint32_t child) noexcept final { storage_->unlink(child); }

    [[nodiscard]] EntityState stateOf(std::uint32_t index) const noexcept final;

    void setState(std::uint32_t index, EntityState state) noexcept final {
        storage_->activity.set(index, state == EntityState::Active,
                               state == EntityState::Detached || state == EntityState::Disposed);
    }

    [[nodiscard]] bool isSwitchedOff(std::uint32_t index) const noexcept final {
        return storage_->activity.isSwitchedOff(index);
    }
    void setSwitchedOff(std::uint32_t index, bool off) noexcept final { storage_->activity.setSwitchedOff(index, off); }

    void requireMovable(const Site& site, const char* remedy) const final {
        storage_->requireMembersFree(site, remedy);
    }
    void requireSerial(const Site& site) const final { storage_->guard.requireSerial(site); }
    [[nodiscard]] bool hasWorkers() const noexcept final { return storage_->guard.workers() != nullptr; }
    [[nodiscard]] bool dropsCommands() const noexcept final { return storage_->guard.dropsCommands(); }
    void awaitTurn() const final { storage_->guard.awaitTurn("a walk of objects"); }
    void requireDeclared(const char* operation, const KeyBase& key, KeyAccess access) const final {
        storage_->guard.requireDeclared(operation, key, access);
    }
    void onTransition(bool begins) noexcept final;

    [[nodiscard]] void* findContext(const ContextKeyBase& key) const noexcept final {
        return contexts_->addressOf(key);
    }

    /// The whole that this is a part of, for the debug views.
    [[nodiscard]] const Members& members() const noexcept { return *members_; }

protected:
    MemberData(const Members& members, Storage& storage, const KeyedParts& contexts) noexcept
        : storage_{&storage}, contexts_{&contexts}, members_{&members} {}
    ~MemberData() = default;

    [[nodiscard]] GAMEKIT_DETAIL_HOT Storage& storage() const noexcept { return *storage_; }

private:
    Storage* storage_;
    const KeyedParts* contexts_;
    const Members* members_;
};

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "member_data.ipp"
#endif
