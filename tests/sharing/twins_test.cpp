// Two Worlds get the same random calls. One has const keys, and so shares its pages; the other is the model.
#include "support/catch.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>
#include <gamekit/json.hpp>
#include <gamekit/math.hpp>
#include <gamekit/wire.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace sharing_twins_test {

using namespace gamekit;

template <bool Const>
class Twin {
public:
    explicit Twin(std::uint64_t seed) : random_{seed} {
        world_.registerStore(ORE, StoreLayout::Pooled);
        schema_.add(HEIGHT).add(NAME).add(ORE).add(POS).add(ROAD).registerStores(world_);
        tracker_.emplace(world_, HEIGHT);
        world_.onAdded(NAME, [this](EntityId id, const std::string&) { note(id.index()); });
        world_.onRemoved(NAME, [this](EntityId id, const std::string&) { note(~id.index()); });
        schema_.capture(world_, snapshots_[0]);
    }
    Twin(const Twin&) = delete;
    Twin& operator=(const Twin&) = delete;
    ~Twin() = default;

    /// A digest of all that has been seen.
    std::uint64_t step() {
        for (int change = below(6); change != 0; --change) {
            changeAtRandom();
        }
        Snapshot& snapshot = snapshots_[static_cast<std::size_t>(below(snapshots_.size()))];
        const int choice = below(24);
        if (choice < 9 || snapshot.empty()) {
            schema_.capture(world_, snapshot);
        } else if (choice < 15) {
            schema_.restore(world_, snapshot);
        } else if (choice == 15) {
            snapshots_[0] = snapshot;
        } else if (choice == 16) {
            const WireFormat wire{schema_};
            const std::vector<std::byte> bytes = wire.encode(snapshot);
            note(bytes.size());
            wire.decode(bytes, snapshot);
        } else if (choice == 17) {
            note(std::hash<std::string>{}(diff(snapshot, snapshots_[0]).value_or(Difference{}).message()));
        } else if (choice == 18) {
            World other;
            schema_.registerStores(other);
            schema_.restore(other, snapshot);
            schema_.capture(other, snapshot);
        } else if (choice < 22) {
            tracker_->poll([&](EntityId id, const int* before, const int* after) {
                note(id.index() + static_cast<std::uint64_t>((before != nullptr ? *before : -1) * 7) +
                     static_cast<std::uint64_t>((after != nullptr ? *after : -1) * 11));
            });
        }
        note(schema_.checksum(snapshot));
        note(below(2) == 0 ? schema_.checksum(world_) : 0);
        return seen_;
    }

    std::string save() {
        CHECK(detail::validate(world_).empty());
        const SaveFormat format{schema_, 1};
        schema_.capture(world_, snapshots_[1]);
        std::string text = format.save(world_);
        CHECK(format.save(snapshots_[1]) == text);
        return text;
    }

private:
    template <class T>
    using Key = ComponentKey<std::conditional_t<Const, const T, T>>;

    static constexpr Key<int> HEIGHT{"height"};
    static constexpr Key<std::string> NAME{"name"};
    static constexpr Key<std::int64_t> ORE{"ore"};
    static constexpr ComponentKey<int> POS{"pos"};
    static constexpr EdgeKey<int> ROAD{"road"};

    int below(std::size_t end) { return random_.between(0, static_cast<int>(end) - 1); }
    void note(std::uint64_t number) { seen_ = (seen_ * 1099511628211U) + number; }

    void changeAtRandom() {
        std::vector<EntityId> all;
        world_.query().each([&](EntityId id) { all.push_back(id); });
        const int value = below(1000);
        const int choice = all.empty() ? 0 : below(28);
        const EntityId one = all.empty() ? EntityId{} : all[static_cast<std::size_t>(below(all.size()))];
        const EntityId other = all.empty() ? EntityId{} : all[static_cast<std::size_t>(below(all.size()))];
        // clang-format off
        switch (choice) {
        case 0:
            for (int count = all.size() < 1200 ? value : 0; count != 0; --count) {
                world_.spawn(with(HEIGHT, count));
            }
            return;
        case 1: return void(world_.spawn(with(POS, value), with(NAME, std::string(20, 'n'))));
        case 2: return void(world_.spawn(with(ORE, value), with(HEIGHT, value)));
        case 3: return void(world_.set(one, NAME, std::to_string(value)));
        case 4: return void(world_.set(one, ORE, value));
        case 5: return void(world_.removeComponent(one, HEIGHT));
        case 6: return void(world_.removeComponent(all.back(), NAME));
        case 7: return world_.disposeEntity(one);
        case 8: return world_.disposeEntity(all.back());
        case 9: return one != other && world_.childrenOf(one).empty() ? world_.reparent(one, other) : world_.unparent(one);
        case 10: return world_.setActive(one, value % 2 == 0);
        case 11: return world_.setEdge(one, ROAD, other, value);
        case 12: return void(schema_.clone(world_, one));
        case 13: return world_.shrinkToFit();
        case 14:
            for (const EntityId id : all) {
                value % 4 == 0 && one < id ? world_.deferDisposeEntity(id) : void();
            }
            return world_.flush();
        case 15: world_.deferSetComponent(one, HEIGHT, value); return world_.flush();
        case 16: return void(world_.set(one, POS, value));
        default: return void(world_.set(one, HEIGHT, value));
        }
        // clang-format on
    }

    math::Random random_;
    std::uint64_t seen_ = 0;
    Schema schema_;
    World world_;
    std::array<Snapshot, 5> snapshots_;
    std::optional<ChangeTracker<int>> tracker_;
};

TEST_CASE("Making keys const changes no checksum, save, wire byte, diff, poll or observer's call") {
    const auto seed = GENERATE(range<std::uint64_t>(1, 5));
    Twin<true> sharing{seed};
    Twin<false> model{seed};
    for (int step = 1; step <= 400; ++step) {
        INFO("seed " << seed << ", step " << step);
        REQUIRE(sharing.step() == model.step());
        if (step % 200 == 0) {
            REQUIRE(sharing.save() == model.save());
        }
    }
}

} // namespace sharing_twins_test
