#pragma once

#include <memory>

/// Game objects, a World of component stores, schedules and rollback.
namespace gamekit {

template <class T>
class ComponentKey;
template <class T>
class ContextKey;
template <class T>
class EdgeKey;
template <class T>
class EventKey;
template <class T>
class IComponentStore;
template <class T>
class DenseStore;
template <class... Terms>
class Query;
template <class T>
class ChangeTracker;

class Definitions;
class Entity;
class EntityAllocator;
class EntityId;
class EntityTeardownQueue;
class EventScope;
class FixedStepClock;
class IComponentStoreFactory;
class PhaseSchedule;
class RelationKey;
class Schema;
class ScopedSubscription;
class Snapshot;
class Subscription;
class SystemHandle;
class World;
class WorldTicker;

/// Shares the ownership of an Entity.
using EntityPtr = std::shared_ptr<Entity>;

} // namespace gamekit
