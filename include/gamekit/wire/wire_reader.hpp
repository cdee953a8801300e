#pragma once

#include "../core/detail/compiler.hpp"
#include "../core/detail/fail.hpp"
#include "../core/file_result.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gamekit {

/// Reads what a WireWriter wrote, from bytes that it borrows and does not trust. After the first fault every call gives
/// zero or nothing, so a message can be read through and checked once, with `finish`.
class WireReader {
public:
    /// Starts at the first byte.
    explicit WireReader(std::span<const std::byte> bytes) noexcept : rest_{bytes}, size_{bytes.size()} {}

    /// A number. One above `most` is a fault.
    std::uint64_t number(std::uint64_t most = ~std::uint64_t{0}) {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed(1);
            if ((byte == 0 && shift != 0) || (byte > 1 && shift == 63)) {
                return refuse("a number is malformed");
            }
            value |= (byte & 0x7F) << shift;
            if (byte < 0x80) {
                return value <= most ? value : refuse("a number is out of range");
            }
        }
    }

    /// A value of `size` bytes, at most 8.
    std::uint64_t fixed(std::size_t size) {
        std::uint64_t value = 0;
        const std::span<const std::byte> bytes = raw(size);
        for (std::size_t index = bytes.size(); index != 0; --index) {
            value = (value << 8) | static_cast<std::uint64_t>(bytes[index - 1]);
        }
        return value;
    }

    /// The next `size` bytes.
    std::span<const std::byte> raw(std::uint64_t size) {
        if (size > rest_.size()) {
            refuse("the bytes end too soon");
            return {};
        }
        const std::span<const std::byte> taken = rest_.first(static_cast<std::size_t>(size));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    /// Counted bytes. More than `most` is a fault.
    std::span<const std::byte> block(std::uint64_t most = ~std::uint64_t{0}) { return raw(number(most)); }

    /// Counted characters. More than `most` is a fault.
    std::string_view text(std::uint64_t most = ~std::uint64_t{0}) {
        const std::span<const std::byte> bytes = block(most);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    /// How many bytes are unread.
    [[nodiscard]] std::size_t left() const noexcept { return rest_.size(); }

    /// False after a fault.
    [[nodiscard]] bool ok() const noexcept { return fault_.empty(); }

    /// Notes a fault of the caller's finding, unless there is an earlier one. Returns 0, to stand for what was wanted.
    GAMEKIT_DETAIL_COLD std::uint64_t refuse(std::string_view cause) {
        if (ok()) {
            fault_ = detail::join({"at byte ", detail::toText(size_ - rest_.size()), ": ", cause});
            rest_ = {};
        }
        return 0;
    }

    /// The first fault, with its place. Bytes that are left over count as one.
    FileResult finish() {
        if (!rest_.empty()) {
            refuse("there are bytes after the end");
        }
        return FileResult{fault_};
    }

private:
    std::span<const std::byte> rest_;
    std::size_t size_;
    std::string fault_;
};

} // namespace gamekit
