#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <system_error>

namespace support {

/// A new, empty folder, which is removed with all that it holds.
struct TemporaryFolder {
    TemporaryFolder() { std::filesystem::create_directory(folder); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("gamekit-" + std::to_string(std::random_device{}()));
};

} // namespace support
