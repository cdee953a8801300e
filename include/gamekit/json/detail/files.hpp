#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "../file_result.hpp"

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#if defined(_WIN32)
#include <io.h>
#include <share.h>
#else
#include <unistd.h>
#endif

namespace gamekit::detail {

#if defined(_WIN32)

// Not _wfopen and _wopen: MSVC deprecates them, which is an error under /sdl.
inline std::FILE* openToRead(const std::filesystem::path& path) noexcept {
    return ::_wfsopen(path.c_str(), L"rb", _SH_DENYNO);
}

inline std::FILE* createNew(const std::filesystem::path& path) noexcept {
    int file = -1;
    errno =
        ::_wsopen_s(&file, path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _SH_DENYNO, _S_IREAD | _S_IWRITE);
    return file >= 0 ? ::_fdopen(file, "wb") : nullptr;
}

inline bool flushToDisk(std::FILE* file) noexcept {
    return std::fflush(file) == 0 && ::_commit(::_fileno(file)) == 0;
}

inline void flushFolder(const std::filesystem::path& /*folder*/) noexcept {}

#else

inline std::FILE* openToRead(const std::filesystem::path& path) noexcept {
    return std::fopen(path.c_str(), "rb");
}

inline std::FILE* createNew(const std::filesystem::path& path) noexcept {
    return std::fopen(path.c_str(), "wbx");
}

inline bool flushToDisk(std::FILE* file) noexcept {
    return std::fflush(file) == 0 && ::fsync(::fileno(file)) == 0;
}

/// Makes a rename durable. Where that fails, a crash still leaves one whole file or the other.
inline void flushFolder(const std::filesystem::path& folder) noexcept {
    if (const int handle = ::open(folder.empty() ? "." : folder.c_str(), O_RDONLY); handle >= 0) {
        static_cast<void>(::fsync(handle));
        static_cast<void>(::close(handle));
    }
}

#endif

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

/// Writes and closes a file, and returns once its contents are on the disk.
inline std::error_code writeDurably(std::FILE* file, std::string_view text) noexcept {
    errno = 0;
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() && flushToDisk(file);
    const std::error_code error = written ? std::error_code{} : lastSystemError();
    return std::fclose(file) != 0 && !error ? lastSystemError() : error;
}

/// Writes a new file beside the old one and renames it over that, so that one of the two is always whole.
inline FileResult replaceFile(const std::filesystem::path& path, std::string_view text) {
    namespace fs = std::filesystem;
    constexpr fs::perms anyWriter = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    const auto unwritable = [&](std::string_view cause) {
        return FileResult{join({nameOf(path), ": the file can't be written, and is unchanged: ", cause})};
    };
    std::error_code ignored;
    const fs::file_status former = fs::status(path, ignored);
    if (fs::exists(former) && !fs::is_regular_file(former)) {
        return unwritable("it is a folder or a device; give the name of a file");
    }
    // A rename asks only the folder for permission.
    if (fs::exists(former) && (former.permissions() & anyWriter) == fs::perms::none) {
        return unwritable("it is read-only; allow writing, or give another name");
    }
    std::error_code error;
    const fs::path target = fs::exists(former) && fs::is_symlink(path, ignored) ? fs::canonical(path, error) : path;
    const fs::path folder = target.parent_path();
    fs::path temporary;
    std::FILE* file = nullptr;
    for (std::size_t attempt = 0; file == nullptr && !error; ++attempt) {
        temporary = target;
        temporary += join({".tmp", toText(attempt)});
        file = createNew(temporary);
        if (file == nullptr && errno != EEXIST) {
            error = lastSystemError();
        }
    }
    if (file == nullptr) {
        return unwritable(error.message());
    }
    if (fs::exists(former)) {
        fs::permissions(temporary, former.permissions(), ignored);
    }
    error = writeDurably(file, text);
    if (!error) {
        fs::rename(temporary, target, error);
    }
    if (error) {
        fs::remove(temporary, ignored);
        return unwritable(error.message());
    }
    flushFolder(folder);
    return {};
}

} // namespace gamekit::detail
