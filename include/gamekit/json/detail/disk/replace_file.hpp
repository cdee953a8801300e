#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/file_result.hpp"
#include "files.hpp"

#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#if defined(_WIN32)
#include <io.h>
#include <share.h>
#include <thread>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace gamekit::detail {

#if defined(_WIN32)

/// Windows renames no open file.
inline constexpr bool kRenamesOpenFiles = false;

inline bool mayWrite(const std::filesystem::path& path) noexcept {
    constexpr int forWriting = 2;
    return ::_waccess_s(path.c_str(), forWriting) == 0;
}

inline std::FILE* createTemporary(const std::filesystem::path& path, const std::filesystem::path& /*former*/) noexcept {
    int file = -1;
    errno =
        ::_wsopen_s(&file, path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _SH_DENYNO, _S_IREAD | _S_IWRITE);
    return file >= 0 ? ::_fdopen(file, "wb") : nullptr;
}

/// An open file can't be removed, and the age spares one that its saver has closed and is about to rename.
inline bool removeIfAbandoned(const std::filesystem::path& path) noexcept {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(path, missing);
    if (!missing && std::filesystem::file_time_type::clock::now() - written > std::chrono::minutes{10}) {
        std::error_code inUse;
        std::filesystem::remove(path, inUse);
    }
    return !missing;
}

inline bool flushToDisk(std::FILE* file) noexcept {
    return std::fflush(file) == 0 && ::_commit(::_fileno(file)) == 0;
}

inline void flushFolder(const std::filesystem::path& /*folder*/) noexcept {}

/// A virus scanner, an indexer or a cloud client may hold either file for a moment. Standard libraries report that
/// with different codes, so any failure is tried again, for about two seconds in all.
inline void renameOver(const std::filesystem::path& from, const std::filesystem::path& to, std::error_code& error) {
    constexpr int retries = 20;
    std::filesystem::rename(from, to, error);
    for (int retry = 1; error && retry <= retries; ++retry) {
        std::this_thread::sleep_for(retry * std::chrono::milliseconds{10});
        std::filesystem::rename(from, to, error);
    }
}

#else

// A saver holds a lock on its temporary file until that is renamed. The system drops the lock in a crash, which is how
// a later saver tells an abandoned file.
inline constexpr bool kRenamesOpenFiles = true;

inline bool mayWrite(const std::filesystem::path& path) noexcept {
    return ::access(path.c_str(), W_OK) == 0 || (errno != EACCES && errno != EPERM);
}

