#pragma once

// The parts of an object as tools show them, each with the name that starts its paths.

#include "../../../core/detail/sort.hpp"
#include "../../../ecs/detail/objects/part_values.hpp"
#include "captured_objects.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

inline constexpr std::string_view kTicksPrefix = "ticks:";

/// A part, or the ticks that an effect has left.
struct PartView {
    std::string path;            // such as `local:gun`, or `effect:poison#1` for the second of its type
    const KeyBase* key;          // of a local component or a context
    const TypeDescription* type; // null unless it is state, and described
    const void* value;
    bool isState;
};

class PartViews {
public:
    /// A class or an effect that is not state goes by the name of its type.
    static std::vector<PartView> of(const ObjectRules& rules, Entity& entity) {
        PartViews views;
        eachPartOf(nodeOf(entity), [&](PartIdentity identity, Part* part) {
            void* const live = liveAddress(entity, part);
            const Effect* const effect = identity.role == PartRole::Effect ? static_cast<Effect*>(part) : nullptr;
            const std::uint32_t* const ticks =
                effect != nullptr && effect->remainingTicks ? &*effect->remainingTicks : nullptr;
            if (const PartKind* const kind = rules.find(identity); kind == nullptr) {
                if (identity.address != nullptr) {
                    views.add(identity, nullptr, nullptr, live, ticks);
                }
            } else if (kind->fields != nullptr) {
                views.add(identity, kind, kind->fields->layout, kind->fields->find(live), ticks);
            } else {
                views.add(identity, kind, kind->entry.description, live, ticks);
            }
        });
        return std::move(views.all_);
    }

    /// For a snapshot's section, and the index of a member that is alive in it.
    static std::vector<PartView> of(const CapturedObjects& section, std::uint32_t index) {
        PartViews views;
        if (const CapturedObject* const object = findSorted<&CapturedObject::index>(section.objects, index)) {
            for (const CapturedPart& part : section.partsOf(*object)) {
                views.add(part.kind->identity, part.kind, part.kind->entry.description, part.value,
                          part.ticks != 0 ? &part.ticks : nullptr);
            }
        }
        return std::move(views.all_);
    }

private:
    void add(PartIdentity part, const PartKind* kind, const TypeDescription* type, const void* value,
             const std::uint32_t* ticks) {
        const auto* const key = part.isKeyed() ? static_cast<const KeyBase*>(part.address) : nullptr;
        std::string name{key != nullptr    ? key->label()
                         : kind != nullptr ? kind->label()
                                           : nameOf(*static_cast<const ObjectType*>(part.address))};
        if (const std::size_t earlier = part.role == PartRole::Effect ? effects_[name]++ : 0; earlier != 0) {
            name += '#' + toText(earlier);
        }
        all_.push_back({join({nameOf(part.role), ":", name}), key, type, value, kind != nullptr});
        if (ticks != nullptr) {
            all_.push_back({join({kTicksPrefix, name}), nullptr, describe<std::uint32_t>(), ticks, kind != nullptr});
        }
    }

    std::vector<PartView> all_;
    std::map<std::string, std::size_t> effects_; // how many have had each name
};

} // namespace gamekit::detail
