#pragma once

#include "../../core/detail/vector.hpp"
#include "value_kind.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gamekit::detail {

struct TypeDescription;

/// A field of a record, an element of a tuple or an alternative of a variant.
struct PartDescription {
    std::string_view name; ///< Fields only.
    const TypeDescription* type = nullptr;
    const void* (*in)(const void* whole) = nullptr;
    /// The part, to be overwritten. A variant first takes this alternative: null if that has no default value.
    void* (*open)(void* whole) = nullptr;
};

/// A member of a record that is not state.
struct TransientDescription {
    const void* (*in)(const void* whole) = nullptr;
    std::size_t size = 0;
};

/// One of an enum's names, with its value as readInteger gives it.
struct NamedNumber {
    std::string_view name;
    std::uint64_t bits = 0;
};

/// How a value is seen through a stand-in of another type. Encoded runs it.
struct CodecDescription {
    const TypeDescription* type = nullptr; ///< Of the stand-in.
    void (*encode)(void* place, const void* value) = nullptr;
    /// Overwrites `value`, or refuses. It may move from the stand-in. With a null `value` it only tries.
    bool (*decode)(void* value, void* standIn) = nullptr;
    void (*destroy)(void* standIn) noexcept = nullptr; ///< Null if there is nothing to do.
    bool sameBytes = false;                            ///< The stand-in is only an aligned copy.
};

/// One element of a container. Only maps have keys.
struct Entry {
    const void* key = nullptr;
    const void* value = nullptr;
};

using VisitEntry = void (*)(void* context, Entry entry);
/// Gives a default-constructed entry its contents, or returns false.
using FillEntry = bool (*)(void* context, void* key, void* value);
/// Changes entries that are out of their container, keys included. Returns their positions in the order to put back.
using EditEntries = Vector<std::size_t> (*)(void* context, const Vector<Entry>& entries);

/// What the bytes of a record are that no listed member covers.
enum class Gaps : std::uint8_t { Unknown, MayBePadding, AreMembers };

/// A type as data, so that what reads and writes values is compiled once and not for each type.
struct TypeDescription {
    ValueKind kind = ValueKind::Unknown;
    bool unordered = false;           ///< A container whose iteration order is no part of its value.
    bool uniqueKeys = false;          ///< A set or a map, and not a multiset or a multimap.
    bool statelessComparison = false; ///< Every set or map of the type compares its keys alike.
    bool signVaries = false;          ///< A plain enum, which some compilers make signed and others not.
    std::uint64_t unit = 0;           ///< What a number counts, or how many bits a bitset has. 0 for most types.
    std::size_t size = 0;
    std::size_t alignment = 0;
    void (*construct)(void* place) = nullptr; ///< Builds the default value. Null if there is none, and for C arrays.

    // Enums with names.
    const NamedNumber* names = nullptr;
    std::size_t nameCount = 0;

    const CodecDescription* codec = nullptr;

    // Records, tuples and variants.
    const PartDescription* parts = nullptr;
    std::size_t partCount = 0;
    std::size_t (*alternative)(const void* variant) = nullptr; ///< Not below partCount if the variant is valueless.
    bool fixedOffsets = true; ///< `in` only adds an offset, so it needs no live object. False with a virtual base.

    // Records.
    bool hasUnlistedMember = false; ///< An aggregate that takes more initialisers than `fields` lists members.
    Gaps gaps = Gaps::Unknown;
    bool (*isPadding)(std::size_t start, std::size_t end) noexcept = nullptr; ///< Null if the compiler can't say.
    void (*destroyPolymorphic)(void* value) noexcept = nullptr; ///< If set, a default value shows where its tables are.
    const TransientDescription* transients = nullptr;
    std::size_t transientCount = 0;

    // Optionals, arrays, sequences, sets and maps.
    const TypeDescription* key = nullptr;
    const TypeDescription* element = nullptr;
    std::size_t length = 0; ///< Of an array whose elements fill it, and otherwise 0.
    std::size_t (*count)(const void* container) = nullptr;
    void (*visit)(const void* container, VisitEntry, void* context) = nullptr;
    const void* (*data)(const void* container) = nullptr; ///< The first element. Null unless they lie side by side.
    void (*clear)(void* container) = nullptr;             ///< Null for arrays.
    /// Adds an entry, unless its key is taken or `fill` refuses. Null for arrays and if entries have no default value.
    bool (*add)(void* container, FillEntry fill, void* context) = nullptr;
    /// Removes the entry that `visit` gives at this position. Null for arrays, and if moving the others could throw.
    void (*erase)(void* container, std::size_t position) = nullptr;
    /// Takes all entries out, and puts them back edited. Null unless the keys could hold ids.
    void (*rekey)(void* container, EditEntries edit, void* context) = nullptr;

    template <class Visitor>
    void forEach(const void* container, Visitor visitor) const {
        visit(container, [](void* context, Entry entry) { (*static_cast<Visitor*>(context))(entry); }, &visitor);
    }

    /// Calls `add` with `fill(key, value)`.
    template <class Fill>
    bool addEntry(void* container, Fill fill) const {
        const FillEntry call = [](void* context, void* newKey, void* value) -> bool {
            return (*static_cast<Fill*>(context))(newKey, value);
        };
        return add(container, call, &fill);
    }
};

/// Defined in describe.hpp, out of line, so that a type that holds itself can take the address of its own description.
template <class T>
struct Described {
    static const TypeDescription kType;
};

template <class T>
const T& as(const void* value) noexcept {
    return *static_cast<const T*>(value);
}

/// Like std::addressof, whose header is large.
template <class T>
const void* addressOf(const T& value) noexcept {
    return &reinterpret_cast<const char&>(value);
}

template <class T>
void* addressToWrite(T& value) noexcept {
    return const_cast<void*>(addressOf(value));
}

/// The type that files and checksums see, past any codecs.
const TypeDescription& seenAs(const TypeDescription& type) noexcept;

/// A type and each type inside it, once each.
Vector<const TypeDescription*> typesWithin(const TypeDescription& whole);

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "type_description.ipp"
#endif
