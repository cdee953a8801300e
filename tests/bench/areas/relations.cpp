// Every member is the source of one relation, and an eighth are targets, of 8 sources that are scattered at random.
#include "harness/with_gamekit.hpp"

namespace bench {
namespace {

using gamekit::EntityId;

constexpr int SAMPLES = 4;
constexpr std::size_t SOURCES = 8;

inline constexpr gamekit::RelationKey OWNED_BY{"ownedBy", gamekit::OnTargetGone::Dispose};
inline constexpr gamekit::ComponentKey<EntityId> OWNER{"owner"};

/// The relation, or else the same ids in an ordinary component.
template <bool Related>
struct Owners : Gamekit {
    explicit Owners(std::size_t size) : ids{spawnMovers(*this, size)} {
        schema.add(KEY<Position>).add(KEY<Velocity>);
        (Related ? schema.add(OWNED_BY) : schema.add(OWNER)).registerStores(world);
        for (const std::size_t pick : randomPicks(size, size)) {
            owners.push_back(ids[pick / SOURCES]);
        }
    }

    void addAll() {
        for (std::size_t serial = 0; serial < ids.size(); ++serial) {
            if constexpr (Related) {
                world.relate(ids[serial], OWNED_BY, owners[serial]);
            } else {
                world.put(ids[serial], OWNER, owners[serial]);
            }
        }
    }

    void removeAll() {
        for (const EntityId id : ids) {
            if constexpr (Related) {
                world.unrelate(id, OWNED_BY);
            } else {
                world.removeComponent(id, OWNER);
            }
        }
    }

    [[nodiscard]] Digest sumOfOwners(const std::vector<EntityId>& asked) const {
        Digest sum = 0;
        for (const EntityId id : asked) {
            if constexpr (Related) {
                sum += world.targetOf(id, OWNED_BY).index();
            } else if (const EntityId* owner = world.get(id, OWNER)) {
                sum += owner->index();
            }
        }
        return sum;
    }

    std::vector<EntityId> ids;
    std::vector<EntityId> owners;
    gamekit::Schema schema;
};

enum class Step : std::uint8_t { Add, Remove, Read, Capture, Restore };

template <bool Related, Step Timed>
Digest measure(Meter& meter, std::size_t size) {
    Meter untimed;
    const auto time = [&](Step step, auto work) { (step == Timed ? meter : untimed).time(size, work); };
    Owners<Related> scene{size};
    const std::vector<EntityId> shuffled = randomItems(scene.ids, size);
    gamekit::Snapshot snapshot;
    Digest digest = 0;
    scene.addAll();
    for (int sample = 0; sample < SAMPLES; ++sample) {
        if constexpr (Timed == Step::Add || Timed == Step::Remove) {
            time(Step::Remove, [&] { scene.removeAll(); });
            time(Step::Add, [&] { scene.addAll(); });
        } else if constexpr (Timed == Step::Read) {
            time(Step::Read, [&] { digest += scene.sumOfOwners(shuffled); });
        } else {
            time(Step::Capture, [&] { scene.schema.capture(scene.world, snapshot); });
            scene.template each<Position, Velocity>(MOVE);
            time(Step::Restore, [&] { scene.schema.restore(scene.world, snapshot); });
        }
    }
    return digest + scene.sumOfOwners(scene.ids);
}

template <bool Related>
Digest walk(Meter& meter, std::size_t size) {
    Owners<true> scene{size};
    scene.addAll();
    std::vector<std::vector<EntityId>> lists(size / SOURCES);
    for (std::size_t serial = 0; !Related && serial < size; ++serial) {
        lists[scene.owners[serial].index()].push_back(scene.ids[serial]);
    }
    Digest digest = 0;
    for (int sample = 0; sample < 2 * SAMPLES; ++sample) {
        meter.time(size, [&] {
            Digest sum = 0;
            const auto addUp = [&](const auto& sources) {
                for (const EntityId source : sources) {
                    sum += source.index();
                }
            };
            for (std::size_t owner = 0; owner < lists.size(); ++owner) {
                if constexpr (Related) {
                    addUp(scene.world.sourcesOf(scene.ids[owner], OWNED_BY));
                } else {
                    addUp(lists[owner]);
                }
            }
            digest += sum;
        });
    }
    return digest;
}

} // namespace

std::vector<Row> rows() {
    using enum Step;
    return {
        {"relations/relate", {{"gamekit", measure<true, Add>}, {"put", measure<false, Add>}}, 3},
        {"relations/unrelate", {{"gamekit", measure<true, Remove>}, {"put", measure<false, Add>}}, 3},
        {"relations/target", {{"gamekit", measure<true, Read>}, {"get", measure<false, Read>}}, 3},
        {"relations/sources", {{"gamekit", walk<true>}, {"vectors", walk<false>}}, 3},
        {"relations/capture", {{"gamekit", measure<true, Capture>}, {"component", measure<false, Capture>}}, 3},
        {"relations/restore", {{"gamekit", measure<true, Restore>}, {"component", measure<false, Restore>}}, 3},
    };
}

} // namespace bench
