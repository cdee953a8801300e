#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace examples {

/// The command line makes no sense.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Walks a program's options: `while (line.next()) { if (line.is("--ticks")) { ticks = line.number(1, 99); } ... }`.
class CommandLine {
public:
    CommandLine(int argc, char** argv) : words_(argv, argv + argc) {}

    bool next() { return ++position_ < words_.size(); }

    [[nodiscard]] bool is(std::string_view option) const { return words_[position_] == option; }

    /// Takes the word after the current option.
    std::string text() {
        const std::string_view option = words_[position_];
        if (!next() || words_[position_].empty() || words_[position_].starts_with("--")) {
            throw UsageError{fmt::format("{} needs a value", option)};
        }
        return std::string{words_[position_]};
    }

    /// Takes the word after the current option as a number.
    std::uint32_t number(std::uint32_t lowest, std::uint32_t highest) {
        const std::string_view option = words_[position_];
        const std::string word = text();
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (error != std::errc{} || end != word.data() + word.size() || value < lowest || value > highest) {
            throw UsageError{
                fmt::format("{} needs a whole number from {} to {}, not {:?}", option, lowest, highest, word)};
        }
        return value;
    }

    [[noreturn]] void refuse() const { throw UsageError{fmt::format("there is no option {:?}", words_[position_])}; }

private:
    std::vector<std::string_view> words_;
    std::size_t position_ = 0;
};

/// Runs a program and returns its exit status: 2 for a bad command line, 1 for any other error.
template <class Program>
int reportErrors(std::string_view name, Program program) {
    try {
        program();
        return 0;
    } catch (const UsageError& error) {
        fmt::print(stderr, "{}: {}; see --help\n", name, error.what());
        return 2;
    } catch (const std::exception& error) {
        std::fflush(stdout);
        fmt::print(stderr, "{}: {}\n", name, error.what());
        return 1;
    }
}

} // namespace examples
