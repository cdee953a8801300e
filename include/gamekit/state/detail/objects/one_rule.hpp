#pragma once

// All that a member's object holds is added or ignored, and what is added can be kept whole.

#include "../../../core/detail/fail.hpp"
#include "../../../ecs/detail/objects/objects.hpp"
#include "../../../ecs/detail/objects/part_values.hpp"
#include "../../../entity/detail/tree.hpp"
#include "../../../values/detail/value_audit.hpp"
#include "../schema_data.hpp"
#include "object_rules.hpp"

#include <cstddef>
#include <string>

namespace gamekit::detail {

inline std::string whyUnlisted(PartIdentity part) {
    return join({"its object has ", describePart(part), ", which the Schema doesn't list; ", howToList(part)});
}

inline std::string whyNoMember(PartIdentity part) {
    return join({"a child that is not a member has ", describePart(part),
                 ", which is state, and only members are captured; adopt the child, or keep that on a member"});
}

inline std::string whyOutlived(const KeyBase& event, PartIdentity part, bool partIsThere) {
    return join({"a listener to \"", event.label(), "\" that ", describePart(part), " subscribed is still there after ",
                 partIsThere ? "its onDetach" : "that has gone",
                 ", so no restore could bring it back; cancel it in onDeactivate or onDetach"});
}

/// Empty unless it is a loose listener that the Schema doesn't ignore.
inline std::string whyLoose(const ObjectRules& rules, const HookListener& record) {
    if (record.part != HookListener::kLoose || !record.ifLive() || rules.ignores(record.owner)) {
        return {};
    }
    return join({"a listener to \"", record.event->label(),
                 "\" was subscribed to or for the member outside a hook, so it would not come back with the member; "
                 "subscribe it in an onActivate, a dresser or on the World's scope, or call schema.ignore(EVENT) or "
                 "schema.ignoreObjects() if it is view"});
}

/// Visits what the Schema adds among the parts of the objects below a member that are not members.
template <class Visitor>
void eachAddedPartOfView(const ObjectRules& rules, const Entity& member, Visitor visit) {
    for (Entity* child = nodeOf(member).firstUnowned; child != nullptr; child = nodeOf(*child).nextUnowned) {
        Tree::eachUnownedFrom(*child, [&](const Entity& below) {
            eachPartOf(nodeOf(below), [&](PartIdentity part, const Part*) {
                if (rules.find(part) != nullptr) {
                    visit(part);
                }
            });
        });
    }
}

/// For a part of which only the fields are kept. Names a data member that they would lose, or is empty.
inline std::string whyFieldsMiss(const PartKind& kind, Entity& entity, Part* part) {
    const FieldAccess& access = *kind.fields;
    if (access.layout == nullptr) {
        return kind.entry.whyUndescribed();
    }
    const auto* const bytes = static_cast<const std::byte*>(access.find(liveAddress(entity, part)));
    Vector<UnlistedMemberSearch::Covered> bases;
    if (part == nullptr) {
        const auto start = static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&entity) - bytes);
        bases.push_back({start, start + sizeof(Entity), {}});
    }
    const auto isPadding = [&](std::size_t start, std::size_t end) {
        return UnlistedMemberSearch::mayBePadding(*access.layout, start, end) &&
               (access.layout->isPadding != nullptr || access.isLeftUnwritten(start, end));
    };
    const void* const firstTable = part == nullptr ? static_cast<const void*>(&entity) : bytes;
    const std::string place = UnlistedMemberSearch::placeOfGap(
        *access.layout, bytes, std::move(bases), [&](std::size_t start, std::size_t end) {
            return access.isPolymorphic
                       ? UnlistedMemberSearch::arePaddingOrTables(bytes, firstTable, start, end, isPadding)
                       : isPadding(start, end);
        });
    if (place.empty() && !access.layout->hasUnlistedMember) {
        return {};
    }
    return join(
        {describePart(kind.identity), " has a member ", place,
         "that is neither a field nor transient, and would be lost; add field(\"name\", &Type::member) to the type's "
         "gamekit::fields, or transient(&Type::member) if it is not state"});
}

/// Adds a line for each kind of part that a capture would refuse, or a checksum.
inline void auditObjects(const ObjectRules& rules, const Objects& objects, Vector<std::string>& holes) {
    Vector<PartIdentity> seen;
    const auto isNew = [&](PartIdentity part) {
        for (const PartIdentity known : seen) {
            if (known == part) {
                return false;
            }
        }
        seen.push_back(part);
        return true;
    };
    objects.each([&](Entity& entity) {
        const auto add = [&](const std::string& why) {
            if (!why.empty()) {
                holes.push_back(join({"entity ", toText(nodeOf(entity).id), ": ", why}));
            }
        };
        eachPartOf(nodeOf(entity), [&](PartIdentity identity, Part* part) {
            const PartKind* const kind = rules.find(identity);
            if (kind != nullptr ? kind->fields != nullptr && kind->entry.description != nullptr && isNew(identity)
                                : !rules.ignores(identity) && isNew(identity)) {
                add(kind != nullptr ? whyFieldsMiss(*kind, entity, part) : whyUnlisted(identity));
            }
        });
        const EntityExtras* const extras = nodeOf(entity).extras.get();
        for (std::size_t number = 0; extras != nullptr && number < extras->listeners.size(); ++number) {
            const HookListener& record = extras->listeners[number];
            if (const std::string why = whyLoose(rules, record); !why.empty() && isNew(record.owner)) {
                add(why);
            }
        }
        bool named = false;
        eachAddedPartOfView(rules, entity, [&](PartIdentity part) {
            add(std::exchange(named, true) ? std::string{} : whyNoMember(part));
        });
    });
}

} // namespace gamekit::detail
