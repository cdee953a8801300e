#pragma once

#include <gamekit/entity/make_entity.hpp>

#include <functional>
#include <string>
#include <utility>

namespace support {

/// Collects what happened, in order. Declare it before the entities that write to it.
class Log {
public:
    /// Records `entry`, then runs the action that waits for it, if any.
    void add(const std::string& entry) {
        text_ += text_.empty() ? entry : " " + entry;
        if (action_ && entry == trigger_) {
            std::exchange(action_, nullptr)();
        }
    }

    /// The entries since the last call, separated by spaces: "ship:attach hull:attach".
    std::string take() { return std::exchange(text_, {}); }

    /// Runs `action` once, inside the hook that next records `entry`. It replaces the action that was waiting.
    void when(std::string entry, std::function<void()> action) {
        trigger_ = std::move(entry);
        action_ = std::move(action);
    }

    /// True until the action given to `when` has started.
    [[nodiscard]] bool isWaiting() const { return static_cast<bool>(action_); }

private:
    std::string text_;
    std::string trigger_;
    std::function<void()> action_;
};

/// A component or effect that logs each hook as "name:hook".
struct Recorder {
    Log* log;
    std::string name;

    Recorder(Log& target, std::string label) : log{&target}, name{std::move(label)} {}

    void onAttach(gamekit::Entity& /*owner*/) const { log->add(name + ":attach"); }
    void onActivate(gamekit::Entity& /*owner*/) const { log->add(name + ":activate"); }
    void onDeactivate(gamekit::Entity& /*owner*/) const { log->add(name + ":deactivate"); }
    void onDetach(gamekit::Entity& /*owner*/) const { log->add(name + ":detach"); }
    void onDispose(gamekit::Entity& /*owner*/) const { log->add(name + ":dispose"); }
    void onTick(gamekit::Entity& /*owner*/, float /*delta*/) const { log->add(name + ":tick"); }
    void onContextChanged(const gamekit::ContextKeyBase& key) const {
        log->add(name + ":context(" + std::string{key.label()} + ")");
    }
};

/// An Entity subclass that logs its own hooks as "name:hook".
class RecordingEntity : public gamekit::Entity {
public:
    RecordingEntity(Log& log, std::string name) : log_{&log}, name_{std::move(name)} {}

    void onAttach() override { log_->add(name_ + ":attach"); }
    void onActivate() override { log_->add(name_ + ":activate"); }
    void onDeactivate() override { log_->add(name_ + ":deactivate"); }
    void onDetach() override { log_->add(name_ + ":detach"); }
    void onDispose() override { log_->add(name_ + ":dispose"); }
    void onContextChanged(const gamekit::ContextKeyBase& key) override {
        log_->add(name_ + ":context(" + std::string{key.label()} + ")");
    }

private:
    Log* log_;
    std::string name_;
};

/// A new RecordingEntity.
inline gamekit::EntityPtr makeRecording(Log& log, std::string name) {
    return gamekit::makeEntity<RecordingEntity>(log, std::move(name));
}

} // namespace support
