#pragma once

#include "../../reflection/reflector.hpp"
#include "subject.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// Whether `text` has `word` in it, whatever the case of its ASCII letters.
inline bool mentions(std::string_view text, std::string_view word) noexcept {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : +letter; };
    return std::search(text.begin(), text.end(), word.begin(), word.end(),
                       [&](char a, char b) { return lower(a) == lower(b); }) != text.end();
}

/// Finds one page of members. It looks at a fixed number of indices a frame and starts over at the end, so the page
/// follows the World, and a frame's cost doesn't depend on the World's size.
class MemberSearch {
public:
    static constexpr std::size_t kPageSize = 500;

    /// Some of them may have died since.
    [[nodiscard]] const std::vector<EntityId>& page() const noexcept { return settled_ ? page_ : found_; }
    [[nodiscard]] bool isSettled() const noexcept { return settled_; }
    [[nodiscard]] std::uint32_t cursor() const noexcept { return cursor_; }
    [[nodiscard]] std::size_t pageNumber() const noexcept { return starts_.size(); }
    [[nodiscard]] bool hasMore() const noexcept { return settled_ && page_.size() == kPageSize; }
    [[nodiscard]] bool hasWords() const noexcept { return !words_.empty(); }
    [[nodiscard]] EntityId parent() const noexcept { return parent_; }

    /// A member matches if each word is in its definition's name, its save id or a component's label. With no words,
    /// the children of `parent` match, which for a null id are the roots.
    void setQuery(std::string_view words, EntityId parent) {
        words_.clear();
        for (std::size_t at = 0; at < words.size();) {
            const std::size_t end = (std::min)(words.find(' ', at), words.size());
            if (end != at) {
                words_.push_back({std::string{words.substr(at, end - at)}, {}});
            }
            at = end + 1;
        }
        parent_ = parent;
        starts_ = {0};
        startOver(false);
    }

    void nextPage() {
        starts_.push_back(page_.back().index() + 1);
        startOver(false);
    }

    void previousPage() {
        starts_.pop_back();
        startOver(false);
    }

    void advance(const World& world, const reflection::Reflector& reflector) {
        findStores(reflector);
        const std::uint32_t end = (std::min)(reflector.indexCount(), cursor_ + kIndicesPerFrame);
        for (; cursor_ < end && found_.size() < kPageSize; ++cursor_) {
            if (const EntityId member = reflector.memberAt(cursor_); member && matches(world, member)) {
                found_.push_back(member);
            }
        }
        if (cursor_ >= reflector.indexCount() || found_.size() == kPageSize) {
            page_.swap(found_);
            startOver(true);
        }
    }

private:
    struct Word {
        std::string text;
        std::vector<const ComponentKeyBase*> stores;
    };

    void startOver(bool settled) noexcept {
        found_.clear();
        cursor_ = starts_.back();
        settled_ = settled;
    }

    void findStores(const reflection::Reflector& reflector) {
        for (Word& word : words_) {
            word.stores.clear();
            for (const reflection::StoreInfo& store : reflector.stores()) {
                if (mentions(store.key->label(), word.text)) {
                    word.stores.push_back(store.key);
                }
            }
        }
    }

    [[nodiscard]] bool matches(const World& world, EntityId member) const {
        const auto hasWord = [&](const Word& word) {
            return mentions(world.definitionOf(member), word.text) || mentions(world.saveIdOf(member), word.text) ||
                   std::any_of(word.stores.begin(), word.stores.end(),
                               [&](const ComponentKeyBase* key) { return world.has(member, *key); });
        };
        return hasWords() ? std::all_of(words_.begin(), words_.end(), hasWord) : world.parentOf(member) == parent_;
    }

    std::vector<Word> words_;
    EntityId parent_;
    std::vector<std::uint32_t> starts_{0}; // the first index of each page up to this one
    std::vector<EntityId> page_;
    std::vector<EntityId> found_;
    std::uint32_t cursor_ = 0;
    bool settled_ = false; // a whole pass has been made for this page
};

} // namespace gamekit::imgui::detail
