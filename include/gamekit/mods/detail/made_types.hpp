#pragma once

#include "../../core/detail/spin_lock.hpp"
#include "../../values/detail/value_diff.hpp"
#include "made_type.hpp"

#include <cstddef>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// Every type that has been made at run time. Worlds, snapshots and definitions borrow keys and types as if they were
/// constants, so none is ever freed. Equal definitions share one, which keeps a game that loads its mods again small.
class MadeTypes {
public:
    static constexpr std::size_t kMost = 1024;

    /// The one that `matches(type)`, or null.
    template <class Predicate>
    [[nodiscard]] static const MadeType* findIf(Predicate matches) {
        const SpinLock::Hold hold{&table().lock};
        for (std::size_t number = 0; number < table().count; ++number) {
            if (matches(*table().types[number])) {
                return table().types[number];
            }
        }
        return nullptr;
    }

    [[nodiscard]] static const MadeType* find(std::string_view name, const std::vector<mods::FieldSpec>& specs) {
        return findIf([&](const MadeType& type) { return type.key().label() == name && same(type.specs(), specs); });
    }

    /// Finds or makes it. Null if there is no room.
    static const MadeType* obtain(std::string_view name, const std::vector<mods::FieldSpec>& specs) {
        using Constructors = ConstructorTable<&construct, std::make_index_sequence<kMost>>;
        Table& all = table();
        const SpinLock::Hold hold{&all.lock};
        const MadeType* type = find(name, specs);
        if (type == nullptr && all.count < kMost) {
            type = new MadeType{name, specs, Constructors::kConstruct[all.count]};
            all.types[all.count++] = type;
        }
        return type;
    }

    /// Whoever has a type's number has seen it stored, so this needs no lock.
    GAMEKIT_DETAIL_NOINLINE static void construct(std::size_t number, void* place) {
        const MadeType& made = *table().types[number];
        made.type().copyConstruct(place, made.prototype());
    }

private:
    struct Table {
        SpinLock lock;
        std::size_t count = 0;
        const MadeType* types[kMost] = {};
    };

    static Table& table() noexcept {
        static Table all;
        return all;
    }

    static bool same(const std::vector<mods::FieldSpec>& a, const std::vector<mods::FieldSpec>& b) {
        bool equal = a.size() == b.size();
        for (std::size_t index = 0; equal && index < a.size(); ++index) {
            const HeldData held{a[index].initial};
            equal = a[index].name == b[index].name && a[index].initial.index() == b[index].initial.index() &&
                    !diffValues(*held.description, held.value, HeldData{b[index].initial}.value);
        }
        return equal;
    }
};

} // namespace gamekit::detail
