#pragma once

#include "../query_form.hpp"
#include "world.hpp"

namespace model::naive {

class Snapshot {
public:
    void capture(World& world) {
        refuse(world.whyNotIdle() | world.whyNotOpen() |
               unless(!world.hasPendingCommands() && restores_ == 0, Invalid));
        copy(world);
    }

    static std::uint64_t checksum(World& world) {
        Snapshot now;
        now.copy(world);
        std::uint64_t hash = 0;
        for (const auto& [id, record] : now.records_) {
            for (const unsigned part : {id.slot, id.occupant, record.parent == Id{} ? record.order : ~0U,
                                        record.active ? 1U : 0U, record.switchedOff ? 1U : 0U}) {
                fold(hash, part);
            }
            fold(hash, digestOf(record.origin.name));
            fold(hash, digestOf(world.saveIdOf(id)));
            for (const auto& targets : now.targets_) {
                fold(hash, targets.contains(id) ? targets.at(id).slot : ~0U);
            }
            for (const auto& store : now.values_) {
                fold(hash, store.contains(id) ? static_cast<unsigned>(store.at(id).value) : ~0U);
            }
        }
        for (const Id id : now.nested_) {
            fold(hash, id.slot);
            fold(hash, now.records_[id].parent.slot);
        }
        for (const auto& [block, generation] : now.ids_.restarts) {
            if (block >= now.ids_.blocks.size() && generation != 1) {
                fold(hash, (generation * Ids::BLOCK_SIZE) + block);
            }
        }
        for (const Ids::Block& block : now.ids_.blocks) {
            fold(hash, block.keys);
            fold(hash, block.firstGeneration);
            for (const auto& [offset, count] : block.releases) {
                fold(hash, (count * Ids::BLOCK_SIZE) + offset);
            }
        }
        for (const auto& [ends, value] : now.edges_.values) {
            for (const unsigned part : {ends.first.slot, ends.second.slot, static_cast<unsigned>(value)}) {
                fold(hash, part);
            }
        }
        fold(hash, now.nextOrder_);
        fold(hash, static_cast<unsigned>(now.theme_.value_or(-1)));
        if (now.timers_) {
            now.timers_->foldInto(hash);
        }
        return hash;
    }

    void restore(World& world) const {
        refuse(world.whyNotIdle() | world.whyNotOpen() | when(source_ == 0, Invalid) |
               when(records_.size() > world.capacity, Full));
        const Raised restoring{restores_};
        const Raised guarded{world.guard};
        const Raised replay{world.replays};
        const Raised dropping{world.dropping};
        world.discardCommands();
        const Raised keeping{world.keeping};
        world.pardonAll();
        Errors errors;
        const std::set<Id> movers = findMovers(world);
        removeAbandoned(world, movers, errors);
        world.skipCommandsForTheDead();
        const bool themeCameOrWent = world.theme.has_value() != theme_.has_value();
        const std::set<Id> returning = bringBackMembers(world);
        std::vector<std::pair<Key, Id>> returned = bringBackValues(world);
        for (const Id id : returning) {
            for (const auto& [key, value] : records_.at(id).origin.ignored) {
                if (world.hasStore(Key{key})) {
                    world.values[key].emplace(id, value);
                    returned.emplace_back(Key{key}, id);
                }
            }
        }
        attach(world, movers, returning, errors);
        for (const auto& [key, id] : returned) {
            world.tell(world.added, id, key, errors);
        }
        if (themeCameOrWent) {
            world.announceTheme(errors);
        }
        dressAndActivate(world, returning, errors);
        world.applyKept(errors);
        errors.rethrow();
    }

private:
    struct Record {
        Id parent;
        unsigned order = 0;
        unsigned place = 0;
        unsigned serial = 0;
        bool active = false;
        bool switchedOff = false;
        Origin origin;
        bool inTree = false;
    };

    void copy(World& world) {
        *this = {};
        source_ = world.number;
        ids_ = world.ids;
        nextOrder_ = world.nextOrder;
        theme_ = world.theme;
        timers_ = world.timers;
        edges_ = world.edges[0];
        saveIds_ = world.saveIds;
        for (unsigned key = 0; key < targets_.size(); ++key) {
            targets_[key] = world.relations[key].targets;
        }
        std::copy_n(world.values.begin(), values_.size(), values_.begin());
        for (const EntityPtr& root : world.rootsById()) {
            for (const Entity* entity : root->inward()) {
                if (entity->owner == nullptr) {
                    continue;
                }
                Record& record = records_[entity->id];
                record = {{},
                          entity->order,
                          entity->place,
                          entity->serial,
                          entity->state() == State::Active,
                          entity->switchedOff,
                          entity->origin};
                if (entity != root.get()) {
                    record.parent = entity->parent()->id;
                    record.inTree = records_[record.parent].inTree = true;
                    nested_.push_back(entity->id);
                }
            }
        }
    }

    [[nodiscard]] bool survives(const World& world, const Entity& member) const {
        return source_ == world.number && records_.contains(member.id) &&
               records_.at(member.id).serial == member.serial;
    }

    /// The survivors whose parent changes.
    [[nodiscard]] std::set<Id> findMovers(const World& world) const {
        std::set<Id> movers;
        for (const auto& [id, member] : world.members) {
            const Entity* parent = member->parent();
            if (survives(world, *member) &&
                (parent != nullptr ? !survives(world, *parent) || records_.at(id).parent != parent->id
                                   : records_.at(id).parent != Id{})) {
                movers.insert(id);
            }
        }
        return movers;
    }

