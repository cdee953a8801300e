#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/scratch.hpp"
#include "../../core/detail/sort.hpp"
#include "../../core/detail/vector.hpp"
#include "flat_layout.hpp"
#include "scalars.hpp"
#include "type_description.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Finds the structs within a type that have a member which `fields` doesn't list. C++ can't enumerate members, so it
/// goes by two signs: bytes that can't be padding, and an aggregate that takes too many initialisers.
class UnlistedMemberSearch {
public:
    explicit UnlistedMemberSearch(Vector<std::string>& findings) noexcept : findings_{&findings} {}

    /// Each finding starts with the path to its struct. A type is searched once, so data doesn't set the depth.
    void search(const TypeDescription& type, const std::string& path) {
        for (const TypeDescription* known : searched_) {
            if (known == &type) {
                return;
            }
        }
        searched_.push_back(&type);
        if (const std::string place = placeOfGap(type); type.hasUnlistedMember || !place.empty()) {
            findings_->push_back(join({path, ": a member ", place, "is neither a field nor transient"}));
        }
        for (const TypeDescription* inner :
             {type.codec != nullptr ? type.codec->type : nullptr, type.key, type.element}) {
            if (inner != nullptr) {
                search(*inner, path);
            }
        }
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const PartDescription& part = type.parts[index];
            search(*part.type, type.kind == ValueKind::Record ? join({path, ".", part.name}) : path);
        }
    }

    struct Covered {
        std::size_t start;
        std::size_t end;
        std::string_view name; // empty for a transient
    };

    /// Unless the compiler can say: whether some alignment that a member could have takes `end` to `next`.
    static bool mayBePadding(const TypeDescription& type, std::size_t end, std::size_t next) noexcept {
        if (type.isPadding != nullptr) {
            return type.isPadding(end, next);
        }
        const std::size_t lowestBit = next & (~next + 1);
        return type.gaps != Gaps::AreMembers && next - end < (lowestBit < type.alignment ? lowestBit : type.alignment);
    }

    /// Whether some bytes of a live value hold only padding and the addresses of tables of virtual functions. Those of
    /// one class lie together, so they are known by being near the one that is stored at `first`.
    template <class Predicate>
    static bool arePaddingOrTables(const void* value, const void* first, std::size_t start, std::size_t end,
                                   Predicate isPadding) {
        constexpr std::uintptr_t reach = 4096;
        const auto isTable = [&](std::size_t at) {
            const auto word = readAs<std::uintptr_t>(static_cast<const std::byte*>(value) + at);
            return word - readAs<std::uintptr_t>(first) + reach < 2 * reach;
        };
        for (std::size_t at = start; at + sizeof(void*) <= end; ++at) {
            if (at % sizeof(void*) == 0 && isTable(at) && (start == at || isPadding(start, at))) {
                start = at + sizeof(void*);
            }
        }
        return start == end || isPadding(start, end);
    }

    /// Where the first bytes of a value are that no listed member covers, nor any of `members`, and that aren't
    /// `harmless(start, end)`. Empty if there are none.
    template <class Predicate>
    static std::string placeOfGap(const TypeDescription& type, const void* value, Vector<Covered> members,
                                  Predicate harmless) {
        for (std::size_t index = 0; index < type.partCount; ++index) {
            const std::size_t start = offsetWithin(value, type.parts[index].in);
            members.push_back({start, start + type.parts[index].type->size, type.parts[index].name});
        }
        for (std::size_t index = 0; index < type.transientCount; ++index) {
            const std::size_t start = offsetWithin(value, type.transients[index].in);
            members.push_back({start, start + type.transients[index].size, {}});
        }
        members.push_back({type.size, type.size, {}});
        sortBy<&Covered::start>(members);
        Covered last{0, 0, {}};
        for (const Covered& member : members) {
            if (member.start > last.end && !harmless(last.end, member.start)) {
                return !last.name.empty()     ? join({"after \"", last.name, "\" "})
                       : !member.name.empty() ? join({"before \"", member.name, "\" "})
                                              : join({"at byte ", toText(last.end), " "});
            }
            last = member.end > last.end ? member : last;
        }
        return {};
    }

private:
    static std::string placeOfGap(const TypeDescription& type) {
        if (type.gaps == Gaps::Unknown) {
            return {};
        }
        Scratch scratch;
        void* const value = scratch.reserve(type.size, type.alignment);
        const auto isPadding = [&](std::size_t start, std::size_t end) { return mayBePadding(type, start, end); };
        if (type.destroyPolymorphic == nullptr) {
            return placeOfGap(type, value, {}, isPadding);
        }
        type.construct(std::memset(value, 0, type.size));
        scratch.own(type.destroyPolymorphic);
        return placeOfGap(type, value, {}, [&](std::size_t start, std::size_t end) {
            return arePaddingOrTables(value, value, start, end, isPadding);
        });
    }

    Vector<std::string>* findings_;
    Vector<const TypeDescription*> searched_;
};

inline bool hasUnlistedMember(const TypeDescription& type) {
    Vector<std::string> findings;
    UnlistedMemberSearch{findings}.search(type, {});
    return !findings.empty();
}

/// For a type that has one.
[[noreturn]] GAMEKIT_DETAIL_COLD inline void failUnlistedMember(const Site& site, const TypeDescription& type,
                                                                const char* name = "value") {
    Vector<std::string> findings;
    UnlistedMemberSearch{findings}.search(type, name);
    fail<MissingRegistration>(site, {"in the ", findings[0],
                                     ", and would be lost; add field(\"name\", &Type::member) to "
                                     "the type's gamekit::fields, or transient(&Type::member) if it is not state"});
}

} // namespace gamekit::detail
