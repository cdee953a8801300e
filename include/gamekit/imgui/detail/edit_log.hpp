#pragma once

#include "../../state/snapshot.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <utility>

namespace gamekit::imgui::detail {

/// Something that the user did to the World.
struct Edit {
    std::uint64_t tick = 0; // the one that ran next
    std::string text;       // such as "disposed 12v3"
    Snapshot before;        // empty if there was no room for it

    /// Puts back what is not state, after `before` has been restored. It returns what it could not, or "".
    std::function<std::string()> mend{};

    bool goesOn = false;   // it is the drag of the edit before, in a later tick
    std::size_t bytes = 0; // of `before`, without what it shares with the history
};

/// The user's edits, oldest first. They tell the user's changes from those of ticks, and are what Undo goes back to.
class EditLog {
public:
    /// The last edit keeps its snapshot whatever its size.
    explicit EditLog(std::size_t mostBytes) noexcept : mostBytes_{mostBytes} {}

    [[nodiscard]] const std::deque<Edit>& all() const noexcept { return edits_; }

    /// The first one that was made just before this tick, or null.
    [[nodiscard]] const Edit* firstAt(std::uint64_t tick) const noexcept {
        const auto found =
            std::find_if(edits_.begin(), edits_.end(), [tick](const Edit& edit) { return edit.tick == tick; });
        return found != edits_.end() ? &*found : nullptr;
    }

    /// The start of the last edit, or null if that can't be undone.
    [[nodiscard]] const Edit* undoable() const noexcept {
        const auto found = std::find_if(edits_.rbegin(), edits_.rend(), [](const Edit& edit) { return !edit.goesOn; });
        return found != edits_.rend() && !found->before.empty() ? &*found : nullptr;
    }

    void add(Edit edit) {
        if (edit.goesOn && !edits_.empty() && edits_.back().tick == edit.tick) {
            edits_.back().text = std::move(edit.text);
            return;
        }
        std::size_t bytes = edit.bytes;
        for (auto older = edits_.rbegin(); !edit.goesOn && older != edits_.rend(); ++older) {
            if (bytes += older->bytes; bytes > mostBytes_) {
                older->before = {};
            }
        }
        edits_.push_back(std::move(edit));
    }

    /// Takes out `undoable` and what follows it.
    Edit takeLast() {
        while (edits_.back().goesOn) {
            edits_.pop_back();
        }
        Edit last = std::move(edits_.back());
        edits_.pop_back();
        return last;
    }

    void keepWithin(std::uint64_t first, std::uint64_t last) noexcept {
        while (!edits_.empty() && edits_.back().tick > last) {
            edits_.pop_back();
        }
        while (!edits_.empty() && edits_.front().tick < first) {
            edits_.pop_front();
        }
    }

    void clear() noexcept { edits_.clear(); }

private:
    std::size_t mostBytes_;
    std::deque<Edit> edits_;
};

} // namespace gamekit::imgui::detail