    /// Movers leave their parents, those who don't survive are disposed, and then newer values go.
    void removeAbandoned(World& world, const std::set<Id>& movers, Errors& errors) const {
        const std::map<Id, EntityPtr> members = world.members;
        for (const Id id : movers) {
            if (Entity& mover = *world.resolve(id); mover.parent() != nullptr) {
                mover.makeRoot(errors);
                for (Entity* below : mover.outward()) {
                    if (below != &mover && below->owner != nullptr && movers.contains(below->id)) {
                        below->makeRoot(errors);
                    }
                }
            }
        }
        for (const auto& [id, member] : members) {
            if (world.isAlive(id) && !survives(world, *member)) {
                member->destroy(true, errors);
            }
        }
        for (unsigned key = 0; key < values_.size(); ++key) {
            for (const auto& entry : members) {
                if (world.values[key].contains(entry.first) && !values_[key].contains(entry.first)) {
                    world.take(entry.first, Key{key}, errors);
                }
            }
        }
    }

    void link(World& world, Id id) const {
        world.resolve(id)->linkAt(*world.resolve(records_.at(id).parent), records_.at(id).place);
    }

    [[nodiscard]] bool wasWithin(Id id, Id top) const {
        return id == top || (id != Id{} && wasWithin(records_.at(id).parent, top));
    }

    /// Runs no callbacks. Returning trees and dressed members stay inactive for now, and active roots stay roots.
    std::set<Id> bringBackMembers(World& world) const {
        world.ids = ids_;
        world.saveIds = saveIds_;
        std::set<Id> returning;
        for (const auto& [id, record] : records_) {
            if (!world.isAlive(id)) {
                returning.insert(id);
                const EntityPtr entity = makeEntity();
                world.enrol(entity, id);
                entity->serial = source_ == world.number ? record.serial : entity->serial;
                entity->origin = record.origin;
                const bool active = record.active && !record.inTree && record.origin.dressers.empty();
                entity->assume(record.parent != Id{} ? State::Attached : (active ? State::Active : State::Detached));
            }
            world.resolve(id)->order = record.order;
        }
        for (const Id id : nested_) {
            if (Entity& member = *world.resolve(id); member.parent() == nullptr && member.state() == State::Active) {
                member.order = nextOrder_ + id.index();
            } else {
                link(world, id);
            }
        }
        world.nextOrder = nextOrder_;
        return returning;
    }

    /// Returns those that were missing.
    std::vector<std::pair<Key, Id>> bringBackValues(World& world) const {
        world.theme = theme_;
        world.timers = timers_;
        world.edges[0] = edges_;
        for (unsigned key = 0; key < targets_.size(); ++key) {
            world.relations[key].targets = targets_[key];
        }
        std::vector<std::pair<Key, Id>> returned;
        for (unsigned key = 0; key < values_.size(); ++key) {
            for (const auto& [id, value] : values_[key]) {
                if (world.values[key].insert_or_assign(id, value).second) {
                    returned.emplace_back(Key{key}, id);
                }
            }
        }
        return returned;
    }

    /// Deactivates what was inactive, and attaches the movers. One with nobody returning below it activates too.
    void attach(World& world, const std::set<Id>& movers, const std::set<Id>& returning, Errors& errors) const {
        for (const auto& [id, record] : records_) {
            Entity& member = *world.resolve(id);
            member.switchedOff = member.switchedOff && record.switchedOff;
            member.awaitsAttach = movers.contains(id) && record.parent != Id{};
        }
        for (const auto& [id, record] : records_) {
            if (record.parent == Id{} ? !record.active : record.switchedOff && world.resolve(id)->parent() != nullptr) {
                world.resolve(id)->flip(false, errors);
            }
        }
        for (const Id id : nested_) {
            if (Entity& mover = *world.resolve(id); std::exchange(mover.awaitsAttach, false)) {
                if (mover.parent() == nullptr) {
                    mover.rest(errors);
                    link(world, id);
                    mover.switchedOff = records_.at(id).switchedOff;
                }
                const bool waits =
                    std::any_of(returning.begin(), returning.end(), [&](Id other) { return wasWithin(other, id); });
                mover.enter(mover.parent()->state() == State::Active && !waits, errors);
            }
        }
    }

    void dressAndActivate(World& world, const std::set<Id>& returning, Errors& errors) const {
        for (const Id id : returning) {
            if (records_.at(id).parent == Id{}) {
                dress(*world.resolve(id), errors);
            }
        }
        for (const Id id : nested_) {
            if (returning.contains(id)) {
                dress(*world.resolve(id), errors);
            }
        }
        for (const auto& [id, record] : records_) {
            if (record.active) {
                world.resolve(id)->flip(true, errors);
            }
        }
    }

    unsigned source_ = 0;
    Ids ids_;
    unsigned nextOrder_ = 0;
    std::map<Id, Record> records_;
    std::vector<Id> nested_; ///< Tree by tree, parents first.
    std::array<std::map<Id, Token>, FIRST_IGNORED_KEY> values_;
    std::array<std::map<Id, Id>, IGNORED_RELATION> targets_;
    Edges edges_;
    std::map<Id, std::string> saveIds_;
    std::optional<int> theme_;
    std::optional<Timers> timers_;
    mutable int restores_ = 0;
};

} // namespace model::naive
