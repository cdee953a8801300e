#pragma once

#include "../core/detail/owned.hpp"
#include "../core/detail/shared_callback.hpp"
#include "../core/detail/unwind.hpp"

#include <cstddef>
#include <memory>

namespace gamekit {

class WorldTicker;

/// Holds anything callable with no arguments. Unlike a std::function, it may be replaced or destroyed while it runs.
class TickHook : private detail::SharedCallback<> {
public:
    using SharedCallback::SharedCallback;
    using SharedCallback::operator bool;

    /// Calls what it holds, if anything.
    void operator()() const {
        if (const SharedCallback keptAlive = static_cast<const SharedCallback&>(*this)) {
            keptAlive();
        }
    }

    /// True if it holds nothing.
    friend bool operator==(const TickHook& hook, std::nullptr_t) noexcept { return !hook; }

private:
    friend class WorldTicker;
};

/// A ready-made node for a WorldTicker, for games whose engine has none. It can't be copied or moved.
class TickNode : detail::Pinned {
public:
    /// A running node with no hook.
    TickNode() = default;

    ~TickNode() { dispose(); }

    /// What a tick calls.
    TickHook onTick;

    /// Calls the hook unless the node is paused or disposed. The hook may dispose or destroy the node.
    void tick() const {
        if (!paused_ && !isDisposed()) {
            onTick();
        }
    }

    /// Skips ticks until resume.
    void pause() noexcept { paused_ = true; }

    /// Ends a pause. Skipped ticks are not made up.
    void resume() noexcept { paused_ = false; }

    /// True between pause and resume.
    [[nodiscard]] bool isPaused() const noexcept { return paused_; }

    /// Ends ticking for good and drops the hook. Safe to call twice.
    void dispose() noexcept {
        *link_ = nullptr;
        onTick = nullptr;
    }

    /// True after dispose.
    [[nodiscard]] bool isDisposed() const noexcept { return *link_ == nullptr; }

private:
    friend class WorldTicker;

    // How tickers reach the node; it holds null once the node is disposed or gone.
    std::shared_ptr<TickNode*> link_ = detail::makeShared<TickNode*>(this);
    bool paused_ = false;
};

} // namespace gamekit
