#pragma once

#include "edges.hpp"
#include "lifecycle.hpp"
#include "relations.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <string>
#include <string_view>

namespace model::naive {

inline constexpr unsigned KEY_COUNT = STORES + RELATION_COUNT + std::size(EDGES);

struct MemberRef {
    MemberRef(Id value) : id{value} {}
    MemberRef(Entity* entity) : object{entity} {}

    Entity* object = nullptr;
    Id id;
};

/// A World without its commands. Every member has an object from the start.
struct Members : Owner {
    struct Store {
        void add(Id id, Token value) const { world->write(id, key, value, false); }
        [[nodiscard]] std::optional<Token> remove(Id id) const { return world->removeComponent(id, key); }

        Members* world;
        Key key;
    };

    Entity* resolve(Id id) { return members.contains(id) ? members[id].get() : nullptr; }

    Entity* find(MemberRef member) {
        if (member.object != nullptr) {
            return member.object->owner == this ? member.object : nullptr;
        }
        return resolve(member.id);
    }

    bool isAlive(MemberRef member) { return find(member) != nullptr; }
    bool owns(MemberRef member) { return isAlive(member); }
    Id idOf(MemberRef member) { return find(member)->id; }
    [[nodiscard]] std::size_t memberCount() const { return members.size(); }
    [[nodiscard]] std::size_t entityCount() const { return rootsById().size(); }
    [[nodiscard]] bool isDisposed() const { return closed; }
    EventScope& events() { return scope; }

    [[nodiscard]] std::vector<EntityPtr> entities() const {
        std::vector<EntityPtr> list = rootsById();
        std::sort(list.begin(), list.end(), [](const EntityPtr& a, const EntityPtr& b) { return a->order < b->order; });
        return list;
    }

    [[nodiscard]] unsigned whyNotFree() const { return when(guard != 0, Invalid); }
    [[nodiscard]] unsigned whyNotOpen() const { return when(closed, Invalid); }
    [[nodiscard]] unsigned whyNotIdle() const { return when(guard != 0 || hooksRunning != 0, Invalid); }
    [[nodiscard]] unsigned whyNoRoom() const { return when(members.size() >= capacity, Full); }

    EntityPtr createEntity() {
        EntityPtr entity = makeEntity();
        adoptEntity(entity.get());
        return entity;
    }

    unsigned whyNotAdoptable(Entity& entity) const {
        const bool placed = entity.parent() != nullptr ? entity.parent()->owner == this //
                                                       : entity.state() == State::Detached;
        return unless(placed && entity.owner == nullptr && !entity.isDying() && !entity.frozen(), Invalid);
    }

    Id adoptEntity(Entity* entity) {
        refuse(whyNotFree() | whyNotOpen() | whyNoRoom() |
               (entity != nullptr ? whyNotAdoptable(*entity) : Invalid | Stale));
        const Id id = ids.take(0);
        Errors errors;
        admit(entity->share(), id, errors);
        errors.rethrow();
        return id;
    }

    template <class... Values>
    Id spawn(Values... given) {
        return spawnFrom({&given...}, true);
    }

    template <class... Values>
    Id trySpawn(Values... given) {
        return spawnFrom({&given...}, false);
    }

    EntityPtr removeEntity(MemberRef member) {
        EntityPtr entity = requireMovable(member);
        Errors errors;
        entity->remove(errors);
        cascade(errors);
        errors.rethrow();
        return entity;
    }

    void disposeEntity(MemberRef member) {
        const Entity* given = member.object != nullptr ? member.object : find(member);
        if (given != nullptr && (given->disposing || given == releasing)) {
            return;
        }
        Errors errors;
        requireMovable(member)->destroy(true, errors);
        cascade(errors);
        errors.rethrow();
    }

    bool resize(std::size_t newCapacity) {
        refuse(when(flushing != 0 || (newCapacity < capacity && guard > phases), Invalid));
        capacity = members.size() <= newCapacity ? newCapacity : capacity;
        return members.size() <= newCapacity;
    }

    void shrinkToFit() {
        refuse(whyNotIdle());
        ids.shrink();
    }

    std::string_view definitionOf(MemberRef member) {
        return isAlive(member) ? std::string_view{find(member)->origin.name} : "";
    }

    std::string_view saveIdOf(MemberRef member) {
        return isAlive(member) && saveIds.contains(idOf(member)) ? std::string_view{saveIds[idOf(member)]} : "";
    }

    [[nodiscard]] Id findBySaveId(std::string_view name) const {
        const auto named = [&](const auto& entry) { return entry.second == name; };
        const auto place = std::find_if(saveIds.begin(), saveIds.end(), named);
        return place != saveIds.end() ? place->first : Id{};
    }

