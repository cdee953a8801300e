#pragma once

#include "../core/detail/owned.hpp"
#include "../core/keys.hpp"
#include "../fwd.hpp"
#include "component_store.hpp"
#include "dense_store.hpp"
#include "entity_allocator.hpp"
#include "store_layout.hpp"

#include <concepts>
#include <memory>
#include <utility>

namespace gamekit {

class DefaultStoreMaker;

namespace detail {
class WorldCore;

/// Nobody may write through a const component's store.
template <class Key>
using StoreOf = std::conditional_t<std::is_const_v<SeenOf<Key>>, const IComponentStore<ValueOf<Key>>,
                                   IComponentStore<ValueOf<Key>>>;
} // namespace detail

/// A new store and the key that it is for. The pairing proves the store's type, which the World could not check.
class KeyedStore {
public:
    /// Pairs `store` with `key`. It compiles only if their value types match.
    template <detail::NamedComponentKey Key, std::derived_from<IComponentStore<detail::ValueOf<Key>>> Store>
    KeyedStore(Key&& key, std::unique_ptr<Store> store) noexcept : key_{&key}, store_{store.release()} {}

private:
    friend DefaultStoreMaker;
    friend detail::WorldCore;

    KeyedStore(const ComponentKeyBase* key, detail::Owned<detail::UntypedStore> store) noexcept
        : key_{key}, store_{std::move(store)} {}

    const ComponentKeyBase* key_;
    detail::Owned<detail::UntypedStore> store_;
};

/// Makes the DenseStore that a World would use for the key being registered.
class DefaultStoreMaker {
public:
    /// The default store, in the layout that registerStore was given.
    [[nodiscard]] KeyedStore operator()() const { return make_(*this); }

private:
    friend World;

    template <class T>
    DefaultStoreMaker(const EntityAllocator& allocator, const ComponentKey<T>& key, StoreLayout layout) noexcept
        : allocator_{&allocator}, key_{&key}, layout_{layout}, make_{&make<std::remove_const_t<T>>} {}

    template <class T>
    static KeyedStore make(const DefaultStoreMaker& maker) {
        return {maker.key_, detail::makeOwned<DenseStore<T>>(*maker.allocator_, maker.layout_)};
    }

    const EntityAllocator* allocator_;
    const ComponentKeyBase* key_;
    StoreLayout layout_;
    KeyedStore (*make_)(const DefaultStoreMaker&);
};

/// Chooses the store for each key that a World registers.
class IComponentStoreFactory {
public:
    IComponentStoreFactory(const IComponentStoreFactory&) = delete;
    IComponentStoreFactory& operator=(const IComponentStoreFactory&) = delete;
    virtual ~IComponentStoreFactory() = default;

    /// Returns `{KEY, std::make_unique<MyStore>()}` where `key == KEY`, and `makeDefault()` for other keys.
    virtual KeyedStore create(const EntityAllocator& allocator, const ComponentKeyBase& key,
                              const DefaultStoreMaker& makeDefault) = 0;

protected:
    /// For subclasses.
    IComponentStoreFactory() = default;
};

/// Gives every key a DenseStore, as a World does when it has no factory.
class DenseStoreFactory : public IComponentStoreFactory {
public:
    /// Returns `makeDefault()`.
    KeyedStore create(const EntityAllocator& /*allocator*/, const ComponentKeyBase& /*key*/,
                      const DefaultStoreMaker& makeDefault) override {
        return makeDefault();
    }
};

} // namespace gamekit
