#pragma once

#include "../../../core/detail/hash_index.hpp"
#include "../../../core/detail/vector.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../fwd.hpp"
#include "../storage.hpp"

#include <cstddef>
#include <cstdint>

namespace gamekit::detail {

/// The changes that a batch has made so far to the relations that dispose, laid over the real ones. They are indexed
/// only once somebody goes.
class PlannedRelations {
public:
    struct Source {
        EntityId id;
        Entity* object; // if a command named it so: one that the batch adopts is known by nothing else
    };

    /// `target` is read when somebody next goes, since an instance's references are filled in late. Null unrelates.
    void relate(Relation& relation, Source source, const EntityId* target) {
        if (target != nullptr) {
            targets_.push_back({&relation, target});
        }
        if (relation.disposesSources()) {
            changes_.push_back({&relation, source, target, 0, false});
        }
    }

    /// Call at the end of the batch, when all targets are known.
    void prepareTargets() const {
        for (const Target& target : targets_) {
            target.relation->prepareTarget(*target.id);
        }
    }

    /// Visits those who will be disposed because `target` goes.
    template <class Visitor>
    void eachCondemnedBy(const Storage& storage, EntityId target, Visitor visit) {
        while (indexed_ < changes_.size()) {
            indexNext();
        }
        for (const StoreRecord* record : storage.relations.stores()) {
            const Relation& relation = *record->relation();
            if (relation.disposesSources() && storage.ids().isAlive(target)) {
                relation.eachSource(target, [&](EntityId source) {
                    if (latestOf(relation, source) == 0) {
                        visit(Source{source, nullptr});
                    }
                });
            }
        }
        for (std::uint32_t number = latestTo(target); number != 0; number = changes_[number - 1].earlierToTarget) {
            if (!changes_[number - 1].replaced) {
                visit(changes_[number - 1].source);
            }
        }
    }

    void clear() noexcept {
        if (indexed_ != 0) {
            bySource_.clear();
            byTarget_.clear();
        }
        changes_.clear();
        targets_.clear();
        indexed_ = 0;
    }

private:
    struct Target {
        Relation* relation;
        const EntityId* id;
    };

    struct Change {
        const Relation* relation;
        Source source;
        const EntityId* target;
        std::uint32_t earlierToTarget;
        bool replaced;
    };

    [[nodiscard]] std::uint32_t latestOf(const Relation& relation, EntityId source) const noexcept {
        return bySource_.find(hashOfNumber(source.index()), [&](std::uint32_t number) {
            return changes_[number - 1].relation == &relation && changes_[number - 1].source.id == source;
        });
    }

    [[nodiscard]] std::uint32_t latestTo(EntityId target) const noexcept {
        return byTarget_.find(hashOfNumber(target.index()),
                              [&](std::uint32_t number) { return *changes_[number - 1].target == target; });
    }

    void indexNext() {
        bySource_.reserveMore();
        byTarget_.reserveMore();
        Change& change = changes_[indexed_];
        const auto number = static_cast<std::uint32_t>(++indexed_);
        const std::size_t sourceHash = hashOfNumber(change.source.id.index());
        if (const std::uint32_t former = latestOf(*change.relation, change.source.id); former != 0) {
            changes_[former - 1].replaced = true;
            bySource_.remove(sourceHash, former);
        }
        bySource_.add(sourceHash, number);
        if (change.target != nullptr) {
            const std::size_t targetHash = hashOfNumber(change.target->index());
            change.earlierToTarget = latestTo(*change.target);
            if (change.earlierToTarget != 0) {
                byTarget_.remove(targetHash, change.earlierToTarget);
            }
            byTarget_.add(targetHash, number);
        }
    }

    Vector<Target> targets_; // of all relations
    Vector<Change> changes_;
    std::size_t indexed_ = 0;
    HashIndex<std::uint32_t> bySource_; // the latest change of each, numbered from 1
    HashIndex<std::uint32_t> byTarget_;
};

} // namespace gamekit::detail
