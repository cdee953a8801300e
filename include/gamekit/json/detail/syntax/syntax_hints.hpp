#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/wording.hpp"
#include "lexer.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// What could have come where a text goes wrong.
enum class Expected : std::uint8_t { Value, Key, Colon, MoreMembers, MoreElements, End };

/// Words a mistake for the person who has to mend the file. It gives no hint rather than a doubtful one.
class SyntaxError {
public:
    SyntaxError(std::string_view text, Token previous, Token culprit, Expected expected) noexcept
        : text_{text}, previous_{previous}, culprit_{culprit}, expected_{expected} {}

    /// Where to send the reader.
    [[nodiscard]] std::size_t offset() const noexcept {
        return culprit_.kind != Kind::End ? culprit_.start : previous_.kind != Kind::End ? text_.size() - 1 : 0;
    }

    [[nodiscard]] std::string explanation() const {
        if (culprit_.kind == Kind::OpenComment) {
            return "the text ends too early, in a comment that opens on this line; close it with */";
        }
        if (culprit_.kind == Kind::End && previous_.kind == Kind::End) {
            return "the file is empty";
        }
        if (isCutShort() && expected_ != Expected::End) {
            return "the text ends too early: it was cut short, or a closing bracket or quote is missing";
        }
        const std::string_view hint = culprit_.kind > Kind::OpenString ? stringHint() : tokenHint();
        return join({"this is not valid JSON: ", complaint(), hint.empty() ? "" : ". ", hint});
    }

private:
    using Kind = Token::Kind;

    static constexpr std::size_t kMostQuoted = 40;
    static constexpr const char* kEscapedQuote =
        R"(The backslash keeps this quote from closing the text; write a backslash as \\)";

    [[nodiscard]] bool isCutShort() const {
        const std::string_view rest = text_.substr(culprit_.start);
        bool cut =
            culprit_.kind == Kind::OpenString || (culprit_.kind == Kind::BrokenNumber && rest == culprit_.in(text_));
        for (const std::string_view whole : {"true", "false", "null", "//"}) {
            cut = cut || whole.starts_with(rest);
        }
        return cut;
    }

    /// True if JSON has the culprit, though not here.
    [[nodiscard]] bool isMisplaced() const {
        const std::string_view spelling = culprit_.in(text_);
        return culprit_.kind == Kind::String || isNumber(culprit_) || startsWithAny({"{", "}", "[", "]", ":", ","}) ||
               spelling == "true" || spelling == "false" || spelling == "null";
    }

    static bool isNumber(const Token& token) noexcept {
        return token.kind == Kind::Integer || token.kind == Kind::Real;
    }

    [[nodiscard]] bool isLineBreakInString() const noexcept {
        return culprit_.kind == Kind::ControlInString && (text_[culprit_.end] == '\n' || text_[culprit_.end] == '\r');
    }

    [[nodiscard]] std::string complaint() const {
        if (isMisplaced()) {
            constexpr const char* kWanted[] = {"a value",    "a key in quotes", "':'",
                                               "',' or '}'", "',' or ']'",      "nothing more"};
            return join({"unexpected '", clipped(culprit_.in(text_), kMostQuoted), "'; expected ",
                         kWanted[static_cast<std::size_t>(expected_)]});
        }
        return join({flaw(), "; last read: '", lastRead(), "'"});
    }

    [[nodiscard]] const char* flaw() const noexcept {
        switch (culprit_.kind) {
        case Kind::Letters:
            return "a word has no quotes";
        case Kind::BrokenNumber:
            return "a number breaks off";
        case Kind::OpenString:
            return "a quote is never closed";
        case Kind::ControlInString:
            return isLineBreakInString()
                       ? "a line ends within quotes"
                       : R"(a tab or other control character in quotes must be escaped, as \t or \u0009)";
        case Kind::BadEscape:
            return "a backslash starts no escape";
        case Kind::BadSurrogate:
            return R"(an escape from \uD800 to \uDFFF lacks its other half)";
        case Kind::BadUtf8:
            return "the text is not UTF-8";
        default:
            return "a character is out of place";
        }
    }

