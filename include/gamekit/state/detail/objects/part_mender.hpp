#pragma once

#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "../../../entity/detail/local_parts.hpp"
#include "../snapshot/state_writer.hpp"
#include "captured_objects.hpp"
#include "live_part.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace gamekit::detail {

/// For a part that can't be copied. It compares in place, since a copy of a field could fail.
inline bool hasSameFields(const CapturedPart& part, void* live) {
    const TypeDescription& layout = *part.kind->fields->layout;
    const TypeDescription& kept = *part.kind->entry.description;
    const void* const whole = part.kind->fields->find(live);
    const ValueWalk walk{{"Schema::restore", part.kind->entry.key}, 0, true};
    bool same = layout.partCount == kept.partCount;
    for (std::size_t number = 0; same && number < kept.partCount; ++number) {
        same = !diffValues(*kept.parts[number].type, layout.parts[number].in(whole), kept.parts[number].in(part.value),
                           walk, walk);
    }
    return same;
}

/// Writes a captured part's state over a live one, and leaves the rest as it is.
inline void rewritePart(const CapturedPart& part, void* live, Effect* effect) {
    const SchemaEntry& entry = part.kind->entry;
    if (const FieldAccess* const fields = entry.maker->fields) {
        if (entry.type->plain || !hasSameFields(part, live)) {
            const ValueCopy now{*entry.maker, live};
            rewriteState(entry, now.get(), part.value);
            fields->write(live, now.get(), false);
        }
    } else {
        rewriteState(entry, live, part.value);
    }
    writeTicks(effect, part.ticks);
}

/// A part that is ready to be added.
struct BuiltPart {
    Owned<Part> keyed;
    std::shared_ptr<Effect> effect;
};

/// Gives one object at a time the parts that a snapshot has for it, and no others that are state. Each call works on
/// the object of the latest `match`. Callers freeze its tree, so that hooks can change only its effects and contexts.
class PartMender {
public:
    /// If the section is another World's, its values may hold handles to that World's listeners.
    void begin(const CapturedObjects& section, bool isOwn) noexcept {
        section_ = &section;
        rules_ = &rulesOf(section.rules);
        isOwn_ = isOwn;
    }

    void clear() noexcept {
        found_.clear();
        surplus_.clear();
    }

    /// The object's parts, as the snapshot numbers them. Contexts may be gone once a hook has run.
    [[nodiscard]] const Vector<LivePart>& found() const noexcept { return found_; }

    [[nodiscard]] std::size_t surplusCount() const noexcept { return surplus_.size(); }

    void match(Entity& entity, const CapturedObject& object) {
        entity_ = &entity;
        object_ = &object;
        parts_ = section_->partsOf(object);
        clear();
        found_.resize(parts_.size());
        isInOrder_ = true;
        if (!parts_.empty() && parts_[0].kind == rules_->find({nodeOf(entity).type, PartRole::Class})) {
            found_[0] = {&entity};
        }
        if (const EntityExtras* const extras = nodeOf(entity).extras.get()) {
            matchKeyed(extras->contexts, PartRole::Context);
            matchKeyed(extras->components, PartRole::Local);
            matchEffects(extras->effects);
        }
        for (std::size_t number = 1; number < parts_.size(); ++number) {
            isInOrder_ = isInOrder_ && (found_[number - 1].isThere() || !found_[number].isThere() ||
                                        parts_[number - 1].kind->role() != parts_[number].kind->role());
        }
    }

    /// After this, `insert` and `putInOrder` can't fail.
    void reserve() {
        if (!parts_.empty() && parts_.back().kind->role() != PartRole::Class) {
            EntityExtras& extras = nodeOf(*entity_).ensureExtras();
            std::size_t counts[4] = {};
            for (const CapturedPart& part : parts_) {
                ++counts[static_cast<std::size_t>(part.kind->role())];
            }
            extras.contexts.reserveMore(counts[static_cast<std::size_t>(PartRole::Context)]);
            extras.components.reserveMore(counts[static_cast<std::size_t>(PartRole::Local)]);
            extras.effects.reserveMore(2 * counts[static_cast<std::size_t>(PartRole::Effect)]);
        }
    }

    /// Takes away the components and effects that the snapshot lacks, last first.
    void removeSurplus(FirstError& errors) {
        for (std::size_t number = surplus_.size(); number-- > 0;) {
            if (const LivePart& going = surplus_[number].live; going.effect) {
                LocalParts::endEffect(*entity_, *going.effect, errors);
                going.dropListeners(HookLevel::Construction);
            } else if (surplus_[number].identity.role == PartRole::Local) {
                going.leave(HookLevel::Construction, errors);
                nodeOf(*entity_).isStripped = nodeOf(*entity_).isStripped || going.part->isGiven;
                nodeOf(*entity_).extras->components.exchange(*going.part->key, nullptr);
            }
        }
    }

