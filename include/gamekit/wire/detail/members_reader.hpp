#pragma once

#include "../../core/detail/sort.hpp"
#include "../../core/detail/vector.hpp"
#include "../../definitions/detail/origin_table.hpp"
#include "../../state/detail/snapshot/snapshot_builder.hpp"
#include "member_sets.hpp"
#include "members_writer.hpp"
#include "number_chunks.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Checks that roots' places are issued and distinct: by a bit for each, unless the World is so old that sorting is
/// less.
class PlaceRegister {
public:
    PlaceRegister(std::uint64_t nextPlace, std::size_t memberCount)
        : nextPlace_{nextPlace},
          taken_(nextPlace / kWordSize <= memberCount ? static_cast<std::size_t>(nextPlace / kWordSize) + 1 : 0) {}

    void add(std::span<const std::uint64_t> places) {
        std::uint64_t beyond = 0; // gets the top bit from any that is not issued, in a loop that vectorises
        for (const std::uint64_t place : places) {
            beyond |= place | (nextPlace_ - 1 - place);
        }
        issued_ = issued_ && beyond >> 63 == 0;
        count_ += places.size();
        if (issued_ && !taken_.empty()) [[likely]] {
            return mark(places);
        }
        for (const std::uint64_t place : places) {
            list_.push_back(place);
        }
    }

    [[nodiscard]] bool areSound() noexcept {
        sortBy(list_);
        std::size_t distinct = static_cast<std::size_t>(std::unique(list_.begin(), list_.end()) - list_.begin());
        for (const Word bits : taken_) {
            distinct += countOf(bits);
        }
        return issued_ && distinct == count_;
    }

private:
    /// Four at a time, since a load may have to wait until the addresses of earlier writes are known.
    void mark(std::span<const std::uint64_t> places) noexcept {
        Word* const taken = taken_.data();
        const auto markOne = [taken](std::uint64_t place) {
            taken[place / kWordSize] |= Word{1} << (place % kWordSize);
        };
        for (; places.size() >= 4; places = places.subspan(4)) {
            for (const std::uint64_t place : {places[0], places[1], places[2], places[3]}) {
                markOne(place);
            }
        }
        for (const std::uint64_t place : places) {
            markOne(place);
        }
    }

    std::uint64_t nextPlace_;
    std::size_t count_ = 0;
    Vector<Word> taken_;
    Vector<std::uint64_t> list_;
    bool issued_ = true;
};

/// Reads what a MembersWriter wrote, into a builder that has the ids.
class MembersReader {
public:
    MembersReader(WireReader& in, const IndexBits& live, SnapshotBuilder& builder)
        : in_{in}, live_{live}, builder_{builder}, off_(live.size()), added_{live} {}

    void read(OriginTable& origins, std::uint64_t format) {
        readMemberSet(in_, live_, [&](std::uint32_t number, Word bits) { off_[number] = bits; });
        readLinks();
        readRoots();
        addChildren();
        readDefinitions(origins, format);
        readSaveIds();
    }

private:
    struct Link {
        std::uint32_t child;
        std::uint32_t parent;
    };

    /// Leaves room for every birth that a World could live to see.
    static constexpr std::uint64_t kMostPlaces = std::uint64_t{1} << 60;

    static bool has(const IndexBits& members, std::uint64_t index) noexcept {
        return index < kNoIndex && testBit(members, static_cast<std::size_t>(index));
    }

    /// Leaves the roots in `added_`.
    void readLinks() {
        Chunk children;
        Chunk parents;
        for (auto left = static_cast<std::size_t>(in_.number(builder_.ids().liveCount())); left != 0 && in_.ok();) {
            const std::size_t count = left < kWordSize ? left : kWordSize;
            readChunk(in_, children, count);
            readChunk(in_, parents, count);
            for (std::size_t at = 0; at < count; ++at) {
                if (!has(added_, children[at]) || !has(live_, parents[at])) {
                    in_.refuse("a link names an index that is not alive, or gives a member a second parent");
                    return;
                }
                const Link link{static_cast<std::uint32_t>(children[at]), static_cast<std::uint32_t>(parents[at])};
                added_[link.child / kWordSize] &= ~bitOf(link.child);
                links_.push_back(link);
            }
            left -= count;
        }
    }

