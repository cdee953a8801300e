#pragma once

#include "basics.hpp"
#include "effects.hpp"
#include "ids.hpp"
#include "listeners.hpp"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace model::naive {

using State = gamekit::EntityState;

class Entity;
using EntityPtr = std::shared_ptr<Entity>;

using Dresser = std::function<void(Entity&)>;

/// What a member keeps of its definition.
struct Origin {
    std::string name;
    std::vector<Dresser> dressers;
    std::map<unsigned, int> ignored = {}; ///< What a member that returns or is cloned gets, by key.
};

/// What an entity needs of its World.
struct Owner {
    virtual ~Owner() = default;
    virtual void release(Entity& member, Errors& errors) = 0;
    virtual void cascade(Errors& errors) = 0;

    int guard = 0;
    int hooksRunning = 0;
    unsigned nextOrder = 0;
    std::optional<int> theme;
};

class Entity : public std::enable_shared_from_this<Entity> {
public:
    using Local = Probe<Entity>;
    using LocalKey = gamekit::ComponentKey<Local>;
    using ThemeKey = gamekit::ContextKey<int>;

    /// While hooks run, the tree's links and components stay as they are.
    class Freeze {
    public:
        explicit Freeze(Entity& entity)
            : root_{entity.root().share()}, tree_{entity.root().freezes_},
              world_{entity.root().owner != nullptr ? entity.root().owner->hooksRunning : noWorld_} {}

    private:
        EntityPtr root_;
        int noWorld_ = 0;
        Raised tree_;
        Raised world_;
    };

    virtual ~Entity() = default;

    EntityPtr share() { return weak_from_this().lock(); }
    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] Entity* parent() const { return parent_; }
    Entity& root() { return parent_ != nullptr ? parent_->root() : *this; }
    [[nodiscard]] bool isDying() const { return disposing || state_ == State::Disposed; }
    bool frozen() { return root().freezes_ != 0; }
    EventScope& events() { return events_; }

    [[nodiscard]] std::vector<std::reference_wrapper<Entity>> children() const {
        std::vector<std::reference_wrapper<Entity>> list;
        list.reserve(children_.size());
        for (const EntityPtr& child : children_) {
            list.emplace_back(*child);
        }
        return list;
    }

    /// Parents before children, siblings in order.
    std::vector<Entity*> inward() {
        std::vector<Entity*> list{this};
        for (const EntityPtr& child : children_) {
            const std::vector<Entity*> below = child->inward();
            list.insert(list.end(), below.begin(), below.end());
        }
        return list;
    }

    std::vector<Entity*> outward() {
        const std::vector<Entity*> list = inward();
        return {list.rbegin(), list.rend()};
    }

    [[nodiscard]] bool isWithin(const Entity& top) const {
        return this == &top || (parent_ != nullptr && parent_->isWithin(top));
    }

    void attach(Entity* target) {
        refuse(when(parent_ != nullptr || state_ == State::Active, Invalid | when(target == nullptr, Stale)));
        reparent(target);
    }

    void reparent(Entity* target) {
        refuse(when(target == nullptr, Invalid | Stale));
        refuse(unless(movable() && target->changeable() && !target->isWithin(*this), Invalid));
        refuse(when(owner != nullptr && target->owner != owner, Invalid));
        completing([&](Errors& errors) { moveUnder(*target, errors); });
    }

    EntityPtr detach() {
        refuse(unless(movable(), Invalid));
        return completing([&](Errors& errors) { makeRoot(errors); });
    }

    void activate() {
        refuse(when(parent_ != nullptr || state_ == State::Disposed, Invalid));
        if (state_ != State::Active) {
            refuse(unless(movable(), Invalid));
            completing([&](Errors& errors) { enter(true, errors); });
        }
    }

    void deactivate() {
        refuse(when(parent_ != nullptr || state_ != State::Active, Invalid));
        detach();
    }

    void setActive(bool active) {
        refuse(unless(movable(), Invalid));
        completing([&](Errors& errors) { flip(active, errors); });
    }

    void dispose() {
        if (!isDying()) {
            refuse(unless(movable(), Invalid));
            completing([&, world = owner](Errors& errors) {
                destroy(false, errors);
                if (world != nullptr) {
                    world->cascade(errors);
                }
            });
        }
    }

    template <class Queue>
    void disposeDeferred(Queue& queue) {
        if (!isDying()) {
            queue.add(share());
        }
    }

    Local* getComponent(const LocalKey& key) {
        for (auto& [held, local] : locals_) {
            if (held == &key) {
                return local.get();
            }
        }
        return nullptr;
    }

    std::vector<Local*> getDescendantComponents(const LocalKey& key) {
        std::vector<Local*> found;
        for (Entity* entity : inward()) {
            if (entity != this && entity->getComponent(key) != nullptr) {
                found.push_back(entity->getComponent(key));
            }
        }
        return found;
    }

    void addComponent(const LocalKey& key, Local&& local) {
        refuse(unless(changeable(), Invalid) | when(getComponent(key) != nullptr, Duplicate));
        exchange(key, std::make_unique<Local>(std::move(local)));
    }

    std::optional<Local> replaceComponent(const LocalKey& key, Local local) {
        refuse(unless(changeable(), Invalid));
        return exchange(key, std::make_unique<Local>(std::move(local)));
    }

    std::optional<Local> removeComponent(const LocalKey& key) {
        if (losingValues_) {
            return std::nullopt;
        }
        refuse(unless(changeable(), Invalid));
        return exchange(key, nullptr);
    }

    int* getContext(const ThemeKey& key) {
        if (theme_ && key == TINT) {
            return &*theme_;
        }
        if (parent_ != nullptr) {
            return parent_->getContext(key);
        }
        return key == THEME && owner != nullptr && owner->theme ? &*owner->theme : nullptr;
    }

    void setContext(const ThemeKey& /*key*/, int value) {
        refuse(when(state_ == State::Disposed, Invalid));
        theme_ = value;
        completing([&](Errors& errors) { announceContext(errors); });
    }

    std::optional<int> removeContext(const ThemeKey& /*key*/) {
        if (losingValues_) {
            return std::nullopt;
        }
        refuse(when(state_ == State::Disposed, Invalid));
        const std::optional<int> former = std::exchange(theme_, std::nullopt);
        if (former) {
            completing([&](Errors& errors) { announceContext(errors); });
        }
        return former;
    }

    Effects<Entity>& effects() { return effects_; }

    EffectHandle<Entity> addEffect(const Charm<Entity>& charm, std::optional<std::uint32_t> ticks) {
        refuse(when(state_ == State::Disposed || ticks == 0U, Invalid));
        return effects_.add(charm, ticks, parent_ != nullptr && state_ != State::Detached, state_ == State::Active);
    }

    // These check nothing, and are in lifecycle.hpp.
    void announceContext(Errors& errors);
    void enter(bool active, Errors& errors);
    void rest(Errors& errors);
    void flip(bool active, Errors& errors);
    EntityPtr leave(Errors& errors);
    EntityPtr makeRoot(Errors& errors);
    void unparent(Errors& errors);
    void moveUnder(Entity& target, Errors& errors);
    void link(Entity* target);
    void linkAt(Entity& target, unsigned formerPlace);
    void assume(State state) { state_ = state; }
    void remove(Errors& errors);
    void destroy(bool releaseFirst, Errors& errors);

    Owner* owner = nullptr;
    Id id;               ///< Kept after it leaves, to tell a former member from a stranger.
    unsigned order = 0;  ///< Its place among the roots.
    unsigned place = 0;  ///< Siblings are in this order, which is that of their linking.
    unsigned serial = 0; ///< Tells it from members with the same id in other futures.
    Id formerParent;     ///< While it leaves its World.
    Origin origin;
    bool switchedOff = false;
    bool awaitsAttach = false; ///< A restore has linked it, and will attach it later.
    bool disposing = false;

