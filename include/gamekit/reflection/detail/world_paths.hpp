#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../ecs/world.hpp"
#include "../../state/detail/objects/part_views.hpp"
#include "../../state/detail/schema_data.hpp"
#include "edge_view.hpp"
#include "path.hpp"
#include "reflected_world.hpp"
#include "value_access.hpp"
#include "value_editor.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Finds the key that a path starts with, and does what concerns a key's value as a whole.
class WorldPaths {
public:
    explicit WorldPaths(const ReflectedWorld& world) noexcept
        : core_{world.core}, schema_{world.schema}, described_{&world.described} {}

    [[nodiscard]] Storage& storage() const noexcept { return core_->storage; }

    /// For an edge key, that of an edge's value.
    [[nodiscard]] const TypeDescription* typeOf(const KeyBase& key) const noexcept {
        for (const DescribedKey& known : *described_) {
            if (known.key == &key) {
                return known.type;
            }
        }
        if (const StoreRecord* record = storage().stores.find(key);
            record != nullptr && record->relation() != nullptr) {
            return &Described<EntityId>::kType;
        }
        const SchemaEntry* const entry = schema_->find(key);
        return entry != nullptr ? entry->description : typeOfEdges(schema_->findEdges(key));
    }

    [[nodiscard]] bool canAdd(const StoreRecord& record) const noexcept {
        const TypeDescription* const type = typeOf(record.key());
        return record.relation() == nullptr && record.edges() == nullptr && type != nullptr &&
               type->construct != nullptr;
    }

    /// For a live member, or null for the contexts.
    [[nodiscard]] std::vector<reflection::Value> list(EntityId member) const {
        std::vector<reflection::Value> values;
        eachKey(member, [&](const KeyBase& key, const void* value, const StoreRecord* record) {
            if (const std::shared_ptr<const EdgeView> view = edgesOf(member, record)) {
                values.push_back(ValueAccess::make(&view->type, view.get(), key.label(), 0, tag()));
                ValueAccess::keep(values.back(), view);
            } else if (value != nullptr) {
                values.push_back(ValueAccess::make(typeOf(key), value, key.label(), 0, tag()));
            }
        });
        return values;
    }

    /// Those of a live member whose paths start with `prefix`.
    [[nodiscard]] std::vector<reflection::Value> listParts(EntityId member, std::string_view prefix) const {
        std::vector<reflection::Value> values;
        for (const PartView& part : partsOf(member)) {
            if (part.path.starts_with(prefix)) {
                values.push_back(ValueAccess::make(part.type, part.value, part.path, part.path.find(':') + 1, tag()));
            }
        }
        return values;
    }

    [[nodiscard]] Problem read(EntityId member, std::string_view path, reflection::Value& found) const {
        Root root;
        Problem refusal = findRoot(member, path, root);
        if (!refusal && root.cursor.value == nullptr) {
            return absent(root);
        }
        refusal = refusal ? std::move(refusal) : ValueAccess::follow(root.cursor, path, tag(), found);
        ValueAccess::keep(found, root.edges);
        return refusal;
    }

    [[nodiscard]] Problem edit(const char* operation, EntityId member, std::string_view path, EditKind kind,
                               const reflection::Scalar* scalar) const {
        storage().guard.requireSerial({operation});
        Root root;
        if (Problem refusal = findRoot(member, path, root)) {
            return refusal;
        }
        const bool isWhole = root.cursor.rest.empty();
        const std::optional<std::string_view> subscript = subscriptOf(root.cursor.rest, '[', ']');
        const bool isEdge = root.record != nullptr && root.record->edges() != nullptr && subscript &&
                            subscript->size() + 2 == root.cursor.rest.size();
        if ((isWhole || isEdge) && root.record != nullptr &&
            (kind != EditKind::Write || root.record->relation() != nullptr)) {
            if (storage().guard.isHeld()) {
                return problem<InvalidOperation>({"stores can't change during a query, a phase, a flush or an "
                                                  "observer; call it afterwards"});
            }
            if (isEdge) {
                return addOrRemoveEdge(member, *root.record, *subscript, kind);
            }
            return kind == EditKind::Write ? retarget(member, root, *scalar)
                   : kind == EditKind::Add ? addComponent(operation, member, root)
                                           : removeComponent(operation, member, root);
        }
        if (root.cursor.value == nullptr) {
            return absent(root);
        }
        if (root.isTicks && isWhole && kind == EditKind::Write) {
            return writeTicksLeft(root, *scalar);
        }
        if (root.record != nullptr && root.record->versions() != nullptr) {
            ++callbacksRun; // as for `set` under the guard
            root.record->touch(member.index());
        }
        return ValueEditor{storage().ids(), kind, scalar}.edit(root.cursor);
    }

private:
    struct Root {
        std::string_view label;              // the start of the path
        const StoreRecord* record = nullptr; // null for a context or a part
        PathCursor cursor;                   // with no value if the member lacks it
        bool isTicks = false;
        std::shared_ptr<const EdgeView> edges = {}; // what the cursor is at, for an edge key
    };

