#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../values/detail/value_ids.hpp"
#include "../contents.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Stands for the target of a reference until there is an instance. No World issues generation 0.
inline EntityId placeholder(std::size_t number) noexcept {
    return IdBits::make(~static_cast<std::uint32_t>(number), 0);
}

inline bool isPlaceholder(EntityId id) noexcept {
    return id && id.generation() == 0;
}

inline std::size_t numberOfPlaceholder(EntityId id) noexcept {
    return ~id.index();
}

/// The references of one value, while it is read.
class Placeholders {
public:
    [[nodiscard]] bool empty() const noexcept { return paths_.empty(); }

    /// Equal paths give equal ids, so that a set can tell a repeat.
    EntityId of(const MemberPath& path) {
        const auto [place, added] = numbers_.try_emplace({path.names, path.fromParent}, paths_.size());
        if (added) {
            paths_.push_back(path);
        }
        return placeholder(place->second);
    }

    [[nodiscard]] const MemberPath& pathOf(EntityId id) const noexcept { return paths_[numberOfPlaceholder(id)]; }

    /// Numbers the placeholders that are still in the value afresh, and returns how to replace them.
    [[nodiscard]] Binding bind(const KeyBase* key, const TypeDescription& type, void* value) const {
        Binding binding;
        std::vector<EntityId> renumbered(paths_.size());
        replace(key, type, value, [&](std::size_t number) {
            if (!renumbered[number]) {
                renumbered[number] = placeholder(binding.targets.size());
                binding.targets.push_back(paths_[number]);
            }
            return renumbered[number];
        });
        binding.write = [key, &type](void* copy, const EntityId* ids) {
            replace(key, type, copy, [ids](std::size_t number) { return ids[number]; });
        };
        return binding;
    }

private:
    template <class IdOf>
    static void replace(const KeyBase* key, const TypeDescription& type, void* value, IdOf idOf) {
        if (!remapIds(type, value,
                      [&](EntityId id) { return isPlaceholder(id) ? idOf(numberOfPlaceholder(id)) : id; })) {
            fail<InvalidOperation>({"Definitions", key}, "a codec refuses the id that a reference in this value "
                                                         "stands for; let it take any id, null included");
        }
    }

    std::vector<MemberPath> paths_;
    std::map<std::pair<std::string, bool>, std::size_t> numbers_;
};

} // namespace gamekit::detail
