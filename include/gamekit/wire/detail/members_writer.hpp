#pragma once

// The members, apart from their ids and values:
//   - the set of those that are switched off, and of inactive roots;
//   - the count of children, and chunks of them and of their parents, with parents first and siblings in order;
//   - the next root's place, and a chunk of places for each word of roots;
//   - the origins in the order of first use, each a definition's name and a role, and if there are any, a chunk of
//   numbers for each live word;
//   - the count of save ids, and each one's index and text, in ascending order.

#include "../../core/detail/vector.hpp"
#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "member_sets.hpp"
#include "number_chunks.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// Added to a place, so that it is the same for roots that were born in a row.
constexpr std::uint64_t placeBias(std::size_t positionInChunk) noexcept {
    return kWordSize - positionInChunk;
}

class MembersWriter {
public:
    MembersWriter(WireWriter& out, const SnapshotData& snapshot, const IndexBits& live)
        : out_{out}, snapshot_{snapshot}, live_{live}, roots_{live} {}

    void write() {
        if (snapshot_.hierarchy.childCount() != 0) {
            eachBit(live_, [&](std::uint32_t index) {
                roots_[index / kWordSize] &=
                    snapshot_.hierarchy.parentOf(index) != kNoIndex ? ~bitOf(index) : kFullWord;
            });
        }
        writeActivity();
        writeLinks();
        out_.number(snapshot_.records.counters().nextRootPlace);
        writeChunks(roots_, [](const MemberRecord& record, std::size_t at) { return record.place + placeBias(at); });
        writeDefinitions();
        writeSaveIds();
    }

private:
    void writeActivity() {
        struct Off {
            std::uint32_t number;
            Word bits;
        };
        Vector<Off> words;
        snapshot_.activity.eachWord([&](std::uint32_t number, Activity::Bits bits) {
            if (const Word off = bits.switchedOff | (bits.inactive & roots_[number]); off != 0) {
                words.push_back({number, off});
            }
        });
        writeMemberSet(out_, live_, words);
    }

    void writeLinks() {
        const CapturedHierarchy& hierarchy = snapshot_.hierarchy;
        out_.number(hierarchy.childCount());
        if (hierarchy.childCount() == 0) {
            return;
        }
        Chunk children;
        Chunk parents;
        std::size_t count = 0;
        const auto flush = [&] {
            writeChunk(out_, children, count);
            writeChunk(out_, parents, count);
            count = 0;
        };
        eachBit(roots_, [&](std::uint32_t root) {
            for (std::uint32_t at = hierarchy.firstChildOf(root); at != kNoIndex; at = hierarchy.following(root, at)) {
                children[count] = at;
                parents[count] = hierarchy.parentOf(at);
                if (++count == kWordSize) {
                    flush();
                }
            }
        });
        flush();
    }

    /// Writes `numberOf(record, position in the chunk)` for each of these members.
    template <class NumberOf>
    void writeChunks(const IndexBits& members, NumberOf numberOf) {
        Chunk numbers;
        for (std::size_t word = 0; word < members.size(); ++word) {
            const std::byte* const records = snapshot_.records.pages().bytesOf(word);
            std::size_t count = 0;
            eachBitOf(members[word], 0, [&](std::uint32_t slot) {
                numbers[count] = numberOf(readAs<MemberRecord>(records + (slot * sizeof(MemberRecord))), count);
                ++count;
            });
            writeChunk(out_, numbers, count);
        }
    }

    /// Several of a World's origins may have one name, and many may be unused.
    void writeDefinitions() {
        const CapturedRecords& records = snapshot_.records;
        Vector<std::uint32_t> numbers(records.origins().size() + 1);
        std::map<std::string, std::uint32_t> numbersByBytes;
        std::vector<std::byte> all;
        if (!records.origins().empty()) {
            eachBit(live_, [&](std::uint32_t index) {
                if (const std::uint32_t origin = records[index].origin; origin != 0 && numbers[origin] == 0) {
                    const auto next = static_cast<std::uint32_t>(numbersByBytes.size() + 1);
                    const std::vector<std::byte> bytes = bytesOf(*records.find(origin));
                    const auto [place, isNew] = numbersByBytes.emplace(
                        std::string{reinterpret_cast<const char*>(bytes.data()), bytes.size()}, next);
                    numbers[origin] = place->second;
                    if (isNew) {
                        WireWriter{all}.raw(bytes);
                    }
                }
            });
        }
        out_.number(numbersByBytes.size());
        out_.raw(all);
        if (!all.empty()) {
            writeChunks(live_, [&](const MemberRecord& record, std::size_t) { return numbers[record.origin]; });
        }
    }

    static std::vector<std::byte> bytesOf(const Origin& origin) {
        std::vector<std::byte> bytes;
        WireWriter out{bytes};
        out.text(origin.name);
        out.text(origin.role.parent);
        if (!origin.role.parent.empty()) {
            out.text(origin.role.name);
            out.number(origin.role.among);
            out.number(origin.role.rank);
        }
        return bytes;
    }

    void writeSaveIds() {
        std::map<std::uint32_t, std::string_view> names;
        snapshot_.saveIds.each(snapshot_.ids, [&](EntityId id, std::string_view name) { names[id.index()] = name; });
        out_.number(names.size());
        for (const auto& [index, name] : names) {
            out_.number(index);
            out_.text(name);
        }
    }

    WireWriter& out_;
    const SnapshotData& snapshot_;
    const IndexBits& live_;
    IndexBits roots_;
};

} // namespace gamekit::detail
