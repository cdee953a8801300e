#pragma once

#include "compiler.hpp"

#include <atomic>
#include <cstdint>
#include <utility>

namespace gamekit::detail {

/// A counted pointer to a value that only a sole holder may change. Unlike std::shared_ptr, it can tell that other
/// threads have finished with the value.
template <class T>
class Share {
public:
    Share() = default;
    Share(const Share& other) noexcept : node_{other.node_} {
        if (node_ != nullptr) {
            node_->holders.fetch_add(1, std::memory_order_relaxed);
        }
    }
    Share(Share&& other) noexcept : node_{std::exchange(other.node_, nullptr)} {}
    Share& operator=(Share other) noexcept {
        std::swap(node_, other.node_);
        return *this;
    }
    ~Share() {
        if (node_ != nullptr) {
            letGo(node_);
        }
    }

    static Share make() {
        Share share;
        share.node_ = new Node;
        return share;
    }

    [[nodiscard]] GAMEKIT_DETAIL_INLINE const T* get() const noexcept {
        return node_ != nullptr ? &node_->value : nullptr;
    }

    bool operator==(const Share&) const = default;

    /// For a pointer that will soon be copied or dropped.
    GAMEKIT_DETAIL_INLINE void prefetchCount() const noexcept { prefetch(node_); }

    /// The value, to be changed. Null if there is none, or it is shared.
    [[nodiscard]] T* ifSole() noexcept {
        return node_ != nullptr && node_->holders.load(std::memory_order_acquire) == 1 ? &node_->value : nullptr;
    }

    /// The value, to be overwritten: a new one if there is none, or it is shared.
    T& ownOrRenew() {
        if (ifSole() == nullptr) {
            *this = make();
        }
        return node_->value;
    }

    /// The value, to be changed: a copy if it is shared, and a new one if there is none.
    T& own() {
        if (ifSole() == nullptr) {
            Share fresh = make();
            if (node_ != nullptr) {
                fresh.node_->value = node_->value;
            }
            *this = std::move(fresh);
        }
        return node_->value;
    }

private:
    struct Node {
        std::atomic<std::uint32_t> holders{1};
        T value;
    };

    GAMEKIT_DETAIL_NOINLINE static void letGo(Node* node) noexcept {
        if (node->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            delete node;
        }
    }

    Node* node_ = nullptr;
};

} // namespace gamekit::detail