    void setSaveId(MemberRef member, std::string_view name) {
        refuse(unless(isAlive(member), Stale));
        refuse(when(findBySaveId(name) != Id{} && findBySaveId(name) != idOf(member), Duplicate));
        saveIds.erase(idOf(member));
        if (!name.empty()) {
            saveIds[idOf(member)] = name;
        }
    }

    template <class Work>
    void runPhase(const Work& work) {
        const Raised guarded{guard};
        const Raised phase{phases};
        work();
    }

    template <class Work>
    void runReplay(const Work& work) {
        const Raised replay{replays};
        work();
    }

    [[nodiscard]] bool isReplaying() const { return replays != 0; }

    [[nodiscard]] bool hasStore(Key key) const { return std::count(stores.begin(), stores.end(), key.number) != 0; }

    void registerStore(Key key) {
        refuse(when(closed && closing == 0, Invalid) | when(hasStore(key), Duplicate));
        stores.push_back(key.number);
    }

    [[nodiscard]] const void* store(Key key) const { return hasStore(key) ? this : nullptr; }

    Store storeRequired(Key key) {
        refuse(unless(hasStore(key), Missing));
        return {this, key};
    }

    Token* get(MemberRef member, Key key) {
        const auto place = values[key.number].find(isAlive(member) ? idOf(member) : Id{});
        return place != values[key.number].end() ? &place->second : nullptr;
    }

    Token& getRequired(MemberRef member, Key key) {
        refuse(unless(hasStore(key), Missing) | unless(isAlive(member), Stale));
        refuse(when(get(member, key) == nullptr, Missing));
        return *get(member, key);
    }

    std::bitset<KEY_COUNT> signatureOf(MemberRef member) {
        std::bitset<KEY_COUNT> bits;
        for (unsigned key = 0; key < edges.size(); ++key) {
            bits[STORES + RELATION_COUNT + key] = isAlive(member) && !edges[key].from(idOf(member)).empty();
        }
        for (const unsigned key : relationOrder) {
            bits[STORES + key] = isAlive(member) && relations[key].targets.contains(idOf(member));
        }
        for (const unsigned key : stores) {
            bits[key] = get(member, Key{key}) != nullptr;
        }
        return bits;
    }

    void put(MemberRef member, Key key, Token value) { write(member, key, value, false); }
    void set(MemberRef member, Key key, Token value) { write(member, key, value, true); }

    std::optional<Token> removeComponent(MemberRef member, Key key) {
        if (!isAlive(member) || (releasing != nullptr && &releasing->root() == &find(member)->root())) {
            return std::nullopt;
        }
        refuse(whyNotFree());
        Errors errors;
        std::optional<Token> former = get(member, key) != nullptr ? take(idOf(member), key, errors) : std::nullopt;
        errors.rethrow();
        return former;
    }

    Subscription onAdded(Key key, const Listeners<Id, Token&>::Function& observer) {
        refuse(whyNotOpen() | unless(hasStore(key), Missing));
        return added[key.number].add(observer);
    }

    Subscription onRemoved(Key key, const Listeners<Id, Token&>::Function& observer) {
        refuse(whyNotOpen() | unless(hasStore(key), Missing));
        return removed[key.number].add(observer);
    }

    int* getContext(const Entity::ThemeKey& /*key*/) { return theme ? &*theme : nullptr; }

    void setContext(const Entity::ThemeKey& /*key*/, int value) {
        refuse(whyNotOpen());
        changeTheme(value);
    }

    std::optional<int> removeContext(const Entity::ThemeKey& /*key*/) {
        const std::optional<int> former = theme;
        if (former) {
            changeTheme(std::nullopt);
        }
        return former;
    }

    void changeTheme(std::optional<int> next) {
        theme = next;
        Errors errors;
        announceTheme(errors);
        errors.rethrow();
    }

    void announceTheme(Errors& errors) {
        for (const EntityPtr& root : rootsById()) {
            if (owns(root.get())) {
                root->announceContext(errors);
            }
        }
    }

    [[nodiscard]] std::vector<EntityPtr> rootsById() const {
        std::vector<EntityPtr> list;
        for (const auto& entry : members) {
            if (entry.second->parent() == nullptr) {
                list.push_back(entry.second);
            }
        }
        return list;
    }

    unsigned whyNotMovable(MemberRef member) {
        return whyNotFree() | (isAlive(member) ? when(find(member)->frozen(), Invalid) : Stale);
    }

    EntityPtr requireMovable(MemberRef member) {
        refuse(whyNotMovable(member));
        return find(member)->share();
    }

