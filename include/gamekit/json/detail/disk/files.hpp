#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/file_result.hpp"

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#if defined(_WIN32)
#include <share.h>
#endif

namespace gamekit::detail {

inline std::FILE* openToRead(const std::filesystem::path& path) noexcept {
#if defined(_WIN32)
    return ::_wfsopen(path.c_str(), L"rb", _SH_DENYNO); // MSVC deprecates _wfopen, which is an error under /sdl
#else
    return std::fopen(path.c_str(), "rb");
#endif
}

/// A path in UTF-8, for messages.
inline std::string nameOf(const std::filesystem::path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

inline std::error_code lastSystemError() noexcept {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

inline FileResult tooLarge(std::string_view source, std::size_t maxBytes) {
    return FileResult{join({source, ": the file is larger than the limit of ", toText(maxBytes),
                            " bytes; SaveFormat::setMaxBytes raises it for saves"})};
}

inline FileResult readFile(const std::filesystem::path& path, std::size_t maxBytes, std::string& text) {
    const auto unreadable = [&](std::error_code cause) {
        return FileResult{join({nameOf(path), ": the file can't be read: ", cause.message()})};
    };
    std::error_code unknownSize;
    if (const auto size = std::filesystem::file_size(path, unknownSize); !unknownSize) {
        if (size > maxBytes) {
            return tooLarge(nameOf(path), maxBytes);
        }
        text.reserve(static_cast<std::size_t>(size));
    }
    std::FILE* const file = openToRead(path);
    if (file == nullptr) {
        return unreadable(lastSystemError());
    }
    const ScopeExit closeFile{[file] { static_cast<void>(std::fclose(file)); }};
    char chunk[8192];
    while (const std::size_t count = std::fread(chunk, 1, sizeof chunk, file)) {
        if (count > maxBytes - text.size()) {
            return tooLarge(nameOf(path), maxBytes);
        }
        text.append(chunk, count);
    }
    return std::ferror(file) != 0 ? unreadable(lastSystemError()) : FileResult{};
}

} // namespace gamekit::detail