    /// Calls `removed(key)` for each.
    template <class Visitor>
    void removeSurplusContexts(Visitor removed) {
        for (const Surplus& each : surplus_) {
            if (each.identity.role == PartRole::Context) {
                const auto& key = *static_cast<const KeyBase*>(each.identity.address);
                touch(nodeOf(*entity_));
                nodeOf(*entity_).extras->contexts.exchange(key, nullptr);
                removed(key);
            }
        }
    }

    [[nodiscard]] BuiltPart build(std::size_t number) const {
        const CapturedPart& part = parts_[number];
        const SchemaEntry& entry = part.kind->entry;
        const auto make = [&](void* value) {
            return part.kind->role() == PartRole::Effect
                       ? BuiltPart{nullptr, makeEffectPart(*entry.maker, value, part.ticks)}
                       : BuiltPart{makeKeyedPart(*entry.maker, *entry.key, value), nullptr};
        };
        if (isOwn_ || !entry.hasCaches || entry.description->construct == nullptr || !hasListeners(number)) {
            return make(ValueCopy{*entry.type, part.value}.get());
        }
        Scratch value;
        entry.description->construct(value.reserve(entry.type->size, entry.type->alignment));
        value.own(entry.type->destroy);
        rewriteState(entry, value.get(), part.value);
        return make(value.get());
    }

    /// No hook runs.
    void insert(std::size_t number, BuiltPart built) {
        Part* const part = built.effect ? built.effect.get() : built.keyed.get();
        part->isGiven = parts_[number].isGiven;
        built.effect ? LocalParts::insert(*entity_, built.effect, parts_[number].serial)
                     : LocalParts::insert(*entity_, parts_[number].kind->role(), std::move(built.keyed));
        found_[number] = {entity_, part, std::move(built.effect)};
    }

    void putInOrder() {
        for (std::size_t number = 0; !isInOrder_ && number < parts_.size(); ++number) {
            touch(nodeOf(*entity_));
            EntityExtras& extras = *nodeOf(*entity_).extras;
            if (const LivePart& each = found_[number]; each.effect) {
                extras.effects.reserveMore(1);
                extras.effects.moveToEnd(*each.effect);
            } else if (each.part != nullptr) {
                (parts_[number].kind->role() == PartRole::Local ? extras.components : extras.contexts)
                    .moveToEnd(*each.part);
            }
        }
    }

    /// Leaves what is not state as it is.
    void rewrite(std::size_t number) const {
        rewritePart(parts_[number], liveAddress(*entity_, found_[number].part), found_[number].effect.get());
    }

    /// Has the code that gave the parts find them there when it runs again: hooks, and for a new object also dressers.
    void offer(bool isNew) const noexcept {
        for (std::size_t number = 0; number < parts_.size(); ++number) {
            if (Part* const part = found_[number].part) {
                part->isUnclaimed = found_[number].effect ? parts_[number].isGiven : isNew;
                nodeOf(*entity_).hasUnclaimed = true;
                touch(nodeOf(*entity_));
            }
        }
    }

private:
    struct Surplus {
        PartIdentity identity;
        LivePart live;
    };

    [[nodiscard]] bool hasListeners(std::size_t number) const noexcept {
        bool any = false;
        for (const CapturedListener& listener : section_->listenersOf(*object_)) {
            any = any || listener.part == number;
        }
        return any;
    }

    void matchKeyed(const KeyedParts& live, PartRole role) {
        std::size_t next = 0;
        for (Part* part = live.first(); part != nullptr; part = part->next) {
            const PartKind* const kind = rules_->find({part->key, role});
            std::size_t number = 0;
            while (kind != nullptr && number < parts_.size() && parts_[number].kind != kind &&
                   parts_[number].kind->role() <= role) {
                ++number;
            }
            if (number < parts_.size() && parts_[number].kind == kind) {
                found_[number] = {entity_, part};
                isInOrder_ = isInOrder_ && number >= std::exchange(next, number);
            } else if (kind != nullptr) {
                surplus_.push_back({kind->identity, {entity_, part}});
            }
        }
    }

    void matchEffects(const EffectList& live) {
        std::size_t number = 0;
        live.read([&](const std::shared_ptr<Effect>& effect) {
            const PartKind* const kind = rules_->find(effect->identity());
            while (kind != nullptr && number < parts_.size() && parts_[number].serial < effect->serial) {
                ++number;
            }
            if (number < parts_.size() && parts_[number].kind == kind && parts_[number].serial == effect->serial) {
                found_[number++] = {entity_, effect.get(), effect};
            } else if (kind != nullptr) {
                surplus_.push_back({kind->identity, {entity_, effect.get(), effect}});
            }
        });
    }

    const CapturedObjects* section_ = nullptr;
    const ObjectRules* rules_ = nullptr;
    bool isOwn_ = false;
    Entity* entity_ = nullptr;
    const CapturedObject* object_ = nullptr;
    std::span<const CapturedPart> parts_;
    Vector<LivePart> found_;
    Vector<Surplus> surplus_;
    bool isInOrder_ = true; // also once the missing ones have been appended
};

} // namespace gamekit::detail
