#pragma once

#include "../query_form.hpp"
#include "world.hpp"

namespace model::naive {

class Snapshot {
public:
    void capture(World& world) {
        refuse(world.whyNotIdle() | world.whyNotOpen() | unless(world.pending.empty() && restores_ == 0, Invalid));
        copy(world);
    }

    static std::uint64_t checksum(World& world) {
        Snapshot now;
        now.copy(world);
        std::uint64_t hash = 0;
        for (const auto& [id, record] : now.records_) {
            for (const unsigned part :
                 {id.slot, id.occupant, record.parent == Id{} ? record.order : ~0U, record.active ? 1U : 0U}) {
                fold(hash, part);
            }
            fold(hash, digestOf(record.origin.name));
            fold(hash, digestOf(world.saveIdOf(id)));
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
        fold(hash, now.nextOrder_);
        fold(hash, static_cast<unsigned>(now.theme_.value_or(-1)));
        return hash;
    }

    void restore(World& world) const {
        refuse(world.whyNotIdle() | world.whyNotOpen() | when(source_ == 0, Invalid) |
               when(records_.size() > world.capacity, Full));
        const Raised restoring{restores_};
        const Raised guarded{world.guard};
        const Raised dropping{world.dropping};
        world.discardCommands();
        Errors errors;
        removeAbandoned(world, errors);
        const bool themeCameOrWent = world.theme.has_value() != theme_.has_value();
        const std::map<Id, EntityPtr> survivors = world.members;
        const std::vector<std::pair<Key, Id>> returned = bringBack(world);
        relink(world, errors);
        for (const auto& [key, id] : returned) {
            world.tell(world.added, id, key, errors);
        }
        if (themeCameOrWent) {
            world.announceTheme(errors);
        }
        std::vector<Id> dressing;
        for (const EntityPtr& root : world.rootsById()) {
            dressing.push_back(root->id);
        }
        dressing.insert(dressing.end(), nested_.begin(), nested_.end());
        for (const Id id : dressing) {
            if (!survivors.contains(id)) {
                dress(*world.resolve(id), errors);
            }
        }
        for (const EntityPtr& root : world.rootsById()) {
            if (records_.at(root->id).active && root->state() != State::Active) {
                root->enter(true, errors);
            }
        }
        errors.rethrow();
    }

private:
    struct Record {
        Id parent;
        Id previous; ///< The member before it among its siblings.
        unsigned order = 0;
        unsigned serial = 0;
        bool active = false;
        bool inTree = false;
        Origin origin;
    };

    static Id previousOf(const Entity& entity) {
        Id previous;
        for (const Entity& sibling : entity.parent()->children()) {
            if (&sibling == &entity) {
                break;
            }
            previous = sibling.owner != nullptr ? sibling.id : previous;
        }
        return previous;
    }

    void copy(World& world) {
        *this = {};
        source_ = world.number;
        ids_ = world.ids;
        nextOrder_ = world.nextOrder;
        theme_ = world.theme;
        saveIds_ = world.saveIds;
        std::copy_n(world.values.begin(), values_.size(), values_.begin());
        for (const EntityPtr& root : world.rootsById()) {
            for (const Entity* entity : root->inward()) {
                if (entity->owner == nullptr) {
                    continue;
                }
                Record& record = records_[entity->id];
                record = {
                    {}, {}, entity->order, entity->serial, entity->state() == State::Active, false, entity->origin};
                if (entity != root.get()) {
                    record.parent = entity->parent()->id;
                    record.previous = previousOf(*entity);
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

    /// Survivors leave parents that they didn't have, the others are disposed, and then newer values go.
    void removeAbandoned(World& world, Errors& errors) const {
        const std::map<Id, EntityPtr> members = world.members;
        for (const auto& [id, member] : members) {
            const Entity* parent = member->parent();
            if (survives(world, *member) && parent != nullptr &&
                (!survives(world, *parent) || records_.at(id).parent != parent->id)) {
                member->leave(errors);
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

    /// Runs no callbacks. Returns the values that were missing.
    std::vector<std::pair<Key, Id>> bringBack(World& world) const {
        world.ids = ids_;
        world.nextOrder = nextOrder_;
        world.theme = theme_;
        world.saveIds = saveIds_;
        for (const auto& [id, record] : records_) {
            if (!world.isAlive(id)) {
                const EntityPtr entity = makeEntity();
                world.enrol(entity, id);
                entity->serial = source_ == world.number ? record.serial : entity->serial;
                entity->origin = record.origin;
                // Trees and dressed members become active last of all.
                if (Errors none; record.active && !record.inTree && record.origin.dressers.empty()) {
                    entity->enter(true, none);
                }
            }
            world.resolve(id)->order = record.order;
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

    void relink(World& world, Errors& errors) const {
        for (const auto& [id, record] : records_) {
            if (!record.active && record.parent == Id{}) {
                world.resolve(id)->leave(errors);
            }
        }
        for (const Id id : nested_) {
            Entity& child = *world.resolve(id);
            if (child.parent() == nullptr) {
                child.moveUnder(*world.resolve(records_.at(id).parent), errors);
            } else if (previousOf(child) != records_.at(id).previous) {
                child.link(child.parent());
            }
        }
    }

    unsigned source_ = 0;
    Ids ids_;
    unsigned nextOrder_ = 0;
    std::map<Id, Record> records_;
    std::vector<Id> nested_; ///< Tree by tree, parents first.
    std::array<std::map<Id, Token>, FIRST_IGNORED_KEY> values_;
    std::map<Id, std::string> saveIds_;
    std::optional<int> theme_;
    mutable int restores_ = 0;
};

} // namespace model::naive
