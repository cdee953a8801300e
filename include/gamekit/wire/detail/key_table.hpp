#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/relation_key.hpp"
#include "../../state/detail/schema_data.hpp"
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

namespace gamekit::detail {

/// A name from outside, quoted and safe to print.
inline std::string quotedSafely(std::string_view name) {
    return join({"\"", printable(name.substr(0, 80)), "\""});
}

/// A Schema's keys in the order of the wire, which is stores before contexts, each by label. Written out, it is the
/// fingerprint.
class KeyTable {
public:
    enum class Kind : std::uint8_t { Component, Context };
    using Name = std::pair<Kind, std::string_view>;

    KeyTable(const char* operation, const SchemaData& schema) : schema_{&schema} {
        for (std::size_t position = 0; position < schema.entries.size(); ++position) {
            const SchemaEntry& entry = schema.entries[position];
            if (entry.requireDescription(operation).construct == nullptr) {
                fail<InvalidOperation>({operation, entry.key}, "the key's type has no default value to decode into");
            }
            if (!positions_.emplace(Name{kindOf(entry), entry.key->label()}, position).second) {
                fail<DuplicateRegistration>({operation, entry.key}, "two keys have this label; rename one");
            }
        }
        for (const KeyBase* key : schema.ignored) {
            ignored_.emplace(key->label(), key);
        }
    }

    /// Visits each entry's position in the Schema.
    template <class Visitor>
    void each(Visitor visit) const {
        for (const auto& [name, position] : positions_) {
            visit(position);
        }
    }

    /// The component key with this label, added or ignored. Null if there is none.
    [[nodiscard]] const ComponentKeyBase* findComponent(std::string_view label) const {
        const auto added = positions_.find({Kind::Component, label});
        const auto ignored = ignored_.find(label);
        return static_cast<const ComponentKeyBase*>(added != positions_.end()   ? schema_->entries[added->second].key
                                                    : ignored != ignored_.end() ? ignored->second
                                                                                : nullptr);
    }

    void writeFingerprint(WireWriter& out) const {
        out.number(positions_.size());
        for (const auto& [name, position] : positions_) {
            out.number(static_cast<std::uint64_t>(name.first));
            out.text(name.second);
            out.fixed(fingerprintAt(position, kWireFormat), 8);
        }
    }

    /// Names the first key in which a fingerprint differs from this one. Empty if none does, or if `in` has a fault.
    [[nodiscard]] std::string compareFingerprint(WireReader& in, std::uint64_t format) const {
        auto own = positions_.begin();
        for (std::uint64_t count = in.number(); count != 0; --count, ++own) {
            const Name theirs{static_cast<Kind>(in.number(static_cast<std::uint64_t>(Kind::Context))), in.text()};
            const std::uint64_t type = in.fixed(8);
            if (!in.ok() || (own != positions_.end() && own->first < theirs)) {
                break;
            }
            if (own == positions_.end() || own->first != theirs) {
                return describe(theirs, "is in the sender's Schema, but not in the receiver's");
            }
            if (type != fingerprintAt(own->second, format)) {
                return describe(theirs, "is of another type in the sender's Schema");
            }
        }
        return in.ok() && own != positions_.end()
                   ? describe(own->first, "is in the receiver's Schema, but not in the sender's")
                   : std::string{};
    }

private:
    static Kind kindOf(const SchemaEntry& entry) noexcept {
        return entry.isContext() ? Kind::Context : Kind::Component;
    }

    static std::string describe(const Name& name, std::string_view problem) {
        return join(
            {name.first == Kind::Context ? "the context " : "the key ", quotedSafely(name.second), " ", problem});
    }

    [[nodiscard]] std::uint64_t fingerprintAt(std::size_t position, std::uint64_t format) const {
        const SchemaEntry& entry = schema_->entries[position];
        if (entry.isRelation) {
            return static_cast<const RelationKey*>(entry.key)->onTargetGone() == OnTargetGone::Dispose ? 2 : 1;
        }
        return TypeFingerprint::of(*entry.description, format);
    }

    const SchemaData* schema_;
    std::map<Name, std::size_t> positions_;
    std::map<std::string_view, const KeyBase*> ignored_;
};

} // namespace gamekit::detail
