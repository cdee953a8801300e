#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/relation_key.hpp"
#include "../../state/detail/objects/object_rules.hpp"
#include "../../state/detail/schema_data.hpp"
#include "../../values/detail/value_defaults.hpp"
#include "../wire_reader.hpp"
#include "../wire_writer.hpp"
#include "printable.hpp"
#include "type_fingerprint.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// A name from outside, quoted and safe to print.
inline std::string quotedSafely(std::string_view name) {
    return join({"\"", printable(name.substr(0, 80)), "\""});
}

/// What a Schema adds, in the order of the wire: by kind, and then by label. Written out, it is the fingerprint.
class KeyTable {
public:
    enum class Kind : std::uint8_t { Component, Context, Class, Effect, Edges, External };
    using Name = std::pair<Kind, std::string_view>;

    KeyTable(const char* operation, const SchemaData& schema) : schema_{&schema} {
        for (const ObjectRules::Listing& listing : rulesOf(schema.objects)) {
            if (!listing.kind) {
                continue;
            }
            const SchemaEntry& entry = listing.kind->entry;
            if (entry.requireDescription(operation).construct == nullptr) {
                fail<InvalidOperation>({operation, entry.key}, "the key's type has no default value to decode into");
            }
            if (!listed_
                     .emplace(Name{kKindsByRole[static_cast<std::size_t>(entry.role)], entry.key->label()},
                              listing.kind.get())
                     .second) {
                fail<DuplicateRegistration>({operation, entry.key}, "two keys have this label; rename one");
            }
        }
        for (const auto& [name, kind] : listed_) {
            parts_.push_back(kind);
        }
        for (const SchemaEntry& entry : schema.edges) {
            if (!partsHaveDefaults(entry.requireDescription(operation))) {
                fail<InvalidOperation>({operation, entry.key}, "the key's type has no default value to decode into");
            }
            if (listed_.contains({Kind::Component, entry.key->label()}) ||
                !edges_.emplace(entry.key->label(), &entry).second) {
                fail<DuplicateRegistration>({operation, entry.key}, "two keys have this label; rename one");
            }
            listed_.emplace(Name{Kind::Edges, entry.key->label()}, nullptr);
        }
        for (const External& external : schema.externals) {
            listed_.emplace(Name{Kind::External, external.name}, nullptr);
        }
        for (const KeyBase* key : schema.ignored) {
            ignored_.emplace(key->label(), key);
        }
    }

    [[nodiscard]] const std::map<std::string_view, const SchemaEntry*>& edges() const noexcept { return edges_; }

    /// All but the edges and the externals.
    [[nodiscard]] const std::vector<const PartKind*>& parts() const noexcept { return parts_; }

    /// Visits the position in the Schema of each store and World context.
    template <class Visitor>
    void each(Visitor visit) const {
        for (const PartKind* kind : parts_) {
            if (const SchemaEntry* const entry = schema_->find(*kind->entry.key)) {
                visit(static_cast<std::size_t>(entry - schema_->entries.begin()));
            }
        }
    }

    template <class Visitor>
    void eachExternal(Visitor visit) const {
        for (auto each = listed_.lower_bound({Kind::External, {}}); each != listed_.end(); ++each) {
            visit(each->first.second);
        }
    }

    /// The component key with this label, added or ignored. Null if there is none.
    [[nodiscard]] const ComponentKeyBase* findComponent(std::string_view label) const {
        if (const auto found = edges_.find(label); found != edges_.end()) {
            return static_cast<const ComponentKeyBase*>(found->second->key);
        }
        const auto added = listed_.find({Kind::Component, label});
        const auto ignored = ignored_.find(label);
        return static_cast<const ComponentKeyBase*>(added != listed_.end() && schema_->lists(*added->second->entry.key)
                                                        ? added->second->entry.key
                                                    : ignored != ignored_.end() ? ignored->second
                                                                                : nullptr);
    }

    void writeFingerprint(WireWriter& out) const {
        out.number(listed_.size());
        for (const auto& [name, kind] : listed_) {
            out.number(static_cast<std::uint64_t>(name.first));
            out.text(name.second);
            out.fixed(fingerprintOf(name, kind, kWireFormat), 8);
        }
    }

    /// Names the first key in which a fingerprint differs from this one. Empty if none does, or if `in` has a fault.
    [[nodiscard]] std::string compareFingerprint(WireReader& in, std::uint64_t format) const {
        auto own = listed_.begin();
        for (std::uint64_t count = in.number(); count != 0; --count, ++own) {
            const Name theirs{static_cast<Kind>(in.number(static_cast<std::uint64_t>(Kind::External))), in.text()};
            const std::uint64_t type = in.fixed(8);
            if (!in.ok() || (own != listed_.end() && own->first < theirs)) {
                break;
            }
            if (own == listed_.end() || own->first != theirs) {
                return describe(theirs, "is in the sender's Schema, but not in the receiver's");
            }
            if (type != fingerprintOf(own->first, own->second, format)) {
                return describe(theirs, "is of another type in the sender's Schema");
            }
        }
        return in.ok() && own != listed_.end()
                   ? describe(own->first, "is in the receiver's Schema, but not in the sender's")
                   : std::string{};
    }

private:
    static constexpr Kind kKindsByRole[] = {Kind::Class, Kind::Context, Kind::Component, Kind::Effect};

    static std::string describe(const Name& name, std::string_view problem) {
        constexpr std::string_view words[] = {"key", "context", "class", "effect", "edge key", "external"};
        return join(
            {"the ", words[static_cast<std::size_t>(name.first)], " ", quotedSafely(name.second), " ", problem});
    }

    [[nodiscard]] std::uint64_t fingerprintOf(const Name& name, const PartKind* kind, std::uint64_t format) const {
        if (kind == nullptr) {
            return name.first == Kind::Edges
                       ? TypeFingerprint::of(*edges_.find(name.second)->second->description, format)
                       : 0;
        }
        const SchemaEntry& entry = kind->entry;
        if (entry.isRelation) {
            return static_cast<const RelationKey*>(entry.key)->onTargetGone() == OnTargetGone::Dispose ? 2 : 1;
        }
        // A key that can't be copied has no column.
        return TypeFingerprint::of(*entry.description, format) +
               (kind->identity.isKeyed() && entry.maker->fields != nullptr ? 1U : 0U);
    }

    const SchemaData* schema_;
    std::map<Name, const PartKind*> listed_; // null for edges and externals
    std::map<std::string_view, const SchemaEntry*> edges_;
    std::vector<const PartKind*> parts_;
    std::map<std::string_view, const KeyBase*> ignored_;
};

} // namespace gamekit::detail
