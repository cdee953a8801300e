#pragma once

// The components and keys that both contenders are given.

#include <gamekit/core/keys.hpp>
#include <gamekit/core/relation_key.hpp>

#include <utility>

namespace model {

/// What a callback throws.
struct Thrown {
    unsigned value = 0;
};

/// Exceptions from hooks that a destructor ran.
inline int destructorErrors = 0;

class Mourner {
public:
    virtual void destroyed(int value) noexcept = 0;

protected:
    ~Mourner() = default;
};

/// A value whose destructor calls back. Moving hands that duty on; a copy is silent, as is being overwritten.
struct Token {
    Token(int number = 0, Mourner* told = nullptr) noexcept : value{number}, mourner{told} {}
    Token(const Token& other) noexcept : value{other.value} {}
    Token(Token&& other) noexcept : value{other.value}, mourner{std::exchange(other.mourner, nullptr)} {}
    Token& operator=(Token other) noexcept {
        value = other.value;
        mourner = std::exchange(other.mourner, nullptr);
        return *this;
    }
    ~Token() {
        if (mourner != nullptr) {
            mourner->destroyed(value);
        }
    }

    int value;
    Mourner* mourner = nullptr;
};

inline int numberOf(int value) {
    return value;
}
inline int numberOf(const Token& token) {
    return token.value;
}

template <class Entity>
class Witness : public Mourner {
public:
    virtual void hook(const char* name, int value, Entity& owner) = 0;
    virtual void heard(const char* name, int value) = 0;

protected:
    ~Witness() = default;
};

/// A local component with every hook.
template <class Entity>
struct Probe {
    void onAttach(Entity& owner) { witness->hook("onAttach", token.value, owner); }
    void onActivate(Entity& owner) { witness->hook("onActivate", token.value, owner); }
    void onDeactivate(Entity& owner) { witness->hook("onDeactivate", token.value, owner); }
    void onDetach(Entity& owner) { witness->hook("onDetach", token.value, owner); }
    void onDispose(Entity& owner) { witness->hook("onDispose", token.value, owner); }
    void onContextChanged(const gamekit::ContextKeyBase& /*key*/) { witness->heard("onContextChanged", token.value); }

    Witness<Entity>* witness;
    Token token;
};

/// An effect with every hook.
template <class Entity>
struct Charm : Probe<Entity> {
    void onTick(Entity& owner, float /*delta*/) { this->witness->hook("onTick", this->token.value, owner); }
};

/// A subclass with every hook.
template <class Entity>
class Actor final : public Entity {
public:
    Actor(Witness<Entity>& witness, int value) : witness_{&witness}, value_{value} {}

private:
    void onAttach() override { witness_->hook("ownAttach", value_, *this); }
    void onActivate() override { witness_->hook("ownActivate", value_, *this); }
    void onDeactivate() override { witness_->hook("ownDeactivate", value_, *this); }
    void onDetach() override { witness_->hook("ownDetach", value_, *this); }
    void onDispose() override { witness_->hook("ownDispose", value_, *this); }
    void onContextChanged(const gamekit::ContextKeyBase& /*key*/) override {
        witness_->hook("ownContextChanged", value_, *this);
    }

    Witness<Entity>* witness_;
    int value_;
};

// Plain values take the library's short paths, and Tokens its careful ones. Snapshots ignore the last key of each
// type, and the last plain one has no store until an operation registers it.
inline constexpr gamekit::ComponentKey<int> PLAIN[]{
    gamekit::ComponentKey<int>{"key0"}, gamekit::ComponentKey<int>{"key2"}, gamekit::ComponentKey<int>{"key4"}};
inline constexpr gamekit::ComponentKey<Token> TOKENS[]{
    gamekit::ComponentKey<Token>{"key1"}, gamekit::ComponentKey<Token>{"key3"}, gamekit::ComponentKey<Token>{"key5"}};
inline constexpr unsigned FIRST_IGNORED_KEY = 4;
inline constexpr unsigned LATE_KEY = 4;

// Snapshots ignore the last relation.
inline constexpr gamekit::RelationKey RELATIONS[]{gamekit::RelationKey{"ownedBy", gamekit::OnTargetGone::Dispose},
                                                  gamekit::RelationKey{"aimsAt"},
                                                  gamekit::RelationKey{"shownBy", gamekit::OnTargetGone::Dispose}};
inline constexpr unsigned IGNORED_RELATION = 2;
// And the last edge key.
inline constexpr gamekit::EdgeKey<int> EDGES[]{gamekit::EdgeKey<int>{"likes"}, gamekit::EdgeKey<int>{"linesTo"}};

inline constexpr gamekit::ContextKey<int> THEME{"theme"};
inline constexpr gamekit::ContextKey<int> TINT{"tint"}; // of objects, and not state
inline constexpr gamekit::EventKey<int> PING{"ping"};

template <class Entity>
inline constexpr gamekit::ComponentKey<Probe<Entity>> PROBES[]{gamekit::ComponentKey<Probe<Entity>>{"first"},
                                                               gamekit::ComponentKey<Probe<Entity>>{"second"}};

template <class Work>
void withKey(unsigned key, const Work& work) {
    if (key % 2 == 0) {
        work(PLAIN[key / 2]);
    } else {
        work(TOKENS[key / 2]);
    }
}

} // namespace model
