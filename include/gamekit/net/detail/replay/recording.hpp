#pragma once

#include "../../../wire/wire_reader.hpp"
#include "../basics.hpp"
#include "../protocol/frame.hpp"
#include "../session/simulation.hpp"
#include "replay_records.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// A replay file whose every record has been checked, with the place of each.
class Recording {
public:
    struct Stop {
        std::uint64_t tick;
        ByteView keyframe;
    };

    FileResult open(const Simulation& simulation, ByteView file, std::string_view gameVersion) {
        while (!file.empty() && file.back() == std::byte{0}) {
            file = file.first(file.size() - 1);
        }
        bytes_.assign(file.begin(), file.end());
        WireReader in{bytes_};
        if (FileResult header = readHeader(simulation, in, gameVersion); !header) {
            return header;
        }
        RecordReader records{bytes_, bytes_.size() - in.left(), version_};
        FileResult result = readRecords(simulation, records);
        return result && stops_.empty() ? FileResult{"the replay ends before its first state"} : result;
    }

    [[nodiscard]] bool isCut() const noexcept { return cut_; }
    /// The host's, of the state after the last tick.
    [[nodiscard]] std::optional<std::uint64_t> lastChecksum() const noexcept { return lastChecksum_; }
    [[nodiscard]] bool isOfFormat1() const noexcept { return version_ == 1; }
    [[nodiscard]] bool isOpen() const noexcept { return !stops_.empty(); }
    [[nodiscard]] std::uint32_t tickRate() const noexcept { return tickRate_; }
    [[nodiscard]] std::uint64_t firstTick() const noexcept { return isOpen() ? stops_.front().tick : 0; }
    [[nodiscard]] std::uint64_t endTick() const noexcept { return firstTick() + frames_.size(); }

    [[nodiscard]] ByteView frameAt(std::uint64_t tick) const noexcept {
        return frames_[static_cast<std::size_t>(tick - firstTick())];
    }

    /// The last keyframe that is not after `tick`.
    [[nodiscard]] const Stop& stopFor(std::uint64_t tick) const {
        return *(
            std::partition_point(stops_.begin(), stops_.end(), [&](const Stop& stop) { return stop.tick <= tick; }) -
            1);
    }

private:
    FileResult readHeader(const Simulation& simulation, WireReader& in, std::string_view gameVersion) {
        if (in.text() != kReplayMagic) {
            return FileResult{"this is not a gamekit replay"};
        }
        version_ = in.number();
        if (in.ok() && version_ > kReplayVersion) {
            return FileResult{join({"the replay has format ", toText(version_), ", which needs a later gamekit"})};
        }
        if (const std::string_view theirs = in.text(kMaxTextBytes); in.ok() && theirs != gameVersion) {
            return FileResult{
                join({"the replay is of game version \"", printable(theirs), "\", not \"", gameVersion, "\""})};
        }
        tickRate_ = static_cast<std::uint32_t>(in.number(kMaxTickRate));
        const Rules& rules = simulation.rules;
        if (const std::uint64_t input = in.fixed(8);
            in.ok() && input != (version_ == 1 ? rules.firstInputFingerprint() : rules.fingerprint(Payload::Input))) {
            return FileResult{"the replay has another Input type"};
        }
        if (const std::uint64_t order = version_ == 1 ? 0 : in.fixed(8);
            order != 0 && order != rules.fingerprint(Payload::Order)) {
            return FileResult{"the replay has another Order type"};
        }
        if (const ByteView fingerprint = version_ == 1 ? ByteView{} : in.block(); in.ok() && version_ != 1) {
            if (const FileResult same = simulation.wire.checkFingerprint(fingerprint); !same) {
                return FileResult{"the replay has another Schema or other Definitions: " + same.message()};
            }
        }
        return FileResult{in.ok() && version_ != 0 && tickRate_ != 0 ? ""
                                                                     : "the replay's header is cut short or damaged"};
    }

    FileResult readRecords(const Simulation& simulation, RecordReader& records) {
        Keyframe keyframe;
        Frame before;
        Frame frame;
        for (;;) {
            const std::size_t start = records.place();
            Record kind = Record::Frame;
            ByteView content;
            const RecordReader::Outcome outcome = records.next(kind, content);
            FileResult result;
            if (outcome == RecordReader::Outcome::Cut) {
                cut_ = version_ != 1 || !records.rest().empty();
                return {};
            }
            if (outcome == RecordReader::Outcome::Damaged) {
                result = FileResult{"it is damaged"};
            } else if (kind == Record::Keyframe) {
                result = simulation.decodeKeyframe(content, keyframe, isOfFormat1());
                if (result && !stops_.empty() && (keyframe.tick != endTick() || keyframe.tick == stops_.back().tick)) {
                    result = FileResult{"a keyframe is out of place"};
                }
                before.follow(keyframe.before);
                stops_.push_back({keyframe.tick, content});
            } else if (kind == Record::Frame && !stops_.empty()) {
                result = simulation.decodeFrame(content, before, frame);
                std::swap(before, frame);
                frames_.push_back(content);
            } else if (kind == Record::End && version_ != 1) {
                return readEnd(content, records.rest());
            } else {
                result = FileResult{"it is of no kind that belongs here"};
            }
            if (!result) {
                return FileResult{join({"the record at byte ", toText(start), " is refused: ", result.message()})};
            }
        }
    }

    FileResult readEnd(ByteView content, ByteView rest) {
        const ByteView trailer = std::as_bytes(std::span{kReplayTrailer});
        WireReader in{content};
        lastChecksum_ = content.empty() ? std::nullopt : std::optional{in.fixed(8)};
        cut_ = rest.size() < trailer.size();
        if (rest.size() > trailer.size()) {
            return FileResult{"there are bytes after the replay's end mark; write each recording to a file of its own"};
        }
        const bool sound = in.finish() && std::equal(rest.begin(), rest.end(), trailer.begin());
        return FileResult{sound ? "" : "the replay's end mark is refused: it is damaged"};
    }

    Bytes bytes_;
    std::uint64_t version_ = 0;
    std::uint32_t tickRate_ = 0;
    std::vector<ByteView> frames_;
    std::vector<Stop> stops_;
    std::optional<std::uint64_t> lastChecksum_;
    bool cut_ = false;
};

} // namespace gamekit::net::detail
