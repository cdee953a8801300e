#pragma once

#include "../../../core/detail/sort.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "captured_objects.hpp"
#include "detached_children.hpp"
#include "listener_lister.hpp"
#include "one_rule.hpp"

#include <cstdint>
#include <string>

namespace gamekit::detail {

/// Copies the state of objects into a section, and refuses what that can't hold. A snapshot keeps one, so that a
/// warm capture allocates nothing. It only reads the World, as other threads may.
class ObjectCapturer {
public:
    /// Borrowed values are the objects' own where those can be, so the section is of use only until they change.
    enum class Values : bool { Copied, Borrowed };

    /// `eachMember(add)` calls `add(object)` for the members to capture.
    template <class Members>
    void capture(const char* operation, const SchemaData& schema, const WorldCore& world, CapturedObjects& out,
                 Values values, Members eachMember) {
        out.reset(schema.objects);
        out.isExact = true;
        out.time = world.objects.table().clock();
        if (rulesOf(schema.objects).concerns(world.objects.census())) {
            begin(operation, world, out, values);
            eachMember([&](Entity& entity) { add(entity); });
            rankListeners();
        }
    }

    void captureAll(const char* operation, const SchemaData& schema, const WorldCore& world, CapturedObjects& out,
                    Values values) {
        capture(operation, schema, world, out, values, [&](auto add) { world.objects.each(add); });
        captureDetached(world.storage, out);
    }

    /// For a section that holds an earlier capture of this World. Of an object that has not been touched since, it
    /// reads only the values.
    void recapture(const char* operation, const SchemaData& schema, const WorldCore& world, CapturedObjects& out) {
        const ObjectRules& rules = rulesOf(schema.objects);
        if (out.objects.empty() || out.rules != schema.objects || !out.isPlain ||
            out.parts.size() > partsAtStart_ + (partsAtStart_ / 2) ||
            !world.objects.viewCensus().areAll([&](PartIdentity part) { return rules.find(part) == nullptr; })) {
            captureAll(operation, schema, world, out, Values::Copied);
            partsAtStart_ = out.parts.size();
            return;
        }
        begin(operation, world, out, Values::Copied);
        earlier_.swap(out.objects);
        out.objects.clear();
        out.listeners.clear();
        earlier_.push_back({kNoIndex});
        const CapturedObject* next = earlier_.begin();
        world.objects.table().eachSince(std::exchange(out.time, world.objects.table().clock()),
                                        [&](std::uint32_t index, Entity& entity, bool touched) {
                                            while (next->index < index) {
                                                ++next;
                                            }
                                            if (touched) {
                                                add(entity);
                                            } else if (next->index == index) {
                                                refresh(entity, out.objects.push_back(*next));
                                            }
                                        });
        rankListeners();
        captureDetached(world.storage, out);
    }

private:
    static constexpr std::size_t kRemembered = 16;

    struct Known {
        const void* address;
        const PartKind* kind; // null if it is ignored
    };

    void begin(const char* operation, const WorldCore& world, CapturedObjects& out, Values values) noexcept {
        operation_ = operation;
        world_ = &world;
        out_ = &out;
        rules_ = &rulesOf(out.rules);
        values_ = values;
        listed_.clear();
        for (Known& known : known_) {
            known = {this, nullptr};
        }
    }

    GAMEKIT_DETAIL_HOT void refresh(Entity& entity, CapturedObject& object) {
        CapturedPart* const first = out_->parts.data() + object.firstPart;
        for (CapturedPart *part = first, *const end = first + object.partCount; part != end; ++part) {
            if (const FieldAccess* const fields = part->kind->fields) {
                fields->read(part->value, part->live);
            } else {
                copyValueBytes(static_cast<std::byte*>(part->value), part->live, part->kind->size);
            }
            if (part->effect != nullptr) {
                part->ticks = part->effect->remainingTicks.value_or(0);
            }
        }
        if (object.listenerCount != 0) {
            addListeners(entity, object);
        }
    }

    GAMEKIT_DETAIL_NOINLINE void add(Entity& entity) {
        const EntityNode& node = nodeOf(entity);
        const auto first = static_cast<std::uint32_t>(out_->parts.size());
        eachPartOf(node, [&](PartIdentity identity, Part* part) {
            if (const PartKind* const kind = kindOf(entity, identity, part)) {
                addPart(entity, *kind, part);
            }
        });
        if (node.firstUnowned != nullptr) [[unlikely]] {
            eachAddedPartOfView(*rules_, entity,
                                [&](PartIdentity part) { refuse<MissingRegistration>(entity, whyNoMember(part)); });
        }
        CapturedObject object{node.id.index(), first, static_cast<std::uint32_t>(out_->parts.size()) - first};
        if (node.extras && node.extras->contexts.first() != node.extras->contexts.last()) {
            out_->sortContexts(first);
        }
        if (node.extras && !node.extras->listeners.empty()) {
            addListeners(entity, object);
        }
        if (object.partCount != 0 || lacksWhatItIsGiven(node)) {
            out_->objects.push_back(object);
        }
    }

    GAMEKIT_DETAIL_HOT const PartKind* kindOf(Entity& entity, PartIdentity identity, Part* part) {
        Known& known = known_[hashOfAddress(identity.address) % kRemembered];
        if (known.address != identity.address) [[unlikely]] {
            known = {identity.address, lookUp(entity, identity, part)};
        }
        return known.kind;
    }

