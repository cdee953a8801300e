#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/step.hpp"
#include "../../../ecs/detail/world_core.hpp"
#include "one_rule.hpp"

#include <memory>

namespace gamekit::detail {

/// Call at the end of a step. Throws if it has left something that no snapshot can hold.
inline void requireNoLooseEnds(const char* operation, const StepScope& step, const SchemaData& schema,
                               const WorldCore& world) {
    schema.requireContextsListed(operation, world.contexts);
    const ObjectRules& rules = rulesOf(schema.objects);
    const auto idOf = [&](const Entity* entity) {
        return entity != nullptr ? world.objects.idOf(*entity) : EntityId{};
    };
    for (const LooseEnd& end : step.looseEnds) {
        if (const EntityId queued = idOf(end.queued.lock().get())) {
            fail<InvalidOperation>({operation, nullptr, queued},
                                   "the step has left the member in a teardown queue, which no snapshot can hold; "
                                   "flush the queue in the step, or use deferDisposeEntity");
        }
        const std::shared_ptr<Listener> listener = end.listener.lock();
        if (!listener || listener->list == nullptr) {
            continue;
        }
        if (const PartKind* const kind = rules.find({end.owner, PartRole::Local})) {
            fail<InvalidOperation>({operation}, {whyOutlived(*end.event, kind->identity, false)});
        }
        if (const EntityId member = idOf(end.subscriber) ? idOf(end.subscriber) : idOf(end.source);
            member && !rules.ignores({end.event, PartRole::Local})) {
            fail<InvalidOperation>(
                {operation, nullptr, member},
                {"the step has subscribed a listener to \"", end.event->label(),
                 "\" outside a hook, and no snapshot can hold that; subscribe in the onActivate of "
                 "a class, a local component or an effect, or call schema.ignore(EVENT) if it is view"});
        }
    }
}

} // namespace gamekit::detail
