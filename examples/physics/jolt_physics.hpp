#pragma once

// Jolt Physics as part of a World's state. This file needs only Jolt and gamekit, so copy it and add your own shapes.

#include <Jolt/Jolt.h> // before Jolt's other headers
#include <gamekit/gamekit.hpp>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

namespace physics {

struct Vec {
    float x = 0, y = 0, z = 0;
    friend bool operator==(const Vec&, const Vec&) = default;
};

/// What Jolt doesn't save of a body. The next step builds the body again if this has changed.
struct Box {
    Vec halfSize{0.5F, 0.5F, 0.5F};
    float mass = 1; ///< 0 for one that never moves.
    friend bool operator==(const Box&, const Box&) = default;
};

/// How a body starts. From then on, each step writes it.
struct Motion {
    Vec position{}, velocity{}, spin{};
    float rotation[4] = {0, 0, 0, 1};
};

inline constexpr gamekit::ComponentKey<Box> BOX{"box"};
inline constexpr gamekit::ComponentKey<Motion> MOTION{"motion"};

/// Gives a Jolt body to each member that has both BOX and MOTION. The Schema must then serve no other World.
class JoltPhysics {
public:
    static constexpr std::uint32_t kMostBodies = 1024;

    JoltPhysics(gamekit::Schema& schema, gamekit::World& world) : world_{world} {
        layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer{0});
        system_.Init(kMostBodies, 0, 16 * kMostBodies, 8 * kMostBodies, layers_, anyBroadPair_, anyPair_);
        Stream blank{&blank_, {}};
        system_.SaveState(blank);

        schema.add(BOX).add(MOTION).registerStores(world);
        schema.addExternal(
            "jolt", [this](const gamekit::World&, std::vector<std::byte>& out) { save(out); },
            [this](gamekit::World&, std::span<const std::byte> in) { return load(in); });
        boxGone_ = world.onRemoved(BOX, [this](gamekit::EntityId id, Box&) { destroy(id); });
        motionGone_ = world.onRemoved(MOTION, [this](gamekit::EntityId id, Motion&) { destroy(id); });
    }

