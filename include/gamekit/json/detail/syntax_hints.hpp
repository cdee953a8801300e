#pragma once

#include "../../core/detail/fail.hpp"
#include "text.hpp"
#include "tokens.hpp"

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Rewords one of the parser's errors for the person who has to mend the file. It goes by the text at the place as
/// well as by the complaint, and gives no hint rather than a doubtful one.
class SyntaxError {
public:
    /// The parser had read `bytesRead` bytes, and `ranOut` says that it wanted more.
    SyntaxError(std::string_view complaint, std::string_view text, std::size_t bytesRead, bool ranOut)
        : complaint_{complaint}, text_{text}, offset_{bytesRead - 1}, ranOut_{ranOut} {
        // What comes before these is the exception's number and a position that is given separately.
        for (const std::string_view marker : {"] ", " - "}) {
            if (const std::size_t found = complaint_.find(marker); found != std::string_view::npos) {
                complaint_.remove_prefix(found + marker.size());
            }
        }
        findCulprit();
    }

    /// Where to send the reader.
    [[nodiscard]] std::size_t offset() const noexcept { return isOpenComment() ? culprit_.start : offset_; }

    [[nodiscard]] std::string explanation() const {
        if (isOpenComment()) {
            return "the text ends too early, in a comment that opens on this line; close it with */";
        }
        if (ranOut_ && !says("; expected end of input")) {
            return "the text ends too early: it was cut short, or a closing bracket or quote is missing";
        }
        const std::string_view hint = says("invalid string") ? stringHint() : tokenHint();
        return join({"this is not valid JSON: ", clipped(complaint_, 200), hint.empty() ? "" : ". ", hint});
    }

private:
    using Kind = Token::Kind;

    static constexpr const char* kEscapedQuote =
        R"(The backslash keeps this quote from closing the text; write a backslash as \\)";

    [[nodiscard]] bool says(std::string_view words) const noexcept {
        // Not within the user's own text, which the complaint quotes.
        const std::size_t quoted = complaint_.find("; last read: '");
        return words.starts_with("; expected")
                   ? complaint_.substr(complaint_.rfind(';') + 1).starts_with(words.substr(1))
                   : complaint_.substr(0, quoted).find(words) != std::string_view::npos;
    }

    [[nodiscard]] bool isOpenComment() const noexcept { return culprit_.kind == Kind::OpenComment; }

    [[nodiscard]] bool startsWithAny(std::initializer_list<std::string_view> openings) const {
        bool found = false;
        for (const std::string_view opening : openings) {
            found = found || text_.substr(culprit_.start).starts_with(opening);
        }
        return found;
    }

    [[nodiscard]] bool isAnyWord(std::initializer_list<std::string_view> words) const {
        bool found = false;
        for (const std::string_view word : words) {
            found = found || sameButForCase(word, culprit_.in(text_));
        }
        return found;
    }

    void findCulprit() {
        // The parser reads one byte past a number, and past a word that stops short of true, false or null.
        const std::size_t last = offset_ - (says("unexpected number") && !ranOut_ ? 1 : 0);
        while (culprit_.end <= last) {
            const std::string_view word = culprit_.kind == Kind::Letters ? culprit_.in(text_) : "null";
            if (word != "true" && word != "false" && word != "null") {
                return;
            }
            if (culprit_.kind != Kind::Comment && culprit_.kind != Kind::Blank) {
                previous_ = culprit_;
            }
            culprit_ = tokenAt(text_, culprit_.end);
        }
    }

    /// Whether a string that runs on until `end` was meant to stop at its first escaped quote, as in "art\".
    [[nodiscard]] bool hasEscapedClosingQuote(std::size_t start, std::size_t end) const {
        const std::size_t quote = text_.find('"', start + 1);
        if (quote >= end) {
            return false;
        }
        const std::size_t next = text_.find_first_not_of(" \t,}]", quote + 1);
        return next >= end || text_.substr(next).starts_with("//");
    }

    [[nodiscard]] std::string_view stringHint() const {
        if (says("U+000A") || says("U+000D")) {
            return hasEscapedClosingQuote(culprit_.start, offset_)
                       ? kEscapedQuote
                       : R"(A closing quote is missing on this line, unless you meant a line break: write that as \n)";
        }
        if (says("after backslash") || says("must be followed by 4 hex digits")) {
            return R"(Write a backslash as \\)";
        }
        return says("ill-formed UTF-8") ? "Save the file as UTF-8" : "";
    }

