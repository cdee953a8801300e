#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/owned.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../values/fields.hpp"
#include "../handle.hpp"
#include "shared_tree.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace gamekit::timers::detail {

/// A posted value, in a form that can be copied and moved cheaply and without failing.
template <class T>
class Parcel {
    static constexpr bool kInPlace = std::is_trivially_copy_constructible_v<T> &&
                                     std::is_trivially_copy_assignable_v<T> && std::is_trivially_copyable_v<T> &&
                                     sizeof(T) <= 64 && alignof(T) <= alignof(std::uint64_t);

public:
    explicit Parcel(T& value) : held_{wrap(value)} {}

    [[nodiscard]] const T& get() const noexcept {
        if constexpr (kInPlace) {
            return held_;
        } else {
            return *held_;
        }
    }

private:
    using Held = std::conditional_t<kInPlace, T, std::shared_ptr<const T>>;

    static Held wrap(T& value) {
        if constexpr (kInPlace) {
            return value;
        } else {
            return gamekit::detail::makeShared<T>(std::move(value));
        }
    }

    Held held_;
};

template <class T>
struct ListedPost {
    std::uint64_t tick = 0;
    std::uint64_t number = 0;
    T value;
};

/// What checksums, files and the wire see of a Queue. It owes nothing to the shape of the tree.
template <class T>
struct PostList {
    std::uint64_t posted = 0;
    std::vector<ListedPost<T>> waiting;
};

/// What a Queue holds. A call that throws changes nothing that can be seen.
template <class T>
class Posts {
    using Entry = Keyed<Parcel<T>>;

public:
    Posts() = default;
    Posts(const Posts&) = default;
    Posts(Posts&& other) noexcept { swap(other); }
    Posts& operator=(Posts other) noexcept {
        swap(other);
        return *this;
    }
    ~Posts() = default;

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] bool contains(Handle handle) const noexcept {
        const std::uint64_t place = inbox_.empty() ? 0 : handle.number - inbox_[0].handle.number;
        return place < inbox_.size() ? inbox_[static_cast<std::size_t>(place)].handle == handle
                                     : tree_.find(handle) != nullptr;
    }

    Handle post(const gamekit::detail::Site& site, std::uint64_t tick, const Parcel<T>& parcel) {
        emptyInbox();
        const Handle handle = nextHandle(site, tick);
        tree_.insert({handle, parcel});
        count();
        return handle;
    }

    /// After this, so many calls of `receive` need no memory.
    void expect(std::size_t count) { inbox_.reserveMore(count); }

    /// A post for a flush, which must not run out of memory half way. The next change puts it in its place.
    void receive(const gamekit::detail::Site& site, std::uint64_t tick, const Parcel<T>& parcel) {
        inbox_.push_back({nextHandle(site, tick), parcel});
        count();
    }

    bool cancel(Handle handle) {
        emptyInbox();
        const Entry* const entry = tree_.find(handle);
        if (entry != nullptr) {
            erase(*entry);
        }
        return entry != nullptr;
    }

    std::optional<T> takeDue(std::uint64_t tick) {
        emptyInbox();
        std::optional<T> value;
        if (const Entry* const entry = tree_.first(); entry != nullptr && entry->handle.tick <= tick) {
            value.emplace(entry->value.get()); // snapshots may share it
            erase(*entry);
        }
        return value;
    }

    [[nodiscard]] PostList<T> list() const {
        Posts sorted = *this;
        sorted.emptyInbox();
        PostList<T> list{posted_, {}};
        list.waiting.reserve(size_);
        sorted.tree_.each([&](const Entry& entry) {
            list.waiting.push_back({entry.handle.tick, entry.handle.number, entry.value.get()});
        });
        return list;
    }

    /// Takes a list as people may have edited it: in any order, and with numbers that are missing, repeated or ahead
    /// of the count. False if no numbers are left to mend it with.
    [[nodiscard]] bool fill(PostList<T>& list) {
        posted_ = list.posted;
        for (const ListedPost<T>& post : list.waiting) {
            posted_ = (std::max)(posted_, post.number);
        }
        for (ListedPost<T>& post : list.waiting) {
            Handle handle{post.tick, post.number};
            if (!handle || tree_.find(handle) != nullptr) {
                if (posted_ == kLastNumber) {
                    return false;
                }
                handle.number = ++posted_;
            }
            tree_.insert({handle, Parcel<T>{post.value}});
            ++size_;
        }
        return true;
    }

private:
    static constexpr std::uint64_t kLastNumber = ~std::uint64_t{0};

    [[nodiscard]] Handle nextHandle(const gamekit::detail::Site& site, std::uint64_t tick) const {
        if (posted_ == kLastNumber) {
            gamekit::detail::fail<CapacityExceeded>(
                site, "the queue has used all its numbers; mend \"posted\" in the file that it came from");
        }
        return {tick, posted_ + 1};
    }

    void count() noexcept {
        ++posted_;
        ++size_;
    }

    // NOLINTNEXTLINE(performance-unnecessary-value-param): so the value's destructor runs when the tree is whole
    void erase(Entry entry) {
        tree_.erase(entry.handle);
        --size_;
    }

    void emptyInbox() {
        if (inbox_.empty()) {
            return;
        }
        std::size_t done = 0;
        const gamekit::detail::ScopeExit dropDone{[&] {
            std::size_t position = 0;
            inbox_.keepIf([&](const Entry& /*entry*/) { return position++ >= done; });
        }};
        for (; done < inbox_.size(); ++done) {
            tree_.insert(inbox_[done]);
        }
    }

    void swap(Posts& other) noexcept {
        std::swap(tree_, other.tree_);
        inbox_.swap(other.inbox_);
        std::swap(posted_, other.posted_);
        std::swap(size_, other.size_);
    }

    SharedTree<Parcel<T>> tree_;
    Vector<Entry> inbox_; // the latest posts, with numbers that run on
    std::uint64_t posted_ = 0;
    std::size_t size_ = 0;
};

} // namespace gamekit::timers::detail

template <class T>
inline constexpr auto gamekit::fields<gamekit::timers::detail::ListedPost<T>> =
    std::tuple{field("tick", &timers::detail::ListedPost<T>::tick),
               field("number", &timers::detail::ListedPost<T>::number),
               field("value", &timers::detail::ListedPost<T>::value)};

template <class T>
inline constexpr auto gamekit::fields<gamekit::timers::detail::PostList<T>> = std::tuple{
    field("posted", &timers::detail::PostList<T>::posted), field("waiting", &timers::detail::PostList<T>::waiting)};