    [[nodiscard]] std::uint32_t tag() const noexcept { return storage().ids().state().tag; }

    /// Visits every store, also where the member has no value in it.
    template <class Visitor>
    void eachKey(EntityId member, Visitor visit) const {
        storage().guard.requireNoDeclarations({"Reflector"});
        for (const Part* part = member ? nullptr : core_->contexts.first(); part != nullptr; part = part->next) {
            visit(*part->key, part->address, nullptr);
        }
        for (std::uint32_t ordinal = 0; member && ordinal < storage().stores.size(); ++ordinal) {
            const StoreRecord& record = storage().stores[ordinal];
            visit(record.key(), record.find(member), &record);
        }
    }

    [[nodiscard]] std::shared_ptr<const EdgeView> edgesOf(EntityId member, const StoreRecord* record) const {
        return record != nullptr && record->edges() != nullptr
                   ? EdgeView::of(typeOf(record->key()), record->edges()->edges, storage().ids(), member)
                   : nullptr;
    }

    [[nodiscard]] std::vector<PartView> partsOf(EntityId member) const {
        storage().guard.requireNoDeclarations({"Reflector"});
        std::vector<PartView> parts;
        if (Entity* const object = core_->objects.objectAt(member.index())) {
            parts = PartViews::of(rulesOf(schema_->objects), *object);
        }
        for (PartView& part : parts) {
            part.type = part.type == nullptr && part.key != nullptr ? typeOf(*part.key) : part.type;
        }
        return parts;
    }

    /// What a path of a part names, or null for another path.
    static const char* partNamedBy(std::string_view path) noexcept {
        constexpr std::pair<std::string_view, const char*> kinds[] = {{"class:", "class"},
                                                                      {"context:", "context of its own"},
                                                                      {"local:", "local component"},
                                                                      {"effect:", "effect"},
                                                                      {kTicksPrefix, "effect with a duration"}};
        for (const auto& [prefix, what] : kinds) {
            if (path.starts_with(prefix)) {
                return what;
            }
        }
        return nullptr;
    }

    Problem findRoot(EntityId member, std::string_view path, Root& root) const {
        if (member && !storage().ids().isAlive(member)) {
            return problem<StaleHandle>({"the id is stale or of another World; check isAlive first"});
        }
        bool found = false;
        bool twins = false;
        bool shared = false; // the label is, whether or not the member has both
        const auto takes = [&](std::string_view label, const void* value) {
            if (!startsWithName(path, label) || label.size() < root.label.size()) {
                return false;
            }
            shared = std::exchange(found, true) && label.size() == root.label.size();
            const bool tied = shared && root.cursor.value != nullptr;
            twins = tied && (twins || value != nullptr);
            return !tied;
        };
        eachKey(member, [&](const KeyBase& key, const void* value, const StoreRecord* record) {
            if (takes(key.label(), value)) {
                root = {key.label(), record, {typeOf(key), value, path.substr(key.label().size())}};
            }
        });
        if (root.edges = edgesOf(member, root.record); root.edges) {
            root.cursor = {&root.edges->type, root.edges.get(), root.cursor.rest};
        }
        const char* const what = member ? partNamedBy(path) : nullptr;
        for (const PartView& part : what != nullptr ? partsOf(member) : std::vector<PartView>{}) {
            if (const std::size_t size = part.path.size(); takes(part.path, part.value)) {
                root = {path.substr(0, size),
                        nullptr,
                        {part.type, part.value, path.substr(size)},
                        path.starts_with(kTicksPrefix)};
            }
        }
        if (!found && what != nullptr) {
            return problem<MissingRegistration>({"the member has no ", what, " \"",
                                                 firstNameOf(path.substr(path.find(':') + 1)),
                                                 "\"; check the spelling"});
        }
        if (!found) {
            return problem<MissingRegistration>(
                {member ? "the World has no store" : "the id is null, and the World has no context", " \"",
                 firstNameOf(path), "\"; check the spelling"});
        }
        return twins || (shared && root.cursor.value == nullptr)
                   ? problem<InvalidOperation>({"two keys have the label \"", root.label, "\"; rename one"})
                   : Problem{};
    }

