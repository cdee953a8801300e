#pragma once

#include "support/awkward_types.hpp"
#include "support/catch.hpp"
#include "support/recorder.hpp"
#include "support/refusal.hpp"

#include <gamekit/entity/entity_teardown_queue.hpp>
#include <gamekit/entity/make_entity.hpp>

#include <string>
#include <utility>
#include <vector>

namespace entity_fixture {

using namespace gamekit;
using namespace support;

inline constexpr ComponentKey<Recorder> FIRST{"first"};
inline constexpr ComponentKey<Recorder> SECOND{"second"};
inline constexpr ComponentKey<int> SCORE{"score"};
inline constexpr ComponentKey<OnDestroy> LAST_WORDS{"last words"};
inline constexpr ContextKey<int> LEVEL{"level"};
inline constexpr EventKey<int> HIT{"hit"};

template <class Call>
std::string refusal(Call call) {
    return messageOf<InvalidOperation>(std::move(call));
}

inline std::vector<Entity*> childrenOf(const Entity& parent) {
    std::vector<Entity*> children;
    for (Entity& child : parent.children()) {
        children.push_back(&child);
    }
    return children;
}

/// An active tree, root{a{a1}, b}, and an empty log.
struct Family {
    Log log;
    EntityPtr root = makeRecording(log, "root");
    EntityPtr a = makeRecording(log, "a");
    EntityPtr a1 = makeRecording(log, "a1");
    EntityPtr b = makeRecording(log, "b");

    Family() {
        a->attach(root);
        a1->attach(a);
        b->attach(root);
        root->activate();
        log.take();
    }

    /// The states of root, a, a1 and b.
    [[nodiscard]] std::string states() const {
        return detail::join({toString(root->state()), " ", toString(a->state()), " ", toString(a1->state()), " ",
                             toString(b->state())});
    }

    void checkLinks() const {
        CHECK(root->parent() == nullptr);
        CHECK(childrenOf(*root) == std::vector{a.get(), b.get()});
        CHECK(childrenOf(*a) == std::vector{a1.get()});
        CHECK(a1->parent() == a.get());
    }

    void checkUntouched() {
        checkLinks();
        CHECK(states() == "Active Active Active Active");
        CHECK(log.take().empty());
    }
};

} // namespace entity_fixture