    GAMEKIT_DETAIL_NOINLINE const PartKind* lookUp(Entity& entity, PartIdentity identity, Part* part) const {
        const PartKind* const kind = rules_->find(identity);
        if (kind == nullptr && !rules_->ignores(identity)) {
            refuse<MissingRegistration>(entity, whyUnlisted(identity));
        }
        if (kind != nullptr && kind->fields != nullptr && !kind->isKnownWhole) {
            if (const std::string why = whyFieldsMiss(*kind, entity, part); !why.empty()) {
                refuse<MissingRegistration>(entity, why);
            }
            kind->isKnownWhole = true;
        }
        return kind;
    }

    GAMEKIT_DETAIL_HOT void addPart(Entity& entity, const PartKind& kind, Part* part) {
        const CopyableType& type = *kind.entry.type;
        void* const live = liveAddress(entity, part);
        void* const value = kind.fields != nullptr
                                ? out_->build(type, [&](void* place) { kind.fields->read(place, live); })
                            : values_ == Values::Copied ? out_->copy(type, live)
                                                        : live;
        if (part == nullptr) {
            out_->parts.push_back(
                {&kind, value, 0, false, 0, live, nullptr, nodeOf(entity).birth, nodeOf(entity).hooks});
        } else if (kind.role() != PartRole::Effect) {
            out_->parts.push_back({&kind, value, 0, part->isGiven, 0, live, nullptr, part->birth, part->hooks});
        } else {
            auto* const effect = static_cast<Effect*>(part);
            out_->parts.push_back({&kind, value, effect->remainingTicks.value_or(0), part->isGiven, effect->serial,
                                   live, effect, part->birth, part->hooks});
        }
    }

    [[nodiscard]] bool lacksWhatItIsGiven(const EntityNode& node) const noexcept {
        const Origin* const origin = world_->origins.find(world_->storage.records[node.id.index()].origin);
        bool lacks = origin != nullptr && node.isStripped && !origin->dressers.empty();
        for (std::size_t number = 0; origin != nullptr && number < origin->parts.size(); ++number) {
            lacks = lacks || rules_->find(origin->parts[number].identity) != nullptr;
        }
        return lacks;
    }

    GAMEKIT_DETAIL_NOINLINE void addListeners(Entity& entity, CapturedObject& object) {
        std::uint32_t number = 0;
        lister_.clear();
        eachPartOf(nodeOf(entity), [&](PartIdentity identity, Part* part) {
            if (kindOf(entity, identity, part) != nullptr) {
                lister_.addPart(entity, part, number++);
            }
        });
        object.firstListener = static_cast<std::uint32_t>(out_->listeners.size());
        lister_.list(*world_, entity, out_->listeners, [&](const HookListener& stray, bool partIsThere) {
            if (const std::string why = whyLoose(*rules_, stray); !why.empty()) {
                refuse<MissingRegistration>(entity, why);
            }
            if (rules_->find(stray.owner) != nullptr) {
                refuse<InvalidOperation>(entity, whyOutlived(*stray.event, stray.owner, partIsThere));
            }
        });
        object.listenerCount = static_cast<std::uint32_t>(out_->listeners.size()) - object.firstListener;
        object.listenerStamp = listenerStampOf(nodeOf(entity));
        for (std::uint32_t at = object.firstListener; at < out_->listeners.size(); ++at) {
            const CapturedListener& captured = out_->listeners[at];
            if (const std::shared_ptr<Listener> live = nodeOf(entity).extras->listeners[captured.position].ifLive()) {
                // A restore has to tell its state from the handles that its hooks keep.
                static_cast<void>(
                    out_->parts[object.firstPart + captured.part].kind->entry.requireDescription(operation_));
                listed_.push_back({live->list, live.get(), at});
            }
        }
    }

    void rankListeners() noexcept {
        sortBy(listed_);
        std::size_t position = 0;
        std::uint32_t rank = 0;
        std::uint32_t after = 0;
        for (const Listed* each = listed_.begin(); each != listed_.end(); ++each) {
            if (each != listed_.begin() && each[-1].list != each->list) {
                position = rank = after = 0;
            }
            for (; position < each->listener->position; ++position) {
                const Listener* const other = each->list->at(position);
                after += other != nullptr && !other->isOfMember ? 1U : 0U;
            }
            out_->listeners[each->captured].rank = rank++;
            out_->listeners[each->captured].after = after;
        }
    }

    template <class Failure>
    [[noreturn]] GAMEKIT_DETAIL_COLD void refuse(const Entity& entity, const std::string& why) const {
        fail<Failure>({operation_, nullptr, nodeOf(entity).id}, {why});
    }

    using Listed = ListedListener<std::uint32_t>;

    const char* operation_ = "";
    const WorldCore* world_ = nullptr;
    CapturedObjects* out_ = nullptr;
    const ObjectRules* rules_ = nullptr;
    Values values_ = Values::Copied;
    Known known_[kRemembered] = {};
    ListenerLister lister_;
    Vector<Listed> listed_;
    Vector<CapturedObject> earlier_;
    std::size_t partsAtStart_ = 0; // at the last whole capture
};

} // namespace gamekit::detail