protected:
    virtual void onAttach() {}
    virtual void onActivate() {}
    virtual void onDeactivate() {}
    virtual void onDetach() {}
    virtual void onDispose() {}
    virtual void onContextChanged(const gamekit::ContextKeyBase& /*key*/) {}

private:
    bool changeable() { return state_ != State::Disposed && !frozen(); }
    bool movable() { return changeable() && (owner == nullptr || owner->guard == 0); }

    template <class Work>
    EntityPtr completing(const Work& work) {
        EntityPtr alive = share();
        Errors errors;
        work(errors);
        errors.rethrow();
        return alive;
    }

    void run(void (Entity::*own)(), void (Local::*hook)(Entity&), bool reversed, Errors& errors);
    void settleIn(Errors& errors);
    void wake(Errors& errors);
    void releaseMembers(Errors& errors);
    void setLosingValues(bool losing);
    std::optional<Local> exchange(const LocalKey& key, std::unique_ptr<Local> next);

    State state_ = State::Detached;
    Entity* parent_ = nullptr;
    std::vector<EntityPtr> children_;
    std::vector<std::pair<const LocalKey*, std::unique_ptr<Local>>> locals_;
    std::optional<int> theme_;
    EventScope events_;
    Effects<Entity> effects_{*this};
    int freezes_ = 0;
    bool losingValues_ = false;
};

/// Dropping the last owner disposes the entity.
template <class Object = Entity, class... Arguments>
EntityPtr makeEntity(Arguments&... arguments) {
    return {new Object{arguments...}, [](Entity* entity) {
                Errors errors;
                if (!entity->isDying()) {
                    entity->destroy(false, errors);
                }
                destructorErrors += errors.first ? 1 : 0;
                delete entity;
            }};
}

} // namespace model::naive
