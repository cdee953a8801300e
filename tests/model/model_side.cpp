#include "naive/clone.hpp"
#include "naive/definitions.hpp"
#include "naive/snapshot.hpp"
#include "naive/teardown_queue.hpp"
#include "naive/world.hpp"
#include "player.hpp"

namespace model {
namespace {

class ModelSide {
public:
    using Definitions = naive::Definitions;
    using EffectHandle = naive::EffectHandle<naive::Entity>;
    using Entity = naive::Entity;
    using Error = naive::Refusal;
    using Id = naive::Id;
    using MemberRef = naive::MemberRef;
    using Queue = naive::TeardownQueue;
    using Snapshot = naive::Snapshot;
    using Subscription = naive::Subscription;
    using World = naive::World;

    explicit ModelSide(const std::array<unsigned, STORES>& storeKinds) : storeKinds_{storeKinds} {}

    std::unique_ptr<World> makeWorld(unsigned number) {
        auto world = std::make_unique<World>(++worldsMade_);
        for (unsigned position = 0; position <= IGNORED_RELATION; ++position) {
            world->registerRelation(RELATIONS[number == 0 ? position : IGNORED_RELATION - position]);
        }
        for (unsigned position = 0; position < STORES; ++position) {
            if (const unsigned key = number == 0 ? position : STORES - 1 - position; key != LATE_KEY) {
                registerStore(*world, key);
            }
        }
        return world;
    }

    static void registerStore(World& world, unsigned key) { world.registerStore(naive::Key{key}); }
    [[nodiscard]] bool isDense(unsigned key) const { return storeKinds_[key] != 2; }

    static void capture(World& world, Snapshot& snapshot) { snapshot.capture(world); }
    static void restore(World& world, const Snapshot& snapshot) { snapshot.restore(world); }
    static std::uint64_t checksum(World& world) { return Snapshot::checksum(world); }

    static Id clone(World& from, MemberRef member, World& to) { return naive::clone(from, member, to); }

    template <class Object>
    static naive::EntityPtr make(Witness<Entity>& witness, int value) {
        return naive::makeEntity<Object>(witness, value);
    }

    static naive::KeyedValue with(naive::Key key, Token value) { return {key, std::move(value)}; }
    static unsigned bitsOf(const Error& error) { return error.bits; }

    static std::uint64_t post(World& world, std::uint64_t tick, int value) {
        return world.requireTimers().post(tick, value);
    }
    static void deferPost(World& world, std::uint64_t tick, int value) { world.deferPost(tick, value); }
    static std::optional<int> takeDue(World& world, std::uint64_t tick) { return world.requireTimers().takeDue(tick); }

    static bool cancelPost(World& world, std::uint64_t tick, std::uint64_t number) {
        return world.requireTimers().waiting.erase({tick, number}) != 0;
    }

    static std::vector<Id> idsIn(World& world, unsigned key) {
        std::vector<Id> ids;
        for (const auto& entry : world.values[key]) {
            ids.push_back(entry.first);
        }
        return ids;
    }

    static std::uint64_t digest(World& world, unsigned key) {
        std::uint64_t hash = 0;
        for (const auto& [id, token] : world.values[key]) {
            fold(hash, id.index());
            fold(hash, id.generation());
            for (const gamekit::RelationKey& relation : RELATIONS) {
                fold(hash, world.targetOf(id, relation).index());
            }
            fold(hash, world.parentOf(id).index() + (world.isActive(id) ? 1U : 1U << 30));
            fold(hash, static_cast<std::uint64_t>(token.value));
        }
        return hash;
    }

    static std::string validate(const World& /*world*/, unsigned /*number*/, bool /*thorough*/) { return {}; }

    static void queryParents(World& world, const ParentQueryForm& form,
                             const std::function<void(Id, int, const int*)>& visit) {
        std::set<Id> visited;
        const std::function<void(Entity&)> reach = [&](Entity& member) {
            if (form.topDown && member.parent() != nullptr) {
                reach(*member.parent());
            }
            if (matches(world, member.id, form.own, form.without, form.activeOnly) &&
                visited.insert(member.id).second) {
                const Token* above = form.relation != nullptr
                                         ? world.get(world.targetOf(&member, *form.relation), form.above)
                                         : world.get(member.parent(), form.above);
                visit(member.id, world.get(member.id, form.own)->value, above != nullptr ? &above->value : nullptr);
            }
        };
        world.runPhase([&] {
            for (const auto& [id, member] : world.members) {
                if (matches(world, id, form.own, form.without, form.activeOnly)) {
                    reach(*member);
                }
            }
        });
    }

    static QueryAnswers<Id> query(World& world, const QueryForm& form, MemberRef asked,
                                  const std::function<void(Id, int, const Token*)>& visit) {
        naive::refuse(naive::unless(world.hasStore(form.plain), Missing));
        std::vector<Id> found;
        for (const auto& entry : world.members) {
            if (matches(world, entry.first, form.plain, form.without, form.activeOnly) &&
                (form.tokenOptional || world.get(entry.first, form.token) != nullptr) &&
                (form.with == nullptr || world.targetOf(entry.first, *form.with) != Id{}) &&
                (form.anyOf == nullptr || world.targetOf(entry.first, *form.anyOf) != Id{} ||
                 world.get(entry.first, PLAIN[1]) != nullptr)) {
                found.push_back(entry.first);
            }
        }
        world.runPhase([&] {
            for (const Id id : found) {
                visit(id, world.get(id, form.plain)->value, world.get(id, form.token));
            }
        });
        return {found.size(), found.empty() ? Id{} : found.front(),
                world.isAlive(asked) && std::count(found.begin(), found.end(), world.idOf(asked)) != 0};
    }

    static void eachParallel(World& world, naive::Key key, unsigned /*form*/,
                             const std::function<void(Id, int&)>& visit) {
        naive::refuse(naive::unless(world.hasStore(key), Missing));
        world.runPhase([&] {
            for (auto& [id, token] : world.values[key.number]) {
                visit(id, token.value);
            }
        });
    }

private:
    static bool matches(World& world, Id id, naive::Key key, const gamekit::ComponentKey<Token>* without,
                        bool activeOnly) {
        return world.get(id, key) != nullptr && (without == nullptr || world.get(id, *without) == nullptr) &&
               (!activeOnly || world.isActive(id));
    }

    std::array<unsigned, STORES> storeKinds_;
    unsigned worldsMade_ = 0;
};

} // namespace

std::unique_ptr<Contender> makeModel(const Sequence& sequence) {
    return Player<ModelSide>::make(sequence);
}

} // namespace model
