#include "mirror.hpp"
#include "player.hpp"
#include "support/map_store.hpp"

#include <gamekit/ecs/detail/validate.hpp>
#include <gamekit/gamekit.hpp>
#include <gamekit/timers.hpp>
#include <gamekit/wire.hpp>

#include <map>
#include <span>
#include <thread>

namespace model {
namespace {

namespace timers = gamekit::timers;

constexpr timers::Key<int> ALARMS{"alarms"};
constexpr gamekit::ComponentKey<const int> STILL{"still"};

class LibrarySide {
public:
    using Definitions = gamekit::Definitions;
    using EffectHandle = gamekit::EffectHandle;
    using Entity = gamekit::Entity;
    using Error = gamekit::Error;
    using Id = gamekit::EntityId;
    using MemberRef = gamekit::MemberRef;
    using Queue = gamekit::EntityTeardownQueue;
    using Snapshot = gamekit::Snapshot;
    using Subscription = gamekit::Subscription;
    using World = gamekit::World;

    explicit LibrarySide(const std::array<unsigned, STORES>& storeKinds) : storeKinds_{storeKinds} {
        for (unsigned number = 0; number < STORES; ++number) {
            withKey(number,
                    [&](const auto& key) { number < FIRST_IGNORED_KEY ? schema_.add(key) : schema_.ignore(key); });
        }
        if (sharesPages()) {
            schema_.add(STILL);
        }
        schema_.ignoreObjects()
            .add(THEME)
            .add(ALARMS)
            .add(RELATIONS[0])
            .add(RELATIONS[1])
            .add(EDGES[0])
            .ignore(EDGES[1])
            .ignore(RELATIONS[IGNORED_RELATION]);
        // NOLINTNEXTLINE(performance-unnecessary-value-param): the handler's signature
        gamekit::setDestructorErrorHandler([](std::exception_ptr) { ++destructorErrors; });
    }

    /// The second World registers its stores in reverse.
    std::unique_ptr<World> makeWorld(unsigned number) {
        auto world = std::make_unique<World>(factory_);
        for (unsigned position = 0; position <= IGNORED_RELATION; ++position) {
            world->registerRelation(RELATIONS[number == 0 ? position : IGNORED_RELATION - position]);
        }
        world->registerEdges(EDGES[number]);
        world->registerEdges(EDGES[1 - number]);
        for (unsigned position = 0; position < STORES; ++position) {
            if (const unsigned key = number == 0 ? position : STORES - 1 - position; key != LATE_KEY) {
                registerStore(*world, key);
            }
        }
        if (sharesPages()) {
            world->registerStore(STILL);
        }
        world->setContext(ALARMS, {});
        mirrors_.erase(number);
        mirrors_.emplace(number, *world);
        return world;
    }

    void registerStore(World& world, unsigned number) {
        withKey(number, [&](const auto& key) { support::registerAs(kindOf(number), world, factory_, key); });
    }

    [[nodiscard]] bool isDense(unsigned key) const { return kindOf(key) != support::StoreKind::Custom; }

    void capture(const World& world, Snapshot& snapshot) {
        schema_.capture(world, snapshot);
        if (!survivesTheWire(world, snapshot)) {
            wireFault_ = "a World that was sent over the wire differs";
        }
    }

    void restore(World& world, const Snapshot& snapshot) const { schema_.restore(world, snapshot); }
    [[nodiscard]] std::uint64_t checksum(const World& world) const { return schema_.checksum(world); }

    Id clone(const World& from, MemberRef member, World& to) const { return schema_.clone(from, member, to); }

    template <class Object>
    static gamekit::EntityPtr make(Witness<Entity>& witness, int value) {
        return gamekit::makeEntity<Object>(witness, value);
    }

    template <class T>
    static auto with(const gamekit::ComponentKey<T>& key, T value) {
        return gamekit::with(key, std::move(value));
    }