/// A file may be removed, and its name taken again, between opening and locking it.
inline bool isStillAt(int handle, const std::filesystem::path& path) noexcept {
    struct stat opened{};
    struct stat named{};
    return ::fstat(handle, &opened) == 0 && ::lstat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

/// Gives the new file the owner and permissions of any former one. Fails with EEXIST if another saver has the name.
inline std::FILE* createTemporary(const std::filesystem::path& path, const std::filesystem::path& former) noexcept {
    struct stat model{};
    const bool replaces = ::stat(former.c_str(), &model) == 0;
    const int handle = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (handle < 0) {
        return nullptr;
    }
    if ((::flock(handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || !isStillAt(handle, path)) {
        static_cast<void>(::close(handle));
        errno = EEXIST;
        return nullptr;
    }
    if (replaces) {
        // Only root may give a file away, but others can often keep its group.
        [[maybe_unused]] const bool kept = ::fchown(handle, model.st_uid, model.st_gid) == 0 ||
                                           ::fchown(handle, static_cast<uid_t>(-1), model.st_gid) == 0;
        static_cast<void>(::fchmod(handle, model.st_mode & 07777U));
    }
    std::FILE* const file = ::fdopen(handle, "wb");
    if (file == nullptr) {
        static_cast<void>(::close(handle));
        errno = ENOMEM;
    }
    return file;
}

/// Returns whether there was a file.
inline bool removeIfAbandoned(const std::filesystem::path& path) noexcept {
    const int handle = ::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (handle < 0) {
        struct stat unused{};
        return errno != ENOENT && ::lstat(path.c_str(), &unused) == 0;
    }
    if (::flock(handle, LOCK_EX | LOCK_NB) == 0 && isStillAt(handle, path)) {
        static_cast<void>(::unlink(path.c_str()));
    }
    static_cast<void>(::close(handle));
    return true;
}

inline bool flushToDisk(int handle) noexcept {
#if defined(F_FULLFSYNC)
    // Apple's fsync stops at the drive's cache. Some file systems offer no more than that.
    if (::fcntl(handle, F_FULLFSYNC) == 0) {
        return true;
    }
#endif
    return ::fsync(handle) == 0;
}

inline bool flushToDisk(std::FILE* file) noexcept {
    return std::fflush(file) == 0 && flushToDisk(::fileno(file));
}

/// Makes a rename durable. Where that fails, a crash still leaves one whole file or the other.
inline void flushFolder(const std::filesystem::path& folder) noexcept {
    if (const int handle = ::open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC); handle >= 0) {
        static_cast<void>(flushToDisk(handle));
        static_cast<void>(::close(handle));
    }
}

inline void renameOver(const std::filesystem::path& from, const std::filesystem::path& to, std::error_code& error) {
    std::filesystem::rename(from, to, error);
}

#endif

/// The file that a chain of links leads to, which need not exist yet.
inline std::filesystem::path followLinks(std::filesystem::path path, std::error_code& error) {
    constexpr int mostLinks = 40;
    std::error_code ignored;
    for (int links = 0; !error && std::filesystem::is_symlink(path, ignored); ++links) {
        path = path.parent_path() / std::filesystem::read_symlink(path, error);
        error = links < mostLinks ? error : std::make_error_code(std::errc::too_many_symbolic_link_levels);
    }
    return path;
}

inline std::filesystem::path temporaryOf(std::filesystem::path target, std::size_t number) {
    target += join({".tmp", toText(number)});
    return target;
}

/// Savers take the lowest free number, so asking for those is enough, and is quicker than listing a large folder.
inline void removeAbandonedTemporaries(const std::filesystem::path& target) {
    constexpr std::size_t longestGap = 32;
    for (std::size_t number = 0, gap = 0; gap < longestGap; ++number) {
        gap = removeIfAbandoned(temporaryOf(target, number)) ? 0 : gap + 1;
    }
}

/// Writes a new file beside the target and renames it over that, so that one of the two is always whole.
inline std::error_code writeAndRename(const std::filesystem::path& target, std::string_view text) {
    const std::filesystem::path folder = target.parent_path();
    std::filesystem::path temporary;
    std::FILE* file = nullptr;
    for (std::size_t number = 0; file == nullptr; ++number) {
        temporary = temporaryOf(target, number);
        file = createTemporary(temporary, target);
        if (file == nullptr && errno != EEXIST) {
            return lastSystemError();
        }
    }
    errno = 0;
    bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() && flushToDisk(file);
    if constexpr (!kRenamesOpenFiles) {
        written = std::fclose(file) == 0 && written;
    }
    std::error_code error = written ? std::error_code{} : lastSystemError();
    if (!error) {
        renameOver(temporary, target, error);
    }
    if (std::error_code ignored; error) {
        std::filesystem::remove(temporary, ignored);
    } else {
        flushFolder(folder);
    }
    if constexpr (kRenamesOpenFiles) {
        static_cast<void>(std::fclose(file));
    }
    return error;
}

inline FileResult replaceFile(const std::filesystem::path& path, std::string_view text) {
    namespace fs = std::filesystem;
    constexpr fs::perms anyWriter = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    const auto unwritable = [&](std::string_view cause) {
        return FileResult{join({nameOf(path), ": the file can't be written, and is unchanged: ", cause})};
    };
    std::error_code ignored;
    if (const fs::file_status former = fs::status(path, ignored); fs::exists(former)) {
        if (!fs::is_regular_file(former)) {
            return unwritable("it is a folder or a device; give the name of a file");
        }
        // A rename asks only the folder for permission.
        if ((former.permissions() & anyWriter) == fs::perms::none || !mayWrite(path)) {
            return unwritable("it is read-only; allow writing, or give another name");
        }
    }
    std::error_code error;
    const fs::path target = followLinks(path, error);
    if (!error) {
        removeAbandonedTemporaries(target); // first, since they may be what fills the disk
        error = writeAndRename(target, text);
    }
    const bool mayBeOpen =
        !kRenamesOpenFiles && (error == std::errc::permission_denied || error == std::errc::io_error);
    return error ? unwritable(error.message() + (mayBeOpen ? "; another program may have it open" : "")) : FileResult{};
}

} // namespace gamekit::detail