    void step(float seconds) {
        JPH::BodyInterface& bodies = system_.GetBodyInterface();
        // Results depend on the bodies' ids. Jolt's own choice of those depends on a past that it doesn't save.
        std::uint32_t unused = 0;
        world_.query(BOX, MOTION).each([&](gamekit::EntityId id, const Box& box, const Motion& motion) {
            if (Body& body = bodies_[id]; body.id.IsInvalid() || body.box != box) {
                destroy(id);
                while (bodies.IsAdded(JPH::BodyID{unused})) {
                    ++unused;
                }
                create(id, {JPH::BodyID{unused}, box}, motion);
            }
        });
        if (system_.Update(seconds, 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::length_error{"Jolt has no room for more contacts"};
        }
        world_.query(BOX, MOTION).each([&](gamekit::EntityId id, const Box&, Motion& motion) {
            const JPH::BodyID body = bodies_[id].id;
            const JPH::Quat turn = bodies.GetRotation(body);
            motion = {fromJolt(bodies.GetPosition(body)),
                      fromJolt(bodies.GetLinearVelocity(body)),
                      fromJolt(bodies.GetAngularVelocity(body)),
                      {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
        });
    }

    [[nodiscard]] const JPH::PhysicsSystem& system() const { return system_; }

private:
    struct Body {
        JPH::BodyID id; ///< Invalid until the member's first step.
        Box box;
    };

    /// Writes to `out`, or reads from `in`. Past the end it reads zeros.
    struct Stream final : JPH::StateRecorder {
        Stream(std::vector<std::byte>* to, std::span<const std::byte> from) : out{to}, in{from} {}

        void WriteBytes(const void* data, std::size_t size) override {
            out->insert(out->end(), static_cast<const std::byte*>(data), static_cast<const std::byte*>(data) + size);
        }
        void ReadBytes(void* data, std::size_t size) override {
            const std::size_t taken = std::min(size, in.size());
            std::fill_n(std::copy_n(in.begin(), taken, static_cast<std::byte*>(data)), size - taken, std::byte{});
            in = in.subspan(taken);
            ranOut = ranOut || taken < size;
        }
        [[nodiscard]] bool IsEOF() const override { return ranOut; }
        [[nodiscard]] bool IsFailed() const override { return ranOut; }

        std::vector<std::byte>* out;
        std::span<const std::byte> in;
        bool ranOut = false;
    };

    struct Library {
        Library() {
            if (JPH::Factory::sInstance == nullptr) {
                JPH::RegisterDefaultAllocator();
                JPH::Factory::sInstance = new JPH::Factory;
                JPH::RegisterTypes();
            }
        }
    };

    // A load from a file gives the members new ids, but keeps their order. So the bytes list the bodies in that order.
    void save(std::vector<std::byte>& out) {
        Stream stream{&out, {}};
        world_.query(BOX, MOTION).each([&](gamekit::EntityId id, const Box&, const Motion&) {
            stream.Write(bodies_[id]);
        });
        system_.SaveState(stream);
    }

    // Jolt restores only bodies that exist. With no bytes, as from a level, the next step builds them all.
    bool load(std::span<const std::byte> in) {
        Stream stream{nullptr, in.empty() ? blank_ : in};
        std::map<gamekit::EntityId, Body> missing;
        world_.query(BOX, MOTION).each([&](gamekit::EntityId id, const Box&, const Motion&) {
            Body saved;
            if (!in.empty()) {
                stream.Read(saved);
            }
            if (const Body& body = bodies_[id]; body.id != saved.id || body.box != saved.box) {
                destroy(id);
                missing[id] = saved;
            }
        });
        if (stream.ranOut) {
            return false;
        }
        for (const auto& [id, body] : missing) {
            if (!body.id.IsInvalid()) {
                create(id, body, {});
            }
        }
        return system_.RestoreState(stream) && !stream.ranOut && stream.in.empty();
    }

    void create(gamekit::EntityId id, const Body& body, const Motion& motion) {
        const auto& [x, y, z, w] = motion.rotation;
        JPH::BodyCreationSettings settings{new JPH::BoxShape{toJolt(body.box.halfSize)}, toJolt(motion.position),
                                           JPH::Quat{x, y, z, w},
                                           body.box.mass > 0 ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, 0};
        settings.mLinearVelocity = toJolt(motion.velocity);
        settings.mAngularVelocity = toJolt(motion.spin);
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = body.box.mass;
        settings.mAllowSleeping = false; // a sleeper would stay in the air when what it lies on is destroyed
        if (system_.GetBodyInterface().CreateBodyWithID(body.id, settings) == nullptr) {
            throw std::length_error{"Jolt has no room for a body with this id"};
        }
        system_.GetBodyInterface().AddBody(body.id, JPH::EActivation::Activate);
        bodies_[id] = body;
    }

    void destroy(gamekit::EntityId id) {
        if (const auto gone = bodies_.extract(id); gone && !gone.mapped().id.IsInvalid()) {
            system_.GetBodyInterface().RemoveBody(gone.mapped().id);
            system_.GetBodyInterface().DestroyBody(gone.mapped().id);
        }
    }

    static JPH::Vec3 toJolt(Vec vec) { return {vec.x, vec.y, vec.z}; }
    static Vec fromJolt(JPH::Vec3 vec) { return {vec.GetX(), vec.GetY(), vec.GetZ()}; }

    Library library_;
    JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
    JPH::ObjectVsBroadPhaseLayerFilter anyBroadPair_;
    JPH::ObjectLayerPairFilter anyPair_;
    JPH::TempAllocatorImplWithMallocFallback scratch_{8 << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system_;

    gamekit::World& world_;
    std::map<gamekit::EntityId, Body> bodies_;
    std::vector<std::byte> blank_; ///< Jolt's state without bodies.
    gamekit::ScopedSubscription boxGone_, motionGone_;
};

} // namespace physics
