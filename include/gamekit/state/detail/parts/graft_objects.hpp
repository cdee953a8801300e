#pragma once

#include "../../../ecs/detail/world_core.hpp"
#include "../objects/object_mender.hpp"

#include <cstdint>

namespace gamekit::detail {

/// The objects with parts among the members of a Graft. Callers hold the guard.
class GraftObjects {
public:
    GraftObjects(const char* operation, WorldCore& world, const SchemaData& schema) : world_{world} {
        section.reset(schema.objects);
        mender_.begin(operation, world, section, Placing::Last);
    }

    /// Parents first. `object` is a position in the section, or kNoIndex.
    void build(EntityId id, std::uint32_t object, const Origin* origin) {
        const Withdrawal withdrawing = mender_.withdrawEffects();
        const CapturedObject* const captured = object != kNoIndex ? &section.objects[object] : nullptr;
        arrivals_.reserveMore();
        arrivals_.push_back({id, captured, mender_.build(captured, origin)});
    }

    void install(FirstError& errors) {
        for (const Arrival& each : arrivals_) {
            errors.run([&] { world_.objects.install(each.id.index(), each.object.share()); });
        }
    }

    void attach(FirstError& errors) {
        for (const Arrival& each : arrivals_) {
            Lifecycle::catchUpParts(*each.object, Hook::Attach, errors);
        }
    }

    /// Undoes what their hooks have done to the objects that are still members.
    void settle(FirstError& errors) {
        const Withdrawal withdrawing = mender_.withdrawEffects();
        const auto eachObject = [this](auto visit) {
            for (const Arrival& each : arrivals_) {
                if (each.captured != nullptr && world_.objects.idOf(*each.object) == each.id) {
                    visit(*each.object, *each.captured, true);
                }
            }
        };
        mender_.settle(eachObject, [] {}, errors);
    }

    CapturedObjects section;

private:
    struct Arrival {
        EntityId id;
        const CapturedObject* captured;
        NewObject object;
    };

    WorldCore& world_;
    Vector<Arrival> arrivals_;
    ObjectMender mender_;
};

} // namespace gamekit::detail
