#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace gamekit {

/// Appends the pieces of a message to a vector that it borrows. The bytes are the same on every platform.
class WireWriter {
public:
    /// Writes after what `bytes` already holds.
    explicit WireWriter(std::vector<std::byte>& bytes) noexcept : bytes_{&bytes} {}

    /// Takes one byte for each seven bits that the number needs.
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) {
            bytes_->push_back(static_cast<std::byte>((value & 0x7F) | 0x80));
        }
        bytes_->push_back(static_cast<std::byte>(value));
    }

    /// The lowest `size` bytes of the value, at most 8, the lowest first.
    void fixed(std::uint64_t value, std::size_t size) {
        for (std::byte& byte : extend(size)) {
            byte = static_cast<std::byte>(value & 0xFF);
            value >>= 8;
        }
    }

    /// Bytes whose count the reader will know.
    void raw(std::span<const std::byte> bytes) { bytes_->insert(bytes_->end(), bytes.begin(), bytes.end()); }

    /// Bytes, after their count.
    void block(std::span<const std::byte> bytes) {
        number(bytes.size());
        raw(bytes);
    }

    /// Characters, after their count.
    void text(std::string_view text) { block(std::as_bytes(std::span{text.data(), text.size()})); }

    /// Appends `size` zeros, to be overwritten before the next call.
    [[nodiscard]] std::span<std::byte> extend(std::size_t size) {
        bytes_->resize(bytes_->size() + size);
        return std::span{*bytes_}.last(size);
    }

    /// How many bytes the vector holds.
    [[nodiscard]] std::size_t size() const noexcept { return bytes_->size(); }

private:
    std::vector<std::byte>* bytes_;
};

} // namespace gamekit