    static unsigned bitsOf(const Error& error) {
        using namespace gamekit;
        return bit<DuplicateRegistration>(error, Duplicate) | bit<MissingRegistration>(error, Missing) |
               bit<StaleHandle>(error, Stale) | bit<InvalidOperation>(error, Invalid) |
               bit<BatchConflict>(error, Conflict) | bit<CapacityExceeded>(error, Full);
    }

    static std::uint64_t post(World& world, std::uint64_t tick, int value) {
        return timers::post(world, ALARMS, tick, value).number;
    }
    static void deferPost(World& world, std::uint64_t tick, int value) {
        timers::deferPost(world, ALARMS, tick, value);
    }
    static std::optional<int> takeDue(World& world, std::uint64_t tick) { return timers::takeDue(world, ALARMS, tick); }

    static bool cancelPost(World& world, std::uint64_t tick, std::uint64_t number) {
        return timers::cancel(world, ALARMS, {tick, number});
    }

    static std::vector<Id> idsIn(World& world, unsigned key) {
        std::vector<Id> ids;
        eachIn(world, key, [&](Id id, const auto& /*value*/) { ids.push_back(id); });
        return ids;
    }

    static std::uint64_t digest(World& world, unsigned key) {
        std::uint64_t hash = 0;
        eachIn(world, key, [&](Id id, const auto& value) {
            fold(hash, id.index());
            fold(hash, id.generation());
            for (const gamekit::RelationKey& relation : RELATIONS) {
                fold(hash, world.targetOf(id, relation).index());
            }
            fold(hash, world.parentOf(id).index() + (world.isActive(id) ? 1U : 1U << 30));
            fold(hash, static_cast<std::uint64_t>(numberOf(value)));
        });
        return hash;
    }

    /// Trackers are polled only when `thorough`, so that changes pile up between polls.
    std::string validate(const World& world, unsigned number, bool thorough) {
        return gamekit::detail::validate(world) + wireFault_ + (thorough ? mirrors_.at(number).fault(world) : "");
    }

    static void queryParents(World& world, const ParentQueryForm& form,
                             const std::function<void(Id, int, const int*)>& visit) {
        auto query = world.query(form.own);
        query = form.without != nullptr ? query.without(*form.without) : query;
        query = form.activeOnly ? query.activeOnly() : query;
        const auto visitor = [&](Id id, int& own, const int* above) { visit(id, own, above); };
        if (form.relation != nullptr) {
            query.target(*form.relation, form.above).each(visitor);
        } else {
            form.topDown ? query.parent(form.above).eachTopDown(visitor) : query.parent(form.above).each(visitor);
        }
    }

    using Visitor = std::function<void(Id, int, const Token*)>;

    /// Visits the matches, then asks about them.
    static QueryAnswers<Id> query(World& world, const QueryForm& form, MemberRef asked, const Visitor& visit) {
        return form.tokenOptional ? walk(world, world.query(form.plain).optional(form.token), form, asked, visit)
                                  : walk(world, world.query2(form.plain, form.token), form, asked, visit);
    }

    /// Form 0 runs the tasks here, last first, and the others share them with a second thread. Form 1 is a system that
    /// declares its key, beside another. Form 3 takes objects too.
    static void eachParallel(World& world, const gamekit::ComponentKey<int>& key, unsigned form,
                             const std::function<void(Id, int&)>& visit) {
        const auto executor = [form](std::size_t count, const auto& task) {
            std::thread helper;
            if (form >= 1 && count > 1) {
                helper = std::thread{[&task, last = --count] { task(last); }};
            }
            while (count != 0) {
                task(--count);
            }
            if (helper.joinable()) {
                helper.join();
            }
        };
        if (form == 3) {
            world.query(key).eachParallel(executor,
                                          [&](Entity& entity, int& plain) { visit(world.idOf(entity), plain); });
        } else if (form == 1) {
            gamekit::PhaseSchedule schedule;
            schedule.addPhase("visit");
            schedule.addSystem("visit", [&](World&, float, std::uint64_t) { eachParallel(world, key, 0, visit); })
                .writes(key);
            schedule.addSystem("visit", [](World&, float, std::uint64_t) {}).reads();
            schedule.run(world, 1, 0, executor);
        } else {
            world.query(key).eachParallel(executor, [&](Id id, int& plain) { visit(id, plain); });
        }
    }

private:
    /// A const key, even with no values, makes snapshots share their pages.
    [[nodiscard]] bool sharesPages() const { return (storeKinds_[0] + storeKinds_[1]) % 2 == 0; }