    [[nodiscard]] std::string_view tokenHint() const {
        if (startsWithAny({"`"})) {
            return "Remove the Markdown fence around the text";
        }
        if (startsWithAny({"\xC2\xA0", "\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x8B", "\xE3\x80\x80"})) {
            return "This is a no-break or other special space; replace it with an ordinary one";
        }
        if (startsWithAny({"#"})) {
            const bool maybeColour = previous_.in(text_) == ":" && byteAt(text_, culprit_.end) != ' ';
            return maybeColour ? "Put text in straight double quotes" : "Start a comment with //, not #";
        }
        if (says("; expected end of input")) {
            return "Text follows the last closing bracket";
        }
        if (startsWithAny({"="}) && says("; expected ':'")) {
            return "Write : between a key and its value, not =";
        }
        const bool touching = previous_.end == culprit_.start;
        if (touching && (previous_.kind == Kind::Integer || previous_.kind == Kind::Real) && isValue()) {
            return numberHint();
        }
        if (touching && previous_.kind == Kind::String && culprit_.kind != Kind::String && isValue()) {
            return hasEscapedClosingQuote(previous_.start, previous_.end - 1)
                       ? kEscapedQuote
                       : R"(A closing quote may be missing before this; or write a quote within text as \")";
        }
        return says("invalid ") ? spellingHint() : punctuationHint();
    }

    [[nodiscard]] bool isValue() const noexcept { return culprit_.kind != Kind::Other && culprit_.kind != Kind::Blank; }

    /// For what follows a number with no space between.
    [[nodiscard]] std::string_view numberHint() const {
        if (previous_.in(text_) == "0" || previous_.in(text_) == "-0") {
            if (startsWithAny({"x", "X"})) {
                return "Write numbers in decimal: 255, not 0xFF";
            }
            if (isDigit(text_[culprit_.start])) {
                return "Remove the zeros at the start of the number, or put text in quotes";
            }
        }
        return culprit_.kind == Kind::Letters ? "Write the number alone, with no letters after it" : "";
    }

    [[nodiscard]] std::string_view spellingHint() const {
        if (isAnyWord({"true", "false", "null"})) {
            return "Write true, false and null in lower case";
        }
        if (isAnyWord({"yes", "no"})) {
            return "Write true or false, or put text in quotes";
        }
        if (isAnyWord({"none", "nil", "undefined"})) {
            return "Write null for no value";
        }
        if (culprit_.kind == Kind::Letters || startsWithAny({"'", "\xE2\x80\x9C", "\xE2\x80\x9D", "\xE2\x80\x9E"})) {
            return R"(Put keys, text, "NaN" and "Infinity" in straight double quotes)";
        }
        const bool opensNumber = startsWithAny({".", "+"}) && isDigit(byteAt(text_, culprit_.end));
        return opensNumber && previous_.kind == Kind::Other ? "JSON has no .5 or +5; write numbers as 0.5 and 5" : "";
    }

    [[nodiscard]] std::string_view punctuationHint() const {
        const bool afterComma = previous_.in(text_) == ",";
        if (says("unexpected number") && afterComma && previous_.end == culprit_.start &&
            isDigit(text_[previous_.start - 1])) {
            const bool mayBeThousands = culprit_.kind == Kind::Real || (isDigit(byteAt(text_, culprit_.start + 2)) &&
                                                                        isDigit(text_[culprit_.start + 1]) &&
                                                                        !isDigit(byteAt(text_, culprit_.start + 3)));
            return mayBeThousands ? "A number can't have a comma: write 1250 or 1.25"
                                  : "Write a decimal point, not a comma: 0.5";
        }
        if (previous_.kind == Kind::Integer && byteAt(text_, previous_.end) == ' ' &&
            isDigit(byteAt(text_, previous_.end + 1)) && says("; expected '}'")) {
            return "A number can't have a space in it";
        }
        if (afterComma && startsWithAny({"}", "]"})) {
            return "Remove the comma after the last item";
        }
        return says("; expected '}'") || says("; expected ']'") ? "A comma or a bracket may be missing before this"
                                                                : "";
    }

    std::string_view complaint_;
    std::string_view text_;
    std::size_t offset_;
    bool ranOut_;
    Token culprit_;
    Token previous_; // the last one before it that is not a space or a comment
};

} // namespace gamekit::detail