    static Problem absent(const Root& root) {
        return problem<MissingRegistration>({"the member has no \"", root.label, "\"; add it first"});
    }

    [[nodiscard]] Problem writeTicksLeft(const Root& root, const reflection::Scalar& scalar) const {
        std::uint32_t ticks = 0;
        if (Problem refusal = ScalarWriter{storage().ids(), *root.cursor.type, &ticks}.write(scalar)) {
            return refusal;
        }
        if (ticks == 0) {
            return problem<InvalidOperation>({"an effect has at least one tick left; write 1 to end it with the next"});
        }
        *static_cast<std::uint32_t*>(const_cast<void*>(root.cursor.value)) = ticks;
        return {};
    }

    [[nodiscard]] Problem retarget(EntityId source, const Root& root, const reflection::Scalar& scalar) const {
        EntityId target;
        if (Problem refusal = ScalarWriter{storage().ids(), Described<EntityId>::kType, &target}.write(scalar)) {
            return refusal;
        }
        if (target && !storage().ids().isAlive(target)) {
            return problem<StaleHandle>({"the target, ", toText(target), ", is not a live member of this World"});
        }
        const auto& key = static_cast<const RelationKey&>(root.record->key());
        target ? relate(storage(), key, source, target) : unrelate(storage(), key, source);
        return {};
    }

    [[nodiscard]] Problem addOrRemoveEdge(EntityId from, const StoreRecord& record, std::string_view other,
                                          EditKind kind) const {
        EntityId to;
        if (Problem refusal = ScalarWriter{storage().ids(), Described<EntityId>::kType, &to}.write(
                reflection::Typed{unquoted(other)})) {
            return refusal;
        }
        if (!storage().ids().isAlive(to)) {
            return problem<StaleHandle>({"the other end, ", toText(to), ", is not a live member of this World"});
        }
        const auto& key = static_cast<const EdgeKeyBase&>(record.key());
        const bool present = record.edges()->edges.lists().find(EdgeSide::From, from.index(), to.index()) != nullptr;
        if (present != (kind == EditKind::Remove)) {
            return present ? problem<DuplicateRegistration>({"there is already an edge to ", toText(to)})
                           : problem<MissingRegistration>({"there is no edge to ", toText(to)});
        }
        if (present) {
            removeEdge(storage(), key, from, to);
            return {};
        }
        const TypeDescription* const type = typeOf(key);
        if (type == nullptr || type->construct == nullptr) {
            return problem<InvalidOperation>({"the edge's type has no default value here; give it fields, and pass the "
                                              "key to Schema::add or Reflector::describe"});
        }
        Scratch value;
        type->construct(value.reserve(type->size, type->alignment));
        value.own(record.edges()->edges.type().value->destroy);
        setEdge(storage(), key, from, to, value.get());
        return {};
    }

    Problem addComponent(const char* operation, EntityId member, const Root& root) const {
        if (root.record->relation() != nullptr) {
            return problem<InvalidOperation>({"a relation has no default target; write one"});
        }
        if (root.record->edges() != nullptr) {
            return problem<InvalidOperation>({"an edge needs its other end; end the path with an id, like [12v3]"});
        }
        if (root.cursor.value != nullptr) {
            return problem<DuplicateRegistration>({"the member already has this component"});
        }
        if (!canAdd(*root.record)) {
            return root.cursor.type == nullptr ? PathCursor::undescribed()
                                               : problem<InvalidOperation>({"the type has no default value"});
        }
        Scratch value;
        root.cursor.type->construct(value.reserve(root.cursor.type->size, root.cursor.type->alignment));
        value.own(root.record->column().type().destroy);
        writeValue(storage(), operation, root.record->key(), member, value.get(), false);
        return {};
    }

    Problem removeComponent(const char* operation, EntityId member, const Root& root) const {
        if (root.cursor.value == nullptr) {
            return problem<MissingRegistration>({"the member has no \"", root.label, "\""});
        }
        if (root.record->relation() != nullptr) {
            return retarget(member, root, EntityId{});
        }
        FirstError errors;
        removeValueUnguarded(storage(), storage().stores.require(operation, root.record->key()), member, nullptr,
                             errors);
        errors.rethrow();
        return {};
    }

    WorldCore* core_;
    const SchemaData* schema_;
    const Vector<DescribedKey>* described_;
};

} // namespace gamekit::detail