    [[nodiscard]] bool survivesTheWire(const World& world, const Snapshot& snapshot) const {
        const gamekit::WireFormat wire{schema_};
        const std::vector<std::byte> bytes = wire.encode(snapshot);
        Snapshot received;
        wire.decode(bytes, received);
        World remote;
        for (unsigned number = FIRST_IGNORED_KEY; number < STORES; ++number) {
            withKey(number, [&](const auto& key) { remote.registerStore(key); });
        }
        remote.registerRelation(RELATIONS[IGNORED_RELATION]);
        schema_.registerStores(remote);
        schema_.restore(remote, received);
        schema_.capture(remote, received);
        return gamekit::detail::validate(remote).empty() && schema_.checksum(remote) == schema_.checksum(world) &&
               wire.encode(received) == bytes;
    }

    [[nodiscard]] support::StoreKind kindOf(unsigned key) const {
        return static_cast<support::StoreKind>(storeKinds_[key]);
    }

    template <class Type>
    static unsigned bit(const Error& error, ErrorBit value) {
        return dynamic_cast<const Type*>(&error) != nullptr ? unsigned{value} : 0U;
    }

    template <class Work>
    static void eachIn(World& world, unsigned number, const Work& work) {
        withKey(number, [&](const auto& key) {
            if (world.store(key) != nullptr) {
                std::as_const(world).query(key).each(work);
            }
        });
    }

    static const Token* pointerTo(const Token& token) { return &token; }
    static const Token* pointerTo(const Token* token) { return token; }

    template <class Query>
    static QueryAnswers<Id> walk(World& world, Query query, const QueryForm& form, MemberRef asked,
                                 const Visitor& visit) {
        query = form.without != nullptr ? query.without(*form.without) : query;
        query = form.activeOnly ? query.activeOnly() : query;
        query = form.with != nullptr ? query.with(*form.with) : query;
        query = form.anyOf != nullptr ? query.anyOf(*form.anyOf, PLAIN[1]) : query;
        if (form.walk == QueryForm::Walk::Each) {
            query.each([&](Id id, int& plain, auto&& token) { visit(id, plain, pointerTo(token)); });
        } else if (form.walk == QueryForm::Walk::Objects) {
            query.each(
                [&](Entity& entity, int& plain, auto&& token) { visit(world.idOf(entity), plain, pointerTo(token)); });
        } else if (form.walk == QueryForm::Walk::Loop) {
            for (auto [id, plain, token] : query) {
                visit(id, plain, pointerTo(token));
            }
        } else {
            query.eachChunk([&](std::span<const Id> ids, std::span<int> plain, std::span<Token> tokens) {
                for (std::size_t position = 0; position < ids.size(); ++position) {
                    visit(ids[position], plain[position], tokens.empty() ? nullptr : &tokens[position]);
                }
            });
        }
        return {query.count(), query.first(), query.contains(asked)};
    }

    std::array<unsigned, STORES> storeKinds_;
    support::MapStoreFactory factory_;
    gamekit::Schema schema_;
    std::map<unsigned, Mirrors> mirrors_;
    std::string wireFault_;
};

} // namespace

std::unique_ptr<Contender> makeLibrary(const Sequence& sequence) {
    return Player<LibrarySide>::make(sequence);
}

} // namespace model
