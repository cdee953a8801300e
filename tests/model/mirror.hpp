#pragma once

#include "lookouts.hpp"
#include "props.hpp"

#include <gamekit/gamekit.hpp>

#include <map>
#include <string>
#include <tuple>
#include <utility>

template <>
inline constexpr auto gamekit::fields<model::Token> =
    std::tuple{field("value", &model::Token::value), transient(&model::Token::mourner)};

namespace model {

inline std::uint64_t mirrored(const Token& token) {
    return static_cast<std::uint64_t>(token.value);
}
inline std::uint64_t mirrored(gamekit::EntityId id) {
    return (std::uint64_t{id.generation()} << 32) | id.index();
}

/// What a ChangeTracker has reported of one key. It must come to what the World holds, which the model vouches for.
template <class Key, class Value>
class Mirror {
public:
    Mirror(const gamekit::World& world, const Key& key) : key_{&key}, tracker_{world, key} {}

    /// Polls, and says what is wrong, if anything.
    std::string fault(const gamekit::World& world) {
        bool sound = true;
        std::uint32_t reached = 0;
        tracker_.poll([&](gamekit::EntityId id, const Value* before, const Value* after) {
            const auto known = values_.find(id);
            sound = sound && std::exchange(reached, id.index()) <= id.index() &&
                    (before != nullptr ? known != values_.end() && known->second == mirrored(*before)
                                       : known == values_.end()) &&
                    (before == nullptr || after == nullptr || mirrored(*before) != mirrored(*after));
            if (after != nullptr) {
                values_[id] = mirrored(*after);
            } else {
                values_.erase(id);
            }
        });
        if (!sound) {
            return "a tracker reported a change out of order, or one that didn't happen";
        }
        return values_ == held(world) ? "" : "a tracker missed a change";
    }

private:
    using Values = std::map<gamekit::EntityId, std::uint64_t>;

    [[nodiscard]] Values held(const gamekit::World& world) const {
        Values values;
        if (world.isDisposed()) {
            return values;
        }
        world.query().with(*key_).each([&](gamekit::EntityId id) {
            if constexpr (std::is_same_v<Key, gamekit::RelationKey>) {
                values.emplace(id, mirrored(world.targetOf(id, *key_)));
            } else {
                values.emplace(id, mirrored(world.getRequired(id, *key_)));
            }
        });
        return values;
    }

    const Key* key_;
    gamekit::ChangeTracker<Value> tracker_;
    Values values_;
};

/// A plain key, one that is not, and a relation.
class Mirrors {
public:
    explicit Mirrors(const gamekit::World& world)
        : plain_{world, PLAIN[0]}, tokens_{world, TOKENS[0]}, targets_{world, RELATIONS[1]} {}

    std::string fault(const gamekit::World& world) {
        return plain_.fault(world) + tokens_.fault(world) + targets_.fault(world) + lookouts_.fault(world);
    }

private:
    Mirror<gamekit::ComponentKey<int>, int> plain_;
    Mirror<gamekit::ComponentKey<Token>, Token> tokens_;
    Mirror<gamekit::RelationKey, gamekit::EntityId> targets_;
    Lookouts lookouts_;
};

} // namespace model
