#pragma once

#include <gamekit/gamekit.hpp>

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace support {

/// A custom store. It lists its ids in descending order, so whatever relies on a store's order shows up.
template <class T>
class MapStore final : public gamekit::IComponentStore<T> {
public:
    explicit MapStore(const gamekit::EntityAllocator& allocator) : allocator_{&allocator} {}

    T& add(gamekit::EntityId id, T value) override {
        if (!allocator_->isAlive(id)) {
            throw gamekit::StaleHandle{"MapStore::add: the id is not alive"};
        }
        const auto [place, added] = values_.try_emplace(id, std::move(value));
        if (!added) {
            throw gamekit::DuplicateRegistration{"MapStore::add: the id already has a value"};
        }
        return place->second;
    }

    [[nodiscard]] T* get(gamekit::EntityId id) override {
        const auto place = values_.find(id);
        return place != values_.end() ? std::addressof(place->second) : nullptr;
    }

    std::optional<T> remove(gamekit::EntityId id) override {
        const auto node = values_.extract(id);
        return node ? std::optional<T>{std::in_place, std::move(node.mapped())} : std::nullopt;
    }

    [[nodiscard]] bool has(gamekit::EntityId id) const override { return values_.contains(id); }

    [[nodiscard]] std::vector<gamekit::EntityId> snapshotIds() const override {
        ++snapshotCount_;
        std::vector<gamekit::EntityId> ids;
        ids.reserve(values_.size());
        for (const auto& entry : values_) {
            ids.push_back(entry.first);
        }
        return ids;
    }

    [[nodiscard]] std::size_t size() const override { return values_.size(); }

    /// How often `snapshotIds` has been called.
    [[nodiscard]] int snapshotCount() const { return snapshotCount_; }

private:
    const gamekit::EntityAllocator* allocator_;
    mutable std::atomic<int> snapshotCount_{0}; // queries of a const World may run on several threads
    std::map<gamekit::EntityId, T, std::greater<>> values_;
};

/// Gives a MapStore to the keys passed to `use`, and the default store to the others.
class MapStoreFactory final : public gamekit::IComponentStoreFactory {
public:
    MapStoreFactory() = default;

    template <class... T>
    explicit MapStoreFactory(const gamekit::ComponentKey<T>&... keys) {
        (use(keys), ...);
    }

    template <class T>
    void use(const gamekit::ComponentKey<T>& key) {
        makers_[&key] = [&key](const gamekit::EntityAllocator& allocator) {
            return gamekit::KeyedStore{key, std::make_unique<MapStore<T>>(allocator)};
        };
    }

    gamekit::KeyedStore create(const gamekit::EntityAllocator& allocator, const gamekit::ComponentKeyBase& key,
                               const gamekit::DefaultStoreMaker& makeDefault) override {
        const auto maker = makers_.find(&key);
        return maker != makers_.end() ? maker->second(allocator) : makeDefault();
    }

private:
    std::map<const gamekit::ComponentKeyBase*, std::function<gamekit::KeyedStore(const gamekit::EntityAllocator&)>>
        makers_;
};

enum class StoreKind { Paged, Pooled, Custom };

/// Registers `key` with that kind of store. `world` must have been given `factory`.
template <class T>
gamekit::IComponentStore<T>& registerAs(StoreKind kind, gamekit::World& world, MapStoreFactory& factory,
                                        const gamekit::ComponentKey<T>& key) {
    if (kind == StoreKind::Custom) {
        factory.use(key);
    }
    return world.registerStore(key,
                               kind == StoreKind::Pooled ? gamekit::StoreLayout::Pooled : gamekit::StoreLayout::Paged);
}

} // namespace support
