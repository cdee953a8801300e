#pragma once

// A B-tree from handles to values, whose copies share their nodes. A session captures its World on every tick, so a
// copy must not cost what is waiting. A change first copies the shared nodes on its path, and no others. Nodes split
// when they are full and go when they are empty; since a queue drains, they are never merged.

#include "../../core/detail/compiler.hpp"
#include "../../core/detail/share.hpp"
#include "../../core/detail/vector.hpp"
#include "../handle.hpp"

#include <algorithm>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace gamekit::timers::detail {

using gamekit::detail::Vector;

template <class Value>
struct Keyed {
    Handle handle;
    Value value;
};

/// If an allocation fails, it holds what it held.
template <class Value>
class SharedTree {
    static_assert(std::is_nothrow_copy_constructible_v<Value> && std::is_nothrow_move_assignable_v<Value>);

public:
    using Entry = Keyed<Value>;

    /// The entry with the lowest handle, or null.
    [[nodiscard]] const Entry* first() const noexcept {
        const Node* node = root_.get();
        while (node != nullptr && !node->isLeaf()) {
            node = node->branches[0].value.get();
        }
        return node != nullptr && !node->entries.empty() ? &node->entries[0] : nullptr;
    }

    [[nodiscard]] const Entry* find(Handle handle) const noexcept {
        const Node* node = root_.get();
        while (node != nullptr && !node->isLeaf()) {
            node = node->branches[branchFor(*node, handle)].value.get();
        }
        const std::size_t count = node != nullptr ? countUpTo(node->entries, handle) : 0;
        return count != 0 && node->entries[count - 1].handle == handle ? &node->entries[count - 1] : nullptr;
    }

    /// In the order of their handles.
    template <class Visitor>
    void each(Visitor visitor) const {
        if (root_.get() != nullptr) {
            eachBelow(*root_.get(), visitor);
        }
    }

    /// The handle must be a new one.
    void insert(const Entry& entry) {
        if (root_.get() == nullptr) {
            root_ = Share::make();
        } else if (root_.get()->isFull()) {
            Share top = Share::make();
            top.own().branches.reserve(2);
            top.own().branches.push_back({{}, std::move(root_)});
            root_ = std::move(top);
        }
        Node* node = &root_.own();
        while (!node->isLeaf()) {
            std::size_t position = branchFor(*node, entry.handle);
            if (node->branches[position].value.get()->isFull()) {
                split(*node, position);
                position = branchFor(*node, entry.handle);
            }
            node = &node->branches[position].value.own();
        }
        insertAt(node->entries, countUpTo(node->entries, entry.handle), entry);
    }

    /// The handle must be there.
    void erase(Handle handle) {
        eraseBelow(root_.own(), handle);
        while (root_.get()->branches.size() == 1) {
            root_ = Share{root_.get()->branches[0].value};
        }
    }

private:
    static constexpr std::size_t kWidth = 32;

    struct Node;

    using Share = gamekit::detail::Share<Node>;

    /// It has either entries or branches. Only the root may have neither.
    struct Node {
        Node() = default;
        Node(const Node&) = delete;
        ~Node() = default;

        /// A node is copied in order to be changed.
        Node& operator=(const Node& other) {
            if (this != &other) {
                copyWithRoom(other.entries, entries);
                copyWithRoom(other.branches, branches);
            }
            return *this;
        }

        [[nodiscard]] bool isLeaf() const noexcept { return branches.empty(); }
        [[nodiscard]] bool isFull() const noexcept { return entries.size() + branches.size() == kWidth; }

        Vector<Entry> entries;
        Vector<Keyed<Share>> branches; // each holds the handles from its own on, and the first all lower ones too
    };

    template <class Item>
    static void copyWithRoom(const Vector<Item>& from, Vector<Item>& to) {
        if (!from.empty()) {
            to.reserve(from.size() + 1);
            to = from;
        }
    }

    /// How many items after the first `skipped` have at most this handle. Most posts go last, and most takes are of the
    /// first.
    template <class Item>
    static std::size_t countUpTo(const Vector<Item>& items, Handle handle, std::size_t skipped = 0) noexcept {
        const auto isAfter = [&](std::size_t position) {
            const Handle other = items[position].handle;
            return other.tick > handle.tick || (other.tick == handle.tick && other.number > handle.number);
        };
        std::size_t count = skipped;
        if (count < items.size() && !isAfter(items.size() - 1)) {
            return items.size() - skipped;
        }
        while (count < items.size() && !isAfter(count)) {
            ++count;
        }
        return count - skipped;
    }

    static std::size_t branchFor(const Node& node, Handle handle) noexcept {
        return countUpTo(node.branches, handle, 1);
    }

    template <class Item>
    static void insertAt(Vector<Item>& items, std::size_t position, Item item) {
        items.push_back(item);
        std::move_backward(items.begin() + position, items.end() - 1, items.end());
        items[position] = std::move(item);
    }

    template <class Item>
    static void eraseAt(Vector<Item>& items, std::size_t position) noexcept {
        std::move(items.begin() + position + 1, items.end(), items.begin() + position);
        items.pop_back();
    }

    template <class Item>
    static Handle moveUpperHalf(Vector<Item>& from, Vector<Item>& to) {
        to.reserve(kWidth);
        for (std::size_t position = kWidth / 2; position < kWidth; ++position) {
            to.push_back(std::move(from[position]));
        }
        from.truncate(kWidth / 2);
        return to[0].handle;
    }

    static void split(Node& parent, std::size_t position) {
        parent.branches.reserveMore();
        Node& full = parent.branches[position].value.own();
        Share upper = Share::make();
        const Handle from = full.isLeaf() ? moveUpperHalf(full.entries, upper.own().entries)
                                          : moveUpperHalf(full.branches, upper.own().branches);
        insertAt(parent.branches, position + 1, {from, std::move(upper)});
    }

    static void eraseBelow(Node& node, Handle handle) {
        if (node.isLeaf()) {
            return eraseAt(node.entries, countUpTo(node.entries, handle) - 1);
        }
        const std::size_t position = branchFor(node, handle);
        Node& child = node.branches[position].value.own();
        eraseBelow(child, handle);
        if (child.entries.empty() && child.branches.empty()) {
            eraseAt(node.branches, position);
        }
    }

    template <class Visitor>
    static void eachBelow(const Node& node, Visitor& visitor) {
        for (const Entry& entry : node.entries) {
            visitor(entry);
        }
        for (const Keyed<Share>& branch : node.branches) {
            eachBelow(*branch.value.get(), visitor);
        }
    }

    Share root_;
};

} // namespace gamekit::timers::detail