    /// The end of the line up to the mistake, from the token before it on.
    [[nodiscard]] std::string lastRead() const {
        const bool takesNext = culprit_.kind == Kind::BadEscape || culprit_.kind == Kind::BadUtf8;
        const std::size_t last = takesNext ? culprit_.end : culprit_.end - 1;
        const std::size_t end = last + (std::max)(characterLength(text_.substr(last)), std::size_t{1});
        std::size_t start = last;
        while (start > previous_.start && last - start < kMostQuoted &&
               static_cast<unsigned char>(text_[start - 1]) >= ' ') {
            --start;
        }
        start = startOf(text_, start).size();
        return std::string{text_.substr(start, (static_cast<unsigned char>(text_[last]) < ' ' ? last : end) - start)};
    }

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
        if (isLineBreakInString()) {
            return hasEscapedClosingQuote(culprit_.start, culprit_.end)
                       ? kEscapedQuote
                       : R"(A closing quote is missing on this line, unless you meant a line break: write that as \n)";
        }
        if (culprit_.kind == Kind::BadEscape) {
            return R"(Write a backslash as \\)";
        }
        return culprit_.kind == Kind::BadUtf8 ? "Save the file as UTF-8" : "";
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
        if (expected_ == Expected::End) {
            return "Text follows the last closing bracket";
        }
        if (startsWithAny({"="}) && expected_ == Expected::Colon) {
            return "Write : between a key and its value, not =";
        }
        const bool touching = previous_.end == culprit_.start;
        if (touching && isNumber(previous_) && culprit_.kind != Kind::Sign) {
            return numberHint();
        }
        if (touching && previous_.kind == Kind::String && culprit_.kind != Kind::String &&
            culprit_.kind != Kind::Sign) {
            return hasEscapedClosingQuote(previous_.start, previous_.end - 1)
                       ? kEscapedQuote
                       : R"(A closing quote may be missing before this; or write a quote within text as \")";
        }
        return isMisplaced() ? punctuationHint() : spellingHint();
    }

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
        if (culprit_.kind == Kind::Letters ||
            startsWithAny({"'", "-Inf", "\xE2\x80\x9C", "\xE2\x80\x9D", "\xE2\x80\x9E"})) {
            return R"(Put keys, text, "NaN" and "Infinity" in straight double quotes)";
        }
        const bool opensNumber = startsWithAny({".", "+"}) && isDigit(byteAt(text_, culprit_.end));
        return opensNumber && previous_.kind == Kind::Sign ? "JSON has no .5 or +5; write numbers as 0.5 and 5" : "";
    }

    [[nodiscard]] std::string_view punctuationHint() const {
        const bool afterComma = previous_.in(text_) == ",";
        if (isNumber(culprit_) && afterComma && previous_.end == culprit_.start &&
            isDigit(text_[previous_.start - 1])) {
            const bool mayBeThousands = culprit_.kind == Kind::Real || (isDigit(byteAt(text_, culprit_.start + 2)) &&
                                                                        isDigit(text_[culprit_.start + 1]) &&
                                                                        !isDigit(byteAt(text_, culprit_.start + 3)));
            return mayBeThousands ? "A number can't have a comma: write 1250 or 1.25"
                                  : "Write a decimal point, not a comma: 0.5";
        }
        if (previous_.kind == Kind::Integer && byteAt(text_, previous_.end) == ' ' &&
            isDigit(byteAt(text_, previous_.end + 1)) && expected_ == Expected::MoreMembers) {
            return "A number can't have a space in it";
        }
        if (afterComma && startsWithAny({"}", "]"})) {
            return "Remove the comma after the last item";
        }
        return expected_ == Expected::MoreMembers || expected_ == Expected::MoreElements
                   ? "A comma or a bracket may be missing before this"
                   : "";
    }

    std::string_view text_;
    Token previous_; // an End if there is none
    Token culprit_;
    Expected expected_;
};

} // namespace gamekit::detail
