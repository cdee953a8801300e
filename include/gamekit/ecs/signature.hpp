#pragma once

#include "../core/detail/vector.hpp"
#include "../core/keys.hpp"
#include "../fwd.hpp"
#include "detail/storage.hpp"

#include <cstddef>

namespace gamekit {

/// The set of stores that held an entity when World::signatureOf was called. Bit `n` is the `n`th store registered.
class Signature {
public:
    /// The empty set.
    Signature() = default;

    /// True if that bit is set.
    [[nodiscard]] bool test(std::size_t bit) const noexcept { return bit < keys_.size() && keys_[bit] != nullptr; }

    /// True if the bit of that key's store is set.
    template <detail::NamedStoreKey Key>
    [[nodiscard]] bool test(Key&& key) const noexcept {
        for (const ComponentKeyBase* held : keys_) {
            if (held == &key) {
                return true;
            }
        }
        return false;
    }

    /// How many bits are set.
    [[nodiscard]] std::size_t count() const noexcept { return count_; }

    /// True if no bit is set.
    [[nodiscard]] bool none() const noexcept { return count_ == 0; }

    /// True for the same stores.
    bool operator==(const Signature&) const = default;

private:
    friend World;

    Signature(const detail::Storage& storage, EntityId id) {
        for (std::uint32_t bit = 0; storage.ids().isAlive(id) && bit < storage.stores.size(); ++bit) {
            if (storage.holds("World::signatureOf", storage.stores[bit], id)) {
                keys_.resize(bit);
                keys_.push_back(&storage.stores[bit].key());
                ++count_;
            }
        }
    }

    detail::Vector<const ComponentKeyBase*> keys_; // by bit, null where clear, up to the last that is set
    std::size_t count_ = 0;
};

} // namespace gamekit
