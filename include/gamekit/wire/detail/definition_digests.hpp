#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../definitions/detail/definition_library.hpp"
#include "../../definitions/detail/definition_map.hpp"
#include "../../definitions/detail/flattener.hpp"
#include "../../ecs/detail/objects/part_values.hpp"
#include "../../state/detail/objects/object_rules.hpp"
#include "../../state/detail/schema_data.hpp"
#include "../../values/detail/value_hash.hpp"
#include "../wire_reader.hpp"
#include "../wire_writer.hpp"
#include "key_table.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// What two peers compare of their Definitions: all that reaches the state, whether a file or the code says it. They
/// are dealt into a fixed number of groups by name, so that any library fits one message.
class DefinitionDigests {
public:
    /// A null library has nothing to compare, and agrees with any.
    DefinitionDigests(const SchemaData& schema, const DefinitionLibrary* library)
        : schema_{&schema}, given_{library != nullptr} {
        if (library == nullptr) {
            return;
        }
        for (const auto& [name, definition] : *library->definitions) {
            Group& group = groups_[digestOfText(name) % kGroups];
            group.digest += digestOf(*definition);
            group.names.push_back(name);
        }
    }

    void write(WireWriter& out) const {
        out.number(given_ ? groups_.size() + 1 : 0);
        for (const auto& [number, group] : groups_) {
            out.number(number);
            out.fixed(group.digest, 8);
            out.text(group.names[0].substr(0, kMostNameBytes));
        }
    }

    /// Names a definition that differs from the sender's. Empty if none does, or if `in` has a fault.
    [[nodiscard]] std::string compare(WireReader& in) const {
        const std::uint64_t count = in.number(kGroups + 1);
        std::map<std::uint64_t, Group> theirs;
        for (std::uint64_t read = 1; read < count; ++read) {
            Group& group = theirs[in.number(kGroups - 1)];
            group = {in.fixed(8), {in.text(kMostNameBytes)}};
        }
        for (std::uint64_t number = 0; given_ && count != 0 && in.ok() && number < kGroups; ++number) {
            const auto own = groups_.find(number);
            if (own == groups_.end() && theirs.contains(number)) {
                return join({"the definition ", quotedSafely(theirs[number].names[0]),
                             " is the sender's, but not the receiver's"});
            }
            if (own != groups_.end() && own->second.digest != theirs[number].digest) {
                return describe(own->second, theirs[number]);
            }
        }
        return {};
    }

private:
    static constexpr std::uint64_t kGroups = 1024;
    static constexpr std::size_t kMostNameBytes = 40;

    struct Group {
        std::uint64_t digest = 0;
        std::vector<std::string_view> names;
    };

    static std::string describe(const Group& own, const Group& theirs) {
        std::string names;
        for (std::size_t position = 0; position < own.names.size() && position < 8; ++position) {
            names += join({position == 0 ? "" : " or ", quotedSafely(own.names[position])});
        }
        if (theirs.names.empty()) {
            return join({"the definition ", quotedSafely(own.names[0]), " is the receiver's, but not the sender's"});
        }
        if (!own.names[0].starts_with(theirs.names[0])) {
            names += " or " + quotedSafely(theirs.names[0]);
        }
        return join({"the definition ", names, " differs between the sender and the receiver"});
    }

    static std::uint64_t digestOfText(std::string_view text) noexcept {
        Hasher hasher;
        hasher.add(text);
        return hasher.digest();
    }

    [[nodiscard]] std::uint64_t digestOf(const DefinitionData& definition) const {
        Contents all = definition.fromFile;
        const auto fold = [&](const Contents& contents) {
            overlay(all, contents);
            for (const DefinedChild& child : contents.children) {
                overlay(all.children, child);
            }
        };
        Hasher hasher;
        for (const Patch& patch : definition.patches) {
            takeAway(all, patch);
            fold(patch);
            addRemovals(hasher, patch);
        }
        fold(definition.fromCode);
        hasher.add(definition.name);
        hasher.add(definition.base);
        add(hasher, all);
        for (const DefinedChild& child : all.children) {
            hasher.add(child.name);
            hasher.add(child.definition);
            add(hasher, child.overrides, child.removed);
        }
        return hasher.digest();
    }

    /// They also reach what is inherited. A patch with none adds nothing.
    void addRemovals(Hasher& hasher, const Patch& patch) const {
        std::uint64_t sum = 0;
        for (const KeyBase* key : patch.removedKeys) {
            sum += digestOfText(key->label());
        }
        for (const PartIdentity part : patch.removedParts) {
            const PartKind* const kind = rulesOf(schema_->objects).find(part);
            sum += kind != nullptr ? kind->digest : 0;
        }
        for (const std::string& definition : patch.removedUnnamed) {
            sum += digestOfText("/" + definition);
        }
        if (sum != 0) {
            hasher.add(sum);
        }
    }

    void add(Hasher& hasher, const Holdings& holdings, bool removed = false) const {
        hasher.add(digestOf(holdings.values) + (removed ? 1U : 0U));
        for (const DefinedPart& part : holdings.parts) {
            if (const PartKind* const kind = rulesOf(schema_->objects).find(part.identity)) {
                hasher.add(kind->digest + part.ticks);
                hashDefined(hasher, kind->entry, part.value);
            }
        }
    }

    /// A key that is not state still counts, since spawn keys choose the ids.
    [[nodiscard]] std::uint64_t digestOf(const ValueList& values) const {
        std::uint64_t sum = 0;
        for (const DefinedValue& defined : values) {
            Hasher hasher;
            hasher.add(defined.key->label());
            const SchemaEntry* const edges = schema_->findEdges(*defined.key);
            if (const SchemaEntry* const entry = edges != nullptr ? edges : schema_->find(*defined.key)) {
                hashDefined(hasher, *entry, defined);
            }
            sum += hasher.digest();
        }
        return sum;
    }

    static void hashDefined(Hasher& hasher, const SchemaEntry& entry, const DefinedValue& defined) {
        if (!defined.value) {
            return;
        }
        const ValueCopy copy{*entry.type, defined.value.get()};
        writeReferences(defined, copy.get(), [](const MemberPath& path) {
            return IdBits::make(static_cast<std::uint32_t>(digestOfText(path.names)),
                                path.fromParent ? 1U << kTagBits : 2U << kTagBits);
        });
        hashValue(hasher, *entry.description, copy.get(), {{"WireFormat::fingerprint", entry.key}});
    }

    const SchemaData* schema_;
    bool given_;
    std::map<std::uint64_t, Group> groups_;
};

} // namespace gamekit::detail
