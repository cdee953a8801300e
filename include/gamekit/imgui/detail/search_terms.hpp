#pragma once

#include "../../reflection/detail/path.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::imgui::detail {

/// One part of a search: `wolf`, `!hull`, `"old mill"` or `needs.hunger > 50`.
struct SearchTerm {
    bool negated = false;
    bool quoted = false;
    std::string word;
    std::string sign; // empty for a word by itself
    std::string operand;
};

/// Splits what was typed into terms. Any text is a search, since it is read after each keystroke.
class TermParser {
public:
    static std::vector<SearchTerm> parse(std::string_view text) {
        std::vector<SearchTerm> terms;
        for (TermParser parser{text}; parser.skipSpaces();) {
            SearchTerm term;
            term.negated = parser.take("!");
            term.quoted = parser.rest_.starts_with('"');
            term.word = parser.takeText(term.quoted ? 0 : parser.pathLength());
            term.sign = parser.takeSign();
            if (!term.sign.empty() && parser.skipSpaces()) {
                term.operand = parser.takeText(parser.rest_.find(' '));
            } else {
                term.sign.clear(); // half typed
            }
            if (!term.word.empty()) {
                terms.push_back(term);
            }
        }
        return terms;
    }

private:
    explicit TermParser(std::string_view text) noexcept : rest_{text} {}

    /// False at the end.
    bool skipSpaces() noexcept {
        skip(rest_.find_first_not_of(' '));
        return !rest_.empty();
    }

    void skip(std::size_t length) noexcept { rest_.remove_prefix((std::min)(length, rest_.size())); }

    bool take(std::string_view start) noexcept {
        const bool found = rest_.starts_with(start);
        skip(found ? start.size() : 0);
        return found;
    }

    const char* takeSign() noexcept {
        skipSpaces();
        for (const char* sign : {"==", "!=", "<=", ">=", "=", "<", ">", "~"}) {
            if (take(sign)) {
                return sign;
            }
        }
        return "";
    }

    /// What is in quotes, or else `length` letters.
    std::string takeText(std::size_t length) {
        const bool quoted = take("\"");
        std::string text{rest_.substr(0, quoted ? rest_.find('"') : length)};
        skip(text.size() + (quoted ? 1 : 0));
        return text;
    }

    /// The steps `[any key]` and `<0>` belong to a path, though they have signs in them.
    [[nodiscard]] std::size_t pathLength() const noexcept {
        std::size_t length = 0;
        while (length < rest_.size()) {
            const std::string_view from = rest_.substr(length);
            const auto number = gamekit::detail::subscriptOf(from, '<', '>');
            if (const auto key = gamekit::detail::subscriptOf(from, '[', ']')) {
                length += key->size() + 2;
            } else if (number && gamekit::detail::integerFrom<std::size_t>(*number)) {
                length += number->size() + 2;
            } else if (std::string_view{" =!<>~"}.find(from.front()) == std::string_view::npos) {
                ++length;
            } else {
                break;
            }
        }
        return length;
    }

    std::string_view rest_;
};

} // namespace gamekit::imgui::detail
