#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/vector.hpp"
#include "contents.hpp"
#include "definition_library.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Finds a definition's children, inherited ones too, in a library whose links don't change meanwhile. A variant of a
/// wide base would take too long to flatten for each question, so each definition has a trie of its children that
/// shares with its base's all that it doesn't change.
class ChildIndex {
public:
    /// The latest word on one child.
    struct Child {
        const DefinedChild* source; // which names its definition
        const DefinedChild* change;
        Child* changed; // what `change` lies over, or null
        bool removed;
        bool replaced;
        std::uint32_t rank;
        mutable Owned<Holdings> overrides = nullptr;
    };

    explicit ChildIndex(const DefinitionLibrary& library) noexcept : library_{&library} {}

    /// Null if there is none. It may be removed.
    [[nodiscard]] const Child* named(const DefinitionData& definition, std::string_view name) {
        return isChildName(name) ? find(rootOf(definition), name) : nullptr;
    }

    /// Whether it has, or had, a child with no name that is made from `made`.
    [[nodiscard]] bool hasUnnamed(const DefinitionData& definition, std::string_view made) {
        return find(rootOf(definition), keyOfUnnamed(made, 0)) != nullptr;
    }

    /// The child that a member of `definition` was made as, if the library still has it.
    [[nodiscard]] const Child* inRole(const ChildRole& role, std::string_view definition) {
        const DefinitionData* const parent = library_->find(role.parent);
        if (parent == nullptr) {
            return nullptr;
        }
        const Child* child = named(*parent, role.name);
        if (role.name.empty()) {
            const Child* const last = find(rootOf(*parent), keyOfUnnamed(definition, 0));
            const bool asMany = last != nullptr && last->rank == role.among;
            child = asMany ? find(rootOf(*parent), keyOfUnnamed(definition, role.rank)) : nullptr;
        }
        return child != nullptr && !child->removed && child->source->definition == definition ? child : nullptr;
    }

    /// All that overrides the child's values. Those of each definition that changes it must be final.
    [[nodiscard]] static const Holdings& overridesOf(const Child& child) {
        Vector<const Child*> unknown;
        for (const Child* each = &child; each != nullptr && !each->overrides; each = each->changed) {
            unknown.push_back(each);
        }
        for (; !unknown.empty(); unknown.pop_back()) {
            const Child& each = *unknown.back();
            auto all = makeOwned<Holdings>(each.changed != nullptr ? *each.changed->overrides : Holdings{});
            overlay(*all, each.change->overrides);
            each.overrides = std::move(all);
        }
        return *child.overrides;
    }

private:
    static constexpr std::uint32_t kFanBits = 2;

    /// A key's number is its path from the root, lowest digit first. Nodes are numbered from 1.
    struct Node {
        std::uint32_t below[1U << kFanBits];
        Child* child;
    };

    struct Key {
        [[nodiscard]] std::string_view identity() const noexcept { return text; }

        std::string text;
        std::uint32_t number;
    };

    struct Root {
        [[nodiscard]] const DefinitionData* identity() const noexcept { return definition; }

        const DefinitionData* definition;
        std::uint32_t node;
    };

    /// No name has a slash. Rank 0 stands for the last.
    static std::string keyOfUnnamed(std::string_view definition, std::uint32_t rank) {
        return join({toText(rank), "/", definition});
    }

    [[nodiscard]] Child* find(std::uint32_t node, std::string_view text) const noexcept {
        const Key* const key = keys_.find(text);
        for (std::uint32_t path = key != nullptr ? key->number : 0; path != 0 && node != 0; path >>= kFanBits) {
            node = nodes_[node - 1].below[path % (1U << kFanBits)];
        }
        return key != nullptr && node != 0 ? nodes_[node - 1].child : nullptr;
    }

    /// Returns the new root. Nodes above `shared` belong to this trie alone, and are changed in place.
    std::uint32_t put(std::uint32_t root, std::size_t shared, std::string_view text, Child* child) {
        const auto own = [&](std::uint32_t node) {
            if (node <= shared) {
                nodes_.push_back(node != 0 ? nodes_[node - 1] : Node{});
            }
            return node <= shared ? static_cast<std::uint32_t>(nodes_.size()) : node;
        };
        const Key* key = keys_.find(text);
        key = key != nullptr ? key : &keys_.append({std::string{text}, static_cast<std::uint32_t>(keys_.size())});
        std::uint32_t node = root = own(root);
        for (std::uint32_t path = key->number; path != 0; path >>= kFanBits) {
            const std::uint32_t next = own(nodes_[node - 1].below[path % (1U << kFanBits)]);
            node = nodes_[node - 1].below[path % (1U << kFanBits)] = next;
        }
        nodes_[node - 1].child = child;
        return root;
    }

    /// A cycle of bases is cut where it closes.
    std::uint32_t rootOf(const DefinitionData& definition) {
        const std::size_t first = roots_.size();
        const DefinitionData* next = &definition;
        for (; next != nullptr && roots_.find(next) == nullptr; next = library_->find(next->base)) {
            roots_.append({next, 0});
        }
        std::uint32_t root = next != nullptr ? roots_.find(next)->node : 0;
        for (std::size_t position = roots_.size(); position-- > first;) {
            const DefinitionData& link = *roots_[position].definition;
            const std::size_t shared = nodes_.size();
            const auto addAll = [&](const Contents& contents) {
                for (const DefinedChild& child : contents.children) {
                    root = add(root, shared, child);
                }
            };
            addAll(link.fromFile);
            for (const Patch& patch : link.patches) {
                for (const std::string& removed : patch.removedUnnamed) {
                    root = removeUnnamed(root, shared, removed);
                }
                addAll(patch);
            }
            addAll(link.fromCode);
            roots_[position].node = root;
        }
        return root;
    }

    std::uint32_t removeUnnamed(std::uint32_t root, std::size_t shared, std::string_view definition) {
        const Child* const last = find(root, keyOfUnnamed(definition, 0));
        for (std::uint32_t rank = last != nullptr ? last->rank : 0; rank != 0; --rank) {
            const std::string key = keyOfUnnamed(definition, rank);
            const Child& former = *find(root, key);
            if (former.removed) { // and so are all before it
                break;
            }
            Owned<Child> gone = makeOwned<Child>(Child{former.source, former.change, nullptr, true, false, rank});
            root = put(root, shared, key, children_.push_back(std::move(gone)).get());
        }
        return root;
    }

    std::uint32_t add(std::uint32_t root, std::size_t shared, const DefinedChild& next) {
        const std::string key = next.name.empty() ? keyOfUnnamed(next.definition, 0) : next.name;
        Child* const former = find(root, key);
        if (next.definition.empty() && former == nullptr) {
            return root;
        }
        Child* const child =
            children_.push_back(makeOwned<Child>(Child{&next, &next, nullptr, next.removed, false, 0})).get();
        if (next.name.empty()) {
            child->rank = former != nullptr ? former->rank + 1 : 1;
            root = put(root, shared, keyOfUnnamed(next.definition, child->rank), child);
        } else if (next.definition.empty()) {
            *child = {former->source, &next, former, former->removed || next.removed, former->replaced, 0};
        } else {
            child->replaced = next.replaced || former != nullptr;
        }
        return put(root, shared, key, child);
    }

    const DefinitionLibrary* library_;
    KeyedList<Key, std::string_view> keys_;
    KeyedList<Root, const DefinitionData*> roots_;
    Vector<Node> nodes_;
    Vector<Owned<Child>> children_;
};

} // namespace gamekit::detail
