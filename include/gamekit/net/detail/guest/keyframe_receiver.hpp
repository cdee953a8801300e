#pragma once

#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "../basics.hpp"
#include "../protocol/known_chunks.hpp"
#include "../session/simulation.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// Puts together what a KeyframeSender sends.
class KeyframeReceiver {
public:
    KeyframeReceiver(const Simulation& simulation, std::size_t mostBytes) noexcept
        : simulation_{&simulation}, mostBytes_{mostBytes} {}

    /// What the World holds already, if that may be the level: it has const components.
    KnownChunks offerLevel() {
        const World& world = simulation_->world;
        if (world.memberCount() == 0 || world.hasPendingCommands() ||
            !gamekit::detail::StateAccess::data(simulation_->wire.schema())
                 .addsConstKeyOf(gamekit::detail::WorldAccess::core(world).storage.stores)) {
            return {};
        }
        Snapshot snapshot;
        simulation_->capture(snapshot);
        level_ = simulation_->wire.encode(snapshot);
        return KnownChunks::of(level_, chunks_);
    }

    /// Fails for a keyframe that can't be used. A malformed piece is a fault in `in`.
    FileResult readPiece(WireReader& in) {
        const std::uint64_t size = in.number();

        if (size > mostBytes_) {
            return FileResult{join({"it takes ", toText(size), " bytes, which is over maxSnapshotBytes"})};
        }
        while (in.left() != 0) {
            const auto number = static_cast<std::size_t>(chunks_.empty() ? 0 : in.number(chunks_.size()));
            const ByteView piece = number != 0 ? chunks_[number - 1] : chunks_.empty() ? in.raw(in.left()) : in.block();
            if (pieces_.size() + piece.size() > size) {
                in.refuse("a snapshot is longer than it says");
            }
            WireWriter{pieces_}.raw(piece);
        }
        progress_ = static_cast<float>(pieces_.size()) / static_cast<float>(size + 1);
        if (!in.ok() || pieces_.size() != size) {
            return {};
        }
        Keyframe keyframe;
        FileResult result = simulation_->decodeKeyframe(std::exchange(pieces_, {}), keyframe);
        if (result) {
            whole_ = std::move(keyframe);
        }
        return result;
    }

    /// Null until the last piece has come.
    [[nodiscard]] const Keyframe* whole() const noexcept { return whole_ ? &*whole_ : nullptr; }

    [[nodiscard]] float progress() const noexcept { return progress_; }
    void clear() noexcept { whole_.reset(); }

private:
    const Simulation* simulation_;
    std::size_t mostBytes_;
    Bytes level_;                  // kept for healing too
    std::vector<ByteView> chunks_; // of that
    Bytes pieces_;
    float progress_ = 0;
    std::optional<Keyframe> whole_;
};

} // namespace gamekit::net::detail
