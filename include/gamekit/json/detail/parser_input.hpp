#pragma once

#include "../../core/detail/compiler.hpp"
#include "tokens.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Feeds a text to nlohmann/json, and knows how far that has read. It shows a space in place of two things:
///
/// - All of a real but its first digit. The parser asks the C locale how to read a decimal point, and gets it wrong if
///   the point has several bytes or another thread has another locale. `takeReal` gives the whole spelling.
/// - Blanks and comments far from any string or number. The parser keeps all that it has read since the last of those,
///   and its errors spell out each line break in eight bytes.
class ParserInput {
public:
    /// It is only ever compared with the end.
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;

        char operator*() const noexcept { return *input->next_; }
        Iterator& operator++() noexcept {
            ++input->next_;
            return *this;
        }
        bool operator==(const Iterator& /*end*/) const noexcept {
            return input->next_ == input->stop_ && !input->moveOn();
        }

        ParserInput* input;
    };

    explicit ParserInput(std::string_view text) noexcept : text_{text} { showFrom(0); }

    [[nodiscard]] std::string_view text() const noexcept { return text_; }

    /// Whether the parser has asked for more than there is.
    [[nodiscard]] bool ranOut() const noexcept { return ranOut_; }

    /// The space for a real stands for the byte after it, which the parser reads to see that a number has ended.
    [[nodiscard]] std::size_t bytesRead() const noexcept {
        const std::size_t space = hidden_.kind == Token::Kind::Real ? hidden_.end : hidden_.start;
        return inSpace_ ? (std::min)(space + 1, text_.size()) : static_cast<std::size_t>(next_ - text_.data());
    }

    /// The real whose first digit the parser has just reported as a number. Empty if that was all of the number.
    std::string_view takeReal() noexcept {
        const bool isReal = inSpace_ && hidden_.kind == Token::Kind::Real;
        return real_ = isReal ? std::string_view{text_.data() + hidden_.start, hidden_.end - hidden_.start} : "";
    }

    /// The parser quotes what it has read since the last string or number began, which may be a real.
    [[nodiscard]] std::string withWholeReal(std::string complaint) const {
        constexpr std::string_view marker = "last read: '";
        const std::string shown = std::string{real_.substr(0, real_.starts_with('-') ? 2 : 1)} + ' ';
        const std::size_t found = complaint.find(std::string{marker} + shown);
        if (!real_.empty() && found != std::string::npos) {
            complaint.replace(found + marker.size(), shown.size(), real_);
        }
        return complaint;
    }

private:
    static constexpr std::size_t kFar = 256; // more than a message quotes
    static constexpr char kSpace[] = " ";

    GAMEKIT_DETAIL_NOINLINE bool moveOn() noexcept {
        if (inSpace_) {
            showFrom(hidden_.end);
        }
        if (next_ == stop_ && hidden_.start != text_.size()) {
            inSpace_ = true;
            next_ = kSpace;
            stop_ = kSpace + 1;
        }
        ranOut_ = next_ == stop_;
        return !ranOut_;
    }

    /// Shows the text up to the next thing to hide.
    void showFrom(std::size_t start) noexcept {
        hidden_ = findHidden(start);
        std::size_t stop = hidden_.start;
        if (hidden_.kind == Token::Kind::Real) {
            stop += text_[stop] == '-' ? 2U : 1U;
        }
        inSpace_ = false;
        next_ = text_.data() + start;
        stop_ = text_.data() + stop;
    }

    Token findHidden(std::size_t at) noexcept {
        using Kind = Token::Kind;
        while (at < text_.size()) {
            if (const char byte = text_[at]; byte != '"' && (byte < '-' || byte > '9') && at - lastValue_ < kFar) {
                ++at; // no string, number or comment starts here
                continue;
            }
            const Token token = tokenAt(text_, at);
            if (token.kind == Kind::String || token.kind == Kind::Integer || token.kind == Kind::Real) {
                lastValue_ = at;
            }
            const bool blank = token.kind == Kind::Blank || token.kind == Kind::Comment;
            if (token.kind == Kind::Real || (blank && token.end - lastValue_ > kFar)) {
                return token;
            }
            if (token.kind == Kind::OpenComment && token.end - at > 2) {
                return {token.kind, at + 2, token.end};
            }
            at = token.end;
        }
        return {Kind::Other, at, at};
    }

    std::string_view text_;
    const char* next_ = nullptr;
    const char* stop_ = nullptr;
    Token hidden_; // the next thing to hide, or the one that the space stands for
    std::size_t lastValue_ = 0;
    std::string_view real_;
    bool inSpace_ = false;
    bool ranOut_ = false;
};

} // namespace gamekit::detail
