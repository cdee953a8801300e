#include <gamekit/state/change_tracker.hpp>
#include <gamekit/state/schema.hpp>

#include <string>

using namespace gamekit;

enum class Job { Idle, Miner };

struct Lock {
    unsigned level : 2;
};

#ifdef STRING_IN_PACKED_STRUCT
#pragma pack(push, 1)
#else
#pragma pack(push, 8)
#endif
struct Worker {
    Job job;
    Lock lock;
    std::string name;
};
#pragma pack(pop)

template <>
#ifdef REPEATED_ENUM_NAME
inline constexpr auto gamekit::enumNames<Job> = std::array{enumName("idle", Job::Idle), enumName("idle", Job::Miner)};
#else
inline constexpr auto gamekit::enumNames<Job> = std::array{enumName("idle", Job::Idle), enumName("miner", Job::Miner)};
#endif

template <>
struct gamekit::ValueCodec<Lock> {
    static unsigned encode(const Lock& lock) { return lock.level; }
#ifndef CODEC_WITHOUT_DECODE
    static Lock decode(unsigned level) { return {level & 3U}; }
#endif
};

template <>
inline constexpr auto gamekit::fields<Worker> =
    std::tuple{field("job", &Worker::job), field("lock", &Worker::lock), field("name", &Worker::name)};

inline constexpr ComponentKey<Worker> WORKER{"worker"};

struct Padded {
    char mark;
    const double* weight;
};

#ifdef TRACKED_WITHOUT_FIELDS
template class gamekit::ChangeTracker<Padded>;
#else
template class gamekit::ChangeTracker<Worker>;
#endif

void describeWorkers(Schema& schema) {
    schema.add(WORKER);
}
