#pragma once

#include "../../core/detail/compiler.hpp"
#include "tokens.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Feeds a text to nlohmann/json, and knows how far that has read. It keeps two things from the parser:
///
/// - Decimal points. The parser asks the C locale how to read one, and gets it wrong if the point has several bytes or
///   another thread has another locale. So it sees a space in place of a real's point and all that follows, and
///   `takeReal` gives the whole spelling.
/// - Most of the blanks and comments that lie far from any string or number. The parser keeps all that it has read
///   since the last of those, and its errors spell out each line break in eight bytes.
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

    explicit ParserInput(std::string_view text) noexcept : text_{text}, next_{text.data()}, stop_{text.data()} {}

    [[nodiscard]] std::string_view text() const noexcept { return text_; }

    /// Whether the parser has asked for more than there is.
    [[nodiscard]] bool ranOut() const noexcept { return ranOut_; }

    /// The space for a real stands for the byte after it, which the parser reads to see that a number has ended.
    [[nodiscard]] std::size_t bytesRead() const noexcept {
        const std::size_t space = token_.kind == Token::Kind::Real ? token_.end : token_.start;
        return inSpace_ ? (std::min)(space + 1, text_.size()) : static_cast<std::size_t>(next_ - text_.data());
    }

    /// Call when the parser has reported a string or a key. No token before that needs finding.
    void passString() noexcept {
        lastValue_ = bytesRead();
        token_ = {Token::Kind::Other, lastValue_, lastValue_};
    }

    /// The real whose whole part the parser has just reported as a number. Empty if that was all of the number.
    std::string_view takeReal() {
        return real_ = inSpace_ && token_.kind == Token::Kind::Real ? token_.in(text_) : std::string_view{};
    }

    /// The parser quotes what it has read since the last string or number began, which may be a real.
    [[nodiscard]] std::string withWholeReal(std::string complaint) const {
        constexpr std::string_view marker = "last read: '";
        const std::string shown = std::string{real_.substr(0, real_.find('.'))} + ' ';
        const std::size_t found = complaint.find(std::string{marker} + shown);
        if (!real_.empty() && found != std::string::npos) {
            complaint.replace(found + marker.size(), shown.size(), real_);
        }
        return complaint;
    }

private:
    static constexpr std::size_t kFar = 256; // more than a message quotes
    static constexpr char kSpace[] = " ";

    /// Shows the next stretch, which ends at the next point that may be a decimal one.
    GAMEKIT_DETAIL_NOINLINE bool moveOn() noexcept {
        using Kind = Token::Kind;
        std::size_t at = inSpace_ ? token_.end : bytesRead();
        const bool afterReal = std::exchange(inSpace_, false) && token_.kind == Kind::Real;
        next_ = stop_ = text_.data() + at;
        ranOut_ = at == text_.size();
        if (ranOut_) {
            return false;
        }
        if (afterReal) {
            return show(at, at + kFar);
        }
        while (token_.end <= at) {
            token_ = tokenAt(text_, token_.end);
            const bool isValue =
                token_.kind == Kind::String || token_.kind == Kind::Integer || token_.kind == Kind::Real;
            lastValue_ = isValue ? token_.end : lastValue_;
        }
        const bool distant = at >= lastValue_ + kFar;
        const bool filler = token_.kind == Kind::Blank || token_.kind == Kind::Comment;
        if (token_.kind == Kind::Real ? text_[at] == '.' : distant && filler && at == token_.start) {
            inSpace_ = true;
            next_ = kSpace;
            stop_ = kSpace + 1;
            return true;
        }
        if (distant && (filler || token_.kind == Kind::OpenComment)) {
            if (at < token_.start + 2) { // the parser needs the first two bytes and the last two
                stop_ = next_ + 1;
                return true;
            }
            at = (std::max)(at, token_.end - (filler ? 2 : 1));
        }
        return show(at, distant ? token_.end : lastValue_ + kFar);
    }

    bool show(std::size_t at, std::size_t limit) noexcept {
        limit = (std::min)(limit, text_.size());
        next_ = text_.data() + at;
        stop_ = text_.data() + (std::min)(text_.substr(0, limit).find('.', at + 1), limit);
        return true;
    }

    std::string_view text_;
    const char* next_;
    const char* stop_;
    Token token_;               // the last one found
    std::size_t lastValue_ = 0; // where the last string or number ends
    std::string_view real_;
    bool inSpace_ = false;
    bool ranOut_ = false;
};

} // namespace gamekit::detail
