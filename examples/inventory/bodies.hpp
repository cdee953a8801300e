#pragma once

#include "state.hpp"

#include <box2d/box2d.h>
#include <gamekit/gamekit.hpp>

#include <cstddef>
#include <unordered_map>

namespace inventory {

/// A Box2D body for each Motion. A tracker says what differs, so one function serves spawns, rewinds and loads.
///
/// Box2D keeps contacts of its own, which no snapshot holds. A rewind is exact, but collisions after it may end a
/// little differently than they first did: enough for one player, not for peers in lockstep.
class Bodies {
public:
    explicit Bodies(gamekit::World& world) : world_{&world}, changes_{world, MOTION} {}

    /// Brings the bodies in line with the World, and returns how many it had to touch.
    std::size_t update() {
        std::size_t touched = 0;
        changes_.poll([&](gamekit::EntityId id, const Motion* before, const Motion* after) {
            if (after == nullptr) {
                physics_.DestroyBody(bodies_.extract(id).mapped());
            } else if (before == nullptr) {
                place(*(bodies_[id] = makeBody()), *after);
            } else if (b2Body& body = *bodies_.at(id); motionOf(body) != *after) {
                place(body, *after);
            } else {
                return; // the change came from this body
            }
            ++touched;
        });
        return touched;
    }

    /// Lets Box2D move the bodies, and copies the result to the World.
    void step(float seconds) {
        update();
        physics_.Step(seconds, /*velocityIterations*/ 8, /*positionIterations*/ 3);
        world_->query(MOTION).each([&](gamekit::EntityId id, Motion& motion) { motion = motionOf(*bodies_.at(id)); });
        // The tracker must see these values. Otherwise a rewind by one tick would look like no change.
        update();
    }

    [[nodiscard]] const b2World& physics() const { return physics_; }
    [[nodiscard]] const b2Body& of(gamekit::EntityId id) const { return *bodies_.at(id); }

    static Motion motionOf(const b2Body& body) {
        return {{body.GetPosition().x, body.GetPosition().y}, {body.GetLinearVelocity().x, body.GetLinearVelocity().y}};
    }

private:
    b2Body* makeBody() {
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.fixedRotation = true;
        definition.linearDamping = 0.5F;
        b2CircleShape shape;
        shape.m_radius = 0.25F;
        b2Body* const body = physics_.CreateBody(&definition);
        body->CreateFixture(&shape, /*density*/ 1);
        return body;
    }

    static void place(b2Body& body, const Motion& motion) {
        body.SetTransform({motion.position.x, motion.position.y}, 0);
        body.SetLinearVelocity({motion.velocity.x, motion.velocity.y});
        body.SetAwake(true);
    }

    gamekit::World* world_;
    gamekit::ChangeTracker<Motion> changes_;
    b2World physics_{/*gravity*/ {0, 0}};
    std::unordered_map<gamekit::EntityId, b2Body*> bodies_;
};

} // namespace inventory
