#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../ecs/world.hpp"
#include "../../state/detail/schema_data.hpp"
#include "path.hpp"
#include "reflected_world.hpp"
#include "value_access.hpp"
#include "value_editor.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

inline constexpr std::string_view kLocalPrefix = "local:";

/// Finds the key that a path starts with, and does what concerns a key's value as a whole.
class WorldPaths {
public:
    explicit WorldPaths(const ReflectedWorld& world) noexcept
        : core_{world.core}, schema_{world.schema}, described_{&world.described} {}

    [[nodiscard]] Storage& storage() const noexcept { return core_->storage; }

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
        return entry != nullptr ? entry->description : nullptr;
    }

    [[nodiscard]] bool canAdd(const StoreRecord& record) const noexcept {
        const TypeDescription* const type = typeOf(record.key());
        return record.relation() == nullptr && type != nullptr && type->construct != nullptr;
    }

    /// For a live member, or null for the contexts.
    [[nodiscard]] std::vector<reflection::Value> list(EntityId member, bool local) const {
        std::vector<reflection::Value> values;
        eachKey(member, local, [&](const KeyBase& key, const void* value, const StoreRecord* /*record*/) {
            if (value != nullptr) {
                values.push_back(ValueAccess::make(typeOf(key), value, local ? kLocalPrefix : "", key, tag()));
            }
        });
        return values;
    }

    [[nodiscard]] Problem read(EntityId member, std::string_view path, reflection::Value& found) const {
        Root root;
        Problem refusal = findRoot(member, path, root);
        if (!refusal && root.cursor.value == nullptr) {
            return absent(root);
        }
        return refusal ? refusal : ValueAccess::follow(root.cursor, path, tag(), found);
    }

    [[nodiscard]] Problem edit(const char* operation, EntityId member, std::string_view path, EditKind kind,
                               const reflection::Scalar* scalar) const {
        storage().guard.requireSerial({operation});
        Root root;
        if (Problem refusal = findRoot(member, path, root)) {
            return refusal;
        }
        const bool isWhole = root.cursor.rest.empty();
        if (isWhole && root.record != nullptr && (kind != EditKind::Write || root.record->relation() != nullptr)) {
            if (storage().guard.isHeld()) {
                return problem<InvalidOperation>({"stores can't change during a query, a phase, a flush or an "
                                                  "observer; call it afterwards"});
            }
            return kind == EditKind::Write ? retarget(member, root, *scalar)
                   : kind == EditKind::Add ? addComponent(operation, member, root)
                                           : removeComponent(operation, member, root);
        }
        if (root.cursor.value == nullptr) {
            return absent(root);
        }
        return ValueEditor{storage().ids(), kind, scalar}.edit(root.cursor);
    }

private:
    struct Root {
        const KeyBase* key = nullptr;
        const StoreRecord* record = nullptr; // null for a context or a local component
        PathCursor cursor;                   // with no value if the member lacks it
    };

    [[nodiscard]] std::uint32_t tag() const noexcept { return storage().ids().state().tag; }

    /// Visits every store, also where the member has no value in it.
    template <class Visitor>
    void eachKey(EntityId member, bool local, Visitor visit) const {
        storage().guard.requireNoDeclarations({"Reflector"});
        const KeyedParts* parts = member ? nullptr : &core_->contexts;
        if (member && local) {
            const Entity* const object = core_->objects.objectAt(member.index());
            parts = object != nullptr && nodeOf(*object).extras ? &nodeOf(*object).extras->components : nullptr;
        }
        for (const Part* part = parts != nullptr ? parts->first() : nullptr; part != nullptr; part = part->next) {
            visit(*part->key, part->address, nullptr);
        }
        for (std::uint32_t ordinal = 0; member && !local && ordinal < storage().stores.size(); ++ordinal) {
            const StoreRecord& record = storage().stores[ordinal];
            visit(record.key(), record.find(member), &record);
        }
    }

    Problem findRoot(EntityId member, std::string_view path, Root& root) const {
        if (member && !storage().ids().isAlive(member)) {
            return problem<StaleHandle>({"the id is stale or of another World; check isAlive first"});
        }
        const bool local = member && path.starts_with(kLocalPrefix);
        path.remove_prefix(local ? kLocalPrefix.size() : 0);
        bool twins = false;
        bool shared = false; // the label is, whether or not the member has both
        eachKey(member, local, [&](const KeyBase& key, const void* value, const StoreRecord* record) {
            const std::string_view label = key.label();
            if (!startsWithName(path, label) || (root.key != nullptr && label < root.key->label())) {
                return;
            }
            const bool tied = root.key != nullptr && label == root.key->label() && root.cursor.value != nullptr;
            twins = tied && (twins || value != nullptr);
            shared = root.key != nullptr && label == root.key->label();
            if (!tied) {
                root = {&key, record, {typeOf(key), value, path.substr(label.size())}};
            }
        });
        if (root.key == nullptr) {
            const char* const what = !member ? "the id is null, and the World has no context"
                                     : local ? "the member has no local component"
                                             : "the World has no store";
            return problem<MissingRegistration>({what, " \"", firstNameOf(path), "\"; check the spelling"});
        }
        return twins || (shared && root.cursor.value == nullptr)
                   ? problem<InvalidOperation>({"two keys have the label \"", root.key->label(), "\"; rename one"})
                   : Problem{};
    }

    static Problem absent(const Root& root) {
        return problem<MissingRegistration>({"the member has no \"", root.key->label(), "\"; add it first"});
    }

    [[nodiscard]] Problem retarget(EntityId source, const Root& root, const reflection::Scalar& scalar) const {
        EntityId target;
        if (Problem refusal = ScalarWriter{storage().ids(), Described<EntityId>::kType, &target}.write(scalar)) {
            return refusal;
        }
        if (target && !storage().ids().isAlive(target)) {
            return problem<StaleHandle>({"the target, ", toText(target), ", is not a live member of this World"});
        }
        const auto& key = static_cast<const RelationKey&>(*root.key);
        target ? relate(storage(), key, source, target) : unrelate(storage(), key, source);
        return {};
    }

    Problem addComponent(const char* operation, EntityId member, const Root& root) const {
        if (root.record->relation() != nullptr) {
            return problem<InvalidOperation>({"a relation has no default target; write one"});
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
            return problem<MissingRegistration>({"the member has no \"", root.key->label(), "\""});
        }
        if (root.record->relation() != nullptr) {
            return retarget(member, root, EntityId{});
        }
        FirstError errors;
        removeValueUnguarded(storage(), storage().stores.require(operation, *root.key), member, nullptr, errors);
        errors.rethrow();
        return {};
    }

    WorldCore* core_;
    const SchemaData* schema_;
    const Vector<DescribedKey>* described_;
};

} // namespace gamekit::detail
