#pragma once

#include "../../../core/detail/empty_callback.hpp"
#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/listener_list.hpp"
#include "store_record.hpp"

#include <memory>
#include <type_traits>
#include <utility>

namespace gamekit::detail {

/// Wraps an observer of a store of `T` as a listener for StoreEvents.
template <class T, class Observer>
std::shared_ptr<Listener> makeObserver(const Site& site, Observer observer) {
    static_assert(std::is_invocable_v<Observer&, EntityId, T&>,
                  "write the observer as [](EntityId id, T& value) {...}, with const T& for a const component");
    if (isEmptyCallback(observer)) {
        fail<InvalidOperation>(site, "the observer is empty; pass something to call");
    }
    auto call = [function = std::move(observer)](const StoreEvent& event) mutable {
        function(event.id, *static_cast<T*>(event.value));
    };
    return std::make_shared<TypedListener<StoreEvent, decltype(call)>>(std::move(call));
}

} // namespace gamekit::detail
