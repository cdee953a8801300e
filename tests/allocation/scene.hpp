#pragma once

#include "fuse.hpp"
#include "support/awkward_types.hpp"
#include "support/map_store.hpp"

#include <gamekit/gamekit.hpp>

#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace faults {

/// Counts its instances, burns the fuse when it is copied or moved, and shows when it has been moved from.
struct Fragile {
    // NOLINTBEGIN(*-noexcept-move-*,bugprone-exception-escape,*-unhandled-self-assignment,cert-oop54-cpp)
    explicit Fragile(int initial = 0) noexcept : value{initial} { ++instances; }
    Fragile(const Fragile& other) : value{other.read()} { ++instances; }
    Fragile(Fragile&& other) : value{other.take()} { ++instances; }
    Fragile& operator=(const Fragile& other) {
        value = other.read();
        return *this;
    }
    Fragile& operator=(Fragile&& other) {
        value = other.take();
        return *this;
    }
    // NOLINTEND(*-noexcept-move-*,bugprone-exception-escape,*-unhandled-self-assignment,cert-oop54-cpp)
    ~Fragile() { --instances; }

    [[nodiscard]] int read() const {
        if (fuse.blows(Fault::Copy)) {
            throw support::Boom{};
        }
        return value;
    }

    int take() {
        const int taken = read();
        value = -1;
        return taken;
    }

    static inline int instances = 0;
    int value;
};

} // namespace faults

template <>
inline constexpr auto gamekit::fields<faults::Fragile> = std::tuple{gamekit::field("value", &faults::Fragile::value)};

namespace faults {

using namespace gamekit;

/// A component or effect that logs its hooks, and never fails in them.
struct Hooks {
    void note(const char* hook) const {
        const Unarmed unarmed;
        *log += " " + std::to_string(number.value) + hook;
    }
    void onAttach(Entity& /*owner*/) const { note(":attach"); }
    void onActivate(Entity& /*owner*/) const { note(":activate"); }
    void onDeactivate(Entity& /*owner*/) const { note(":deactivate"); }
    void onDetach(Entity& /*owner*/) const { note(":detach"); }
    void onDispose(Entity& /*owner*/) const { note(":dispose"); }
    void onTick(Entity& /*owner*/, float /*delta*/) const { note(":tick"); }
    void onContextChanged(const ContextKeyBase& /*key*/) const { note(":context"); }

    std::string* log;
    Fragile number;
};

inline constexpr const char* LONG_NAME = "a name that is too long to be stored inline";

inline constexpr ComponentKey<int> MASS{"mass"};
inline constexpr ComponentKey<Fragile> CARGO{"cargo"}; // observed
inline constexpr ComponentKey<int> RANK{"rank"};       // no member has one at first
inline constexpr ComponentKey<Fragile> SPARE{"spare"}; // nor this
inline constexpr ComponentKey<Fragile> LATE{"late"};   // has no store at first
inline constexpr ComponentKey<Hooks> HOOKS{"hooks"};
inline constexpr ContextKey<Fragile> RULES{"rules"};
inline constexpr ContextKey<Fragile> WEATHER{"weather"}; // not set at first
inline constexpr EventKey<int> HIT{"hit"};

/// A little of everything, for operations to be tried on.
struct Scene {
    explicit Scene(support::StoreKind storeKind);

    /// All that can be seen without changing anything.
    [[nodiscard]] std::string describe();

    /// Plays on, and describes that: what pending work does, which ids come next, and what disposal reaches.
    [[nodiscard]] std::string playOn();

    [[nodiscard]] Hooks hooks(int number) { return {&log, Fragile{number}}; }

    void note(const char* what, long long number) {
        const Unarmed unarmed;
        log += " " + (what + std::to_string(number));
    }

    void note(EntityId id) {
        note("index", id.index());
        note("generation", id.generation());
    }

    /// A listener that logs its events, and holds a value that can fail.
    [[nodiscard]] auto listener() {
        return [this, held = Fragile{100}](int event) { note("heard", held.value + event); };
    }

    support::StoreKind kind;
    std::string log;
    support::MapStoreFactory factory;
    Schema schema;
    Schema partial; // lists nothing at first
    Definitions definitions;
    Snapshot snapshot;
    EventScope scope;
    Subscription subscription;
    EffectHandle effect; // that of `loose`
    EntityTeardownQueue queue;
    PhaseSchedule schedule = createConventionalSchedule();
    TickNode node;
    World world{factory};
    World empty{factory};
    std::optional<WorldTicker> ticker;
    EntityPtr ship;   // a root member
    EntityPtr turret; // a member below it
    EntityId rock;    // members with no object
    EntityId pebble;
    EntityPtr loose = makeEntity(); // an active root outside the World, with an effect and a context
    EntityPtr limb = makeEntity();  // its child
    EntityPtr crate = makeEntity(); // detached, with hooks
    EntityPtr bare = makeEntity();  // detached, with nothing
    EntityPtr made;                 // for operations that make one
};

} // namespace faults
