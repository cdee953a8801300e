#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace gamekit::detail {

/// The different sets of keys that a save's entities have, numbered as they first appear.
class SavedKeySets {
public:
    /// Numbers of FileKeys, ascending, but for the one of kept values, which is last.
    using Keys = std::vector<std::uint32_t>;

    explicit SavedKeySets(std::size_t keyCount) : holders_(keyCount) {}

    [[nodiscard]] std::size_t size() const noexcept { return sets_.size(); }
    [[nodiscard]] const Keys& operator[](std::uint32_t number) const noexcept { return *sets_[number]; }

    /// Each entity's set, by its position in the file.
    [[nodiscard]] const std::vector<std::uint32_t>& ofMembers() const noexcept { return ofMembers_; }

    /// By key: how many entities have it.
    [[nodiscard]] const std::vector<std::size_t>& holders() const noexcept { return holders_; }

    void addKey(std::size_t key) {
        latest_.push_back(static_cast<std::uint32_t>(key));
        ++holders_[key];
    }

    void endMember() {
        if (!ofMembers_.empty() && latest_ == *sets_[ofMembers_.back()]) {
            ofMembers_.push_back(ofMembers_.back());
        } else {
            const auto [entry, added] = numbers_.try_emplace(latest_, static_cast<std::uint32_t>(sets_.size()));
            if (added) {
                sets_.push_back(&entry->first);
            }
            ofMembers_.push_back(entry->second);
        }
        latest_.clear();
    }

private:
    std::map<Keys, std::uint32_t> numbers_;
    std::vector<const Keys*> sets_;
    std::vector<std::uint32_t> ofMembers_;
    std::vector<std::size_t> holders_;
    Keys latest_;
};

} // namespace gamekit::detail
