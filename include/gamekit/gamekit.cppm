// `import gamekit;` gives the public names of gamekit.hpp. They are the same entities, so one program may use both.
module;

#include "gamekit.hpp"

export module gamekit;

// A compiler may leave out of the module what nothing here refers to.
static_assert(sizeof(std::hash<gamekit::EntityId>) != 0);

// tests/module.sh fails if a name is missing.
export namespace gamekit {
using gamekit::BatchConflict;
using gamekit::CapacityExceeded;
using gamekit::ChangeTracker;
using gamekit::ClockAdvance;
using gamekit::ComponentKey;
using gamekit::ComponentKeyBase;
using gamekit::ContextKey;
using gamekit::ContextKeyBase;
using gamekit::createConventionalSchedule;
using gamekit::DefaultStoreMaker;
using gamekit::Definition;
using gamekit::Definitions;
using gamekit::DenseStore;
using gamekit::DenseStoreFactory;
using gamekit::DestructorErrorHandler;
using gamekit::Desync;
using gamekit::diff;
using gamekit::Difference;
using gamekit::DuplicateRegistration;
using gamekit::EdgeKey;
using gamekit::EdgeKeyBase;
using gamekit::EffectHandle;
using gamekit::Effects;
using gamekit::Entity;
using gamekit::EntityAllocator;
using gamekit::EntityId;
using gamekit::EntityPtr;
using gamekit::EntityRef;
using gamekit::EntityState;
using gamekit::EntityTeardownQueue;
using gamekit::enumName;
using gamekit::enumNames;
using gamekit::Error;
using gamekit::EventKey;
using gamekit::EventKeyBase;
using gamekit::EventScope;
using gamekit::FatalHandler;
using gamekit::field;
using gamekit::fields;
using gamekit::FixedStepClock;
using gamekit::GamekitVersion;
using gamekit::IComponentStore;
using gamekit::IComponentStoreFactory;
using gamekit::IEntityWorldOwner;
using gamekit::InvalidOperation;
using gamekit::KeyBase;
using gamekit::KeyedStore;
using gamekit::KeyedValue;
using gamekit::kGamekitVersion;
using gamekit::LoadError;
using gamekit::makeEntity;
using gamekit::MemberRef;
using gamekit::MissingRegistration;
using gamekit::OfParent;
using gamekit::OfTarget;
using gamekit::OnTargetGone;
using gamekit::Optional;
using gamekit::PhaseSchedule;
using gamekit::Query;
using gamekit::Query2;
using gamekit::RelationKey;
using gamekit::ScheduleSpan;
using gamekit::Schema;
using gamekit::ScopedSubscription;
using gamekit::setDestructorErrorHandler;
using gamekit::setFatalHandler;
using gamekit::Signature;
using gamekit::Snapshot;
using gamekit::StaleHandle;
using gamekit::StoreLayout;
using gamekit::Subscription;
using gamekit::SyncTest;
using gamekit::SystemHandle;
using gamekit::tickEffects;
using gamekit::TickHook;
using gamekit::TickNode;
using gamekit::toString;
using gamekit::transient;
using gamekit::ValueCodec;
using gamekit::Visit;
using gamekit::with;
using gamekit::World;
using gamekit::WorldOptions;
using gamekit::WorldTicker;
} // namespace gamekit
