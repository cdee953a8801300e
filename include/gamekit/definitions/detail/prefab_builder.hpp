#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/hash_index.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "definition_library.hpp"
#include "flattener.hpp"
#include "member_counter.hpp"
#include "prefab.hpp"

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Expands a definition's bases and children, without recursion, and finds the targets of its references.
class PrefabBuilder {
public:
    PrefabBuilder(const char* operation, WorldCore& world, const DefinitionLibrary& library, Flattener& flattener,
                  Prefab& prefab) noexcept
        : operation_{operation}, world_{&world}, library_{&library}, flattener_{&flattener}, prefab_{&prefab} {}

    void build(KeyList overrideKeys) {
        prefab_->overrideCount = overrideKeys.size();
        enter(library_->require(operation_, prefab_->name), {}, {}, overrideKeys);
        while (!open_.empty()) {
            Open& top = open_.back();
            if (top.nextChild == top.children.size()) {
                open_.pop_back();
                path_.pop_back();
            } else {
                addChild(top, std::move(top.children[top.nextChild++]));
            }
        }
        for (Prefab::Reference& reference : prefab_->references) {
            for (const MemberPath& target : reference.binding->targets) {
                reference.targets.push_back(follow(reference.member, target));
            }
        }
        for (std::uint32_t number = 0; prefab_->hasParts && number < nextMember(); ++number) {
            followPartReferences(number);
        }
        for (std::size_t number = prefab_->members.size(); --number > 0;) {
            prefab_->members[prefab_->members[number].parent].needsObject |= prefab_->members[number].needsObject;
        }
        prefab_->rootPlan = prefab_->members[0].plan;
    }

private:
    static constexpr std::size_t kCountAheadAt = 1024; // few definitions get this far, and only those pay for a count

    /// The children with no name that are made from one definition.
    struct Unnamed {
        [[nodiscard]] std::string_view identity() const noexcept { return definition; }

        std::string definition;
        std::uint32_t count;
        std::uint32_t added;
    };

    struct Open {
        ChildList children;
        KeyedList<Unnamed, std::string_view> unnamed;
        std::size_t nextChild;
        std::uint32_t member;
    };

    struct NamedChild {
        std::string name;
        std::uint32_t parent;
        std::uint32_t member; // kNobody if it is removed
        bool replaced;
    };

    [[nodiscard]] std::uint32_t nextMember() const noexcept {
        return static_cast<std::uint32_t>(prefab_->members.size());
    }

    static KeyedList<Unnamed, std::string_view> countUnnamed(const ChildList& children) {
        KeyedList<Unnamed, std::string_view> all;
        for (const DefinedChild& child : children) {
            if (child.name.empty()) {
                Unnamed* const known = all.find(child.definition);
                ++(known != nullptr ? *known : all.append({child.definition, 0, 0})).count;
            }
        }
        return all;
    }

    void addChild(Open& open, DefinedChild child) {
        const std::uint32_t parent = open.member;
        ChildRole role{path_.back()->name, child.name};
        if (child.name.empty()) {
            Unnamed& peers = *open.unnamed.find(child.definition);
            role.rank = ++peers.added;
            role.among = peers.count;
        } else {
            byName_.add(hashOfName(child.name, parent), static_cast<std::uint32_t>(named_.size() + 1));
            named_.push_back(
                {std::move(child.name), parent, child.removed ? Prefab::kNobody : nextMember(), child.replaced});
        }
        if (!child.removed) {
            prefab_->needsAssembly = true;
            enter(library_->require(operation_, child.definition, path_.back()->name), std::move(role), child.overrides,
                  {});
        }
    }