    void write(MemberRef member, Key key, Token& value, bool overwrite) {
        refuse(whyNotFree() | unless(isAlive(member), Stale) | unless(hasStore(key), Missing) |
               when(!overwrite && get(member, key) != nullptr, Duplicate));
        Errors errors;
        place(idOf(member), key, value, errors);
        errors.rethrow();
    }

    /// The set of keys, as bits.
    [[nodiscard]] unsigned shapeOf(const std::vector<KeyedValue*>& given, unsigned& faults) const {
        unsigned keys = 0;
        for (const KeyedValue* value : given) {
            faults |= unless(hasStore(value->key), Missing) | when(((keys >> value->key.number) & 1U) != 0, Duplicate);
            keys |= 1U << value->key.number;
        }
        return keys;
    }

    Id spawnFrom(const std::vector<KeyedValue*>& given, bool required) {
        unsigned faults = whyNotFree() | whyNotOpen() | (required ? whyNoRoom() : 0);
        const unsigned keys = shapeOf(given, faults);
        refuse(faults);
        if (whyNoRoom() != 0) {
            return {};
        }
        const Id id = ids.take(keys);
        Errors errors;
        admit(makeEntity(), id, errors);
        fill(id, given, errors);
        errors.rethrow();
        return id;
    }

    // The steps below check nothing.

    void enrol(const EntityPtr& entity, Id id) {
        members[id] = entity;
        entity->owner = this;
        entity->id = id;
        entity->serial = ++serials;
    }

    void admit(const EntityPtr& entity, Id id, Errors& errors) {
        enrol(entity, id);
        entity->order = nextOrder++;
        if (entity->parent() == nullptr) {
            entity->enter(true, errors);
        }
    }

    void tell(const std::array<Listeners<Id, Token&>, STORES>& observers, Id id, Key key, Errors& errors) {
        const Raised guarded{guard};
        observers[key.number].call(errors, id, values[key.number].at(id));
    }

    void fill(Id id, const std::vector<KeyedValue*>& given, Errors& errors) {
        for (KeyedValue* value : given) {
            values[value->key.number].emplace(id, std::move(value->value));
        }
        for (const KeyedValue* value : given) {
            tell(added, id, value->key, errors);
        }
    }

    void place(Id id, Key key, Token& value, Errors& errors) {
        if (values[key.number].insert_or_assign(id, std::move(value)).second) {
            tell(added, id, key, errors);
        }
    }

    std::optional<Token> take(Id id, Key key, Errors& errors) {
        tell(removed, id, key, errors);
        return std::move(values[key.number].extract(id).mapped());
    }

    void release(Entity& member, Errors& errors) override {
        const Raised guarded{guard};
        releasing = &member;
        for (const unsigned key : std::vector<unsigned>{stores}) {
            if (values[key].contains(member.id)) {
                tell(removed, member.id, Key{key}, errors);
            }
        }
        for (Relation& relation : relations) {
            relation.targets.erase(member.id);
        }
        for (Edges& each : edges) {
            std::erase_if(each.values, [&](const auto& edge) { return edge.first.first == member.id; });
        }
        for (const unsigned key : std::vector<unsigned>{stores}) {
            const auto destroyed = values[key].extract(member.id);
        }
        for (Relation& relation : relations) {
            relation.onGone(member.id, dropping == 0);
        }
        for (Edges& each : edges) {
            std::erase_if(each.values, [&](const auto& edge) { return edge.first.second == member.id; });
        }
        releasing = nullptr;
        member.owner = nullptr;
        member.origin = {};
        member.formerParent = {};
        saveIds.erase(member.id);
        ids.release(member.id);
        members.erase(Id{member.id});
    }

    Ids ids;
    std::map<Id, EntityPtr> members;
    std::vector<unsigned> stores; ///< Keys in registration order.
    std::array<std::map<Id, Token>, STORES> values;
    std::array<Listeners<Id, Token&>, STORES> added;
    std::array<Listeners<Id, Token&>, STORES> removed;
    std::array<Relation, RELATION_COUNT> relations;
    std::vector<unsigned> relationOrder; ///< Of registration.
    std::array<Edges, std::size(EDGES)> edges;
    std::map<Id, std::string> saveIds;
    Entity* releasing = nullptr;
    EventScope scope;
    std::size_t capacity = ~std::size_t{0};
    unsigned serials = 0;
    int phases = 0;   ///< The share of `guard` that is phases and queries.
    int dropping = 0; ///< While the World closes or is restored, deferring does nothing and nothing cascades.
    int replays = 0;
    int flushing = 0;
    int closing = 0;
    bool closed = false;
};

} // namespace model::naive