    void readRoots() {
        const std::uint64_t nextPlace = in_.number(kMostPlaces);
        PlaceRegister places{nextPlace, builder_.ids().liveCount()};
        Chunk numbers;
        for (std::uint32_t word = 0; word < added_.size() && in_.ok(); ++word) {
            const std::size_t count = countOf(added_[word]);
            readChunk(in_, numbers, count);
            for (std::size_t at = 0; at < count; ++at) {
                numbers[at] -= placeBias(at);
            }
            places.add({numbers.data(), count});
            builder_.addRoots(word, added_[word], numbers.data(), off_[word]);
        }
        if (!places.areSound()) {
            in_.refuse("a root's place in the adoption order is taken, or not yet issued");
        }
        builder_.setNextRootPlace(nextPlace);
    }

    void addChildren() {
        for (const Link* link = links_.begin(); link != links_.end() && in_.ok(); ++link) {
            if (testBit(added_, link->parent)) {
                builder_.addMember(link->child, link->parent, !testBit(off_, link->child));
                setBit(added_, link->child);
            } else {
                in_.refuse("a child comes before its parent, or is its own ancestor");
            }
        }
    }

    ChildRole readRole() {
        ChildRole role{std::string{in_.text()}, {}};
        if (!role.parent.empty()) {
            role.name = in_.text();
            role.among = static_cast<std::uint32_t>(in_.number(role.name.empty() ? UINT32_MAX : 0));
            role.rank = static_cast<std::uint32_t>(in_.number(role.among));
            if (role.name.empty() && role.rank == 0) {
                in_.refuse("a child was made with neither a name nor a rank");
            }
        }
        return role;
    }

    void readDefinitions(OriginTable& origins, std::uint64_t format) {
        Vector<std::uint32_t> numbers(1);
        for (std::uint64_t count = in_.number(); count != 0 && in_.ok(); --count) {
            const std::string name{in_.text()};
            if (in_.ok() && numbers.push_back(origins.numberOf(name)) == 0) {
                in_.refuse(origins.whyRefused(name));
            }
            if (ChildRole role = format != 1 ? readRole() : ChildRole{}; in_.ok() && !role.parent.empty()) {
                numbers.back() = origins.numberOf(numbers.back(), std::move(role));
            }
        }
        Chunk chunk;
        for (std::size_t word = 0; numbers.size() > 1 && word < live_.size() && in_.ok(); ++word) {
            readChunk(in_, chunk, countOf(live_[word]));
            const std::uint64_t* next = chunk.data();
            eachBitOf(live_[word], word, [&](std::uint32_t index) {
                const std::uint64_t number = *next < numbers.size() ? *next : in_.refuse("a definition is not listed");
                builder_.setOrigin(index, numbers[static_cast<std::size_t>(number)]);
                ++next;
            });
        }
    }

    void readSaveIds() {
        std::set<std::string_view> names;
        std::uint64_t lowest = 0;
        for (std::uint64_t count = in_.number(); count != 0 && in_.ok(); --count) {
            const std::uint64_t index = in_.number();
            const std::string_view name = in_.text();
            if (index < lowest || !has(live_, index) || name.empty() || !names.insert(name).second) {
                in_.refuse("a save id is empty, repeated or out of order, or its member is not alive");
            } else {
                builder_.setSaveId(builder_.ids().idAt(static_cast<std::uint32_t>(index)), name);
                lowest = index + 1;
            }
        }
    }

    WireReader& in_;
    const IndexBits& live_;
    SnapshotBuilder& builder_;
    IndexBits off_;
    IndexBits added_;
    Vector<Link> links_;
};

} // namespace gamekit::detail