    void enter(const DefinitionData& definition, ChildRole role, const Holdings& overrides, KeyList callersKeys) {
        path_.push_back(&definition);
        requireFinite();
        FlatDefinition flat = flattener_->flatten(definition);
        flat.requireSound(operation_);
        overlay(flat, overrides);

        Prefab::Member member{nullptr, {}, {}, {}, open_.empty() ? 0 : open_.back().member};
        addValues(member, flat.values, callersKeys);
        member.parts = flat.parts;
        const auto origin = makeShared<Origin>(definition.name, std::move(role));
        origin->dressers = std::move(flat.dressers);
        origin->parts = std::move(flat.parts);
        member.needsObject = origin->needsObject();
        prefab_->needsAssembly = prefab_->needsAssembly || member.needsObject;
        prefab_->hasParts = prefab_->hasParts || !member.parts.empty();
        origin->values = makeShared<ValueList>(std::move(flat.values));
        member.origin = world_->origins.pin(origin);
        auto unnamed = countUnnamed(flat.children);
        open_.push_back({std::move(flat.children), std::move(unnamed), 0, nextMember()});
        prefab_->members.push_back(std::move(member));
        definitions_.push_back(&definition);
    }

    void requireFinite() const {
        // Any cycle brings a later step back to one of these marks, which spares a search of the whole path.
        if (path_.size() > 1 && path_[std::bit_floor(path_.size() - 1) - 1] == path_.back()) {
            fail<InvalidOperation>({operation_}, {DefinitionLibrary::whyCyclic("children", path_)});
        }
        const std::size_t built = prefab_->members.size();
        if (built == kMaxDefinedMembers || (built == kCountAheadAt && MemberCounter{*library_}.isTooLarge(*path_[0]))) {
            fail<CapacityExceeded>({operation_}, {whyTooManyMembers(prefab_->name)});
        }
    }

    void addValues(Prefab::Member& member, const ValueList& values, KeyList callersKeys) {
        Vector<const ComponentKeyBase*> keys;
        for (const ComponentKeyBase* key : callersKeys) {
            keys.push_back(key);
        }
        member.values.reserve(values.size());
        member.addresses.reserve(values.size());
        for (const DefinedValue& value : values) {
            bool overridden = false;
            for (const ComponentKeyBase* key : callersKeys) {
                overridden = overridden || key == value.key;
            }
            if (overridden) {
                continue;
            }
            for (std::size_t number = 0; value.bindings && number < value.bindings->size(); ++number) {
                prefab_->references.push_back(
                    {&(*value.bindings)[number], {}, nextMember(), static_cast<std::uint32_t>(member.values.size())});
                prefab_->needsAssembly = true;
            }
            keys.push_back(static_cast<const ComponentKeyBase*>(value.key));
            member.values.push_back(value);
            member.addresses.push_back(value.value.get());
        }
        member.plan = &world_->spawner.planFor(operation_, keys);
    }

    void followPartReferences(std::uint32_t number) {
        Prefab::Member& member = prefab_->members[number];
        for (const DefinedPart& part : member.parts) {
            for (std::size_t binding = 0; part.value.bindings && binding < part.value.bindings->size(); ++binding) {
                for (const MemberPath& target : (*part.value.bindings)[binding].targets) {
                    member.partTargets.push_back(follow(number, target));
                }
            }
        }
    }

    [[nodiscard]] std::uint32_t follow(std::uint32_t holder, const MemberPath& path) const {
        const std::uint32_t start = path.fromParent ? prefab_->members[holder].parent : holder;
        std::uint32_t member = start;
        bool replaced = false;
        std::string_view rest = path.names;
        for (bool more = rest != kRootPath; more && member != Prefab::kNobody;) {
            std::string_view name;
            more = takeName(rest, name);
            const std::uint32_t found = byName_.find(hashOfName(name, member), [&](std::uint32_t number) {
                return named_[number - 1].parent == member && named_[number - 1].name == name;
            });
            if (found == 0 && !replaced) {
                fail<MissingRegistration>({operation_},
                                          {DefinitionLibrary::whyNoChild(definitions_[start]->name, path.names)});
            }
            replaced = replaced || named_[found - 1].replaced;
            member = found != 0 ? named_[found - 1].member : Prefab::kNobody;
        }
        return member;
    }

    const char* operation_;
    WorldCore* world_;
    const DefinitionLibrary* library_;
    Flattener* flattener_;
    Prefab* prefab_;
    Vector<Open> open_;
    Vector<const DefinitionData*> path_;
    Vector<const DefinitionData*> definitions_; // by member
    Vector<NamedChild> named_;
    HashIndex<std::uint32_t> byName_; // numbers in named_, from 1
};

} // namespace gamekit::detail
