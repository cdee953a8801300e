#pragma once

#include "tokens.hpp"

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Feeds a text to nlohmann/json, and knows how far that has read.
///
/// The parser asks the C locale how to read a decimal point, and gets it wrong if the point has several bytes or
/// another thread uses another locale. So it never sees one: each real is shown as a stand-in of the same length,
/// `2e00` for `2.75`, and `takeReal` gives the true spelling.
class ParserInput {
public:
    /// It is only ever compared with the end.
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;

        char operator*() const noexcept { return input->shown(input->next_, input->read_); }
        Iterator& operator++() noexcept {
            ++input->read_;
            return *this;
        }
        bool operator==(const Iterator& /*end*/) const noexcept {
            input->ranOut_ = input->read_ == input->text_.size();
            return input->ranOut_;
        }

        ParserInput* input;
    };

    explicit ParserInput(std::string_view text) noexcept : text_{text}, next_{findReal(0)} {}

    [[nodiscard]] std::string_view text() const noexcept { return text_; }
    [[nodiscard]] std::size_t bytesRead() const noexcept { return read_; }
    /// Whether the parser has asked for more than there is.
    [[nodiscard]] bool ranOut() const noexcept { return ranOut_; }

    /// The real that the parser has just reported. Empty if that was an integer of more than 64 bits.
    std::string_view takeReal() {
        if (read_ < next_.end) {
            return {};
        }
        last_ = next_;
        next_ = findReal(last_.end);
        return last_.in(text_);
    }

    /// The parser quotes what it has read since the last string or number began, which may be a stand-in.
    [[nodiscard]] std::string withTrueSpelling(std::string complaint) const {
        constexpr std::string_view marker = "last read: '";
        const Token real = read_ >= next_.end ? next_ : last_;
        std::string quoted{marker};
        for (std::size_t offset = real.start; offset < real.end; ++offset) {
            quoted += shown(real, offset);
        }
        if (const std::size_t found = complaint.find(quoted); found != std::string::npos) {
            complaint.replace(found + marker.size(), real.end - real.start, real.in(text_));
        }
        return complaint;
    }

private:
    [[nodiscard]] Token findReal(std::size_t from) const noexcept {
        while (from < text_.size()) {
            const Token token = tokenAt(text_, from);
            if (token.kind == Token::Kind::Real) {
                return token;
            }
            from = token.end;
        }
        return {Token::Kind::Other, std::string_view::npos, std::string_view::npos};
    }

    [[nodiscard]] char shown(const Token& real, std::size_t offset) const noexcept {
        if (offset <= real.start || offset >= real.end) {
            return text_[offset];
        }
        const std::size_t exponent = real.start + (text_[real.start] == '-' ? 2 : 1);
        return offset < exponent ? text_[offset] : offset == exponent ? 'e' : '0';
    }

    std::string_view text_;
    std::size_t read_ = 0;
    bool ranOut_ = false;
    Token next_;
    Token last_;
};

} // namespace gamekit::detail
