#pragma once

#include "../../core/detail/fail.hpp"
#include "text.hpp"

#include <string>
#include <string_view>

namespace gamekit::detail {

/// The likely cause of one of the parser's complaints, or nothing.
inline std::string_view syntaxHint(std::string_view complaint) noexcept {
    struct Hint {
        std::string_view marker;
        std::string_view cause;
    };
    constexpr Hint hints[] = {
        {"last read: '`'", "Remove the Markdown fence around the text"},
        {"; expected end of input", "Text follows the last closing bracket"},
        {"ill-formed UTF-8", "Save the file as UTF-8"},
        {"after backslash", R"(Write a backslash as \\)"},
        {"invalid literal", R"(Put keys, text, "NaN" and "Infinity" in straight double quotes; write numbers as 0.5)"},
        {"unexpected '}'; expected string", "Remove the comma after the last item"},
        {"unexpected ']'; expected '['", "Remove any comma after the last item"},
        {"; expected '}'", "A comma or a bracket may be missing before this"},
        {"; expected ']'", "A comma or a bracket may be missing before this"},
    };
    for (const Hint& hint : hints) {
        if (complaint.find(hint.marker) != std::string_view::npos) {
            return hint.cause;
        }
    }
    return {};
}

/// Rewords one of the parser's errors for the person who has to mend the file. `ranOut` says that it wanted more text.
inline std::string explainSyntaxError(std::string_view complaint, bool ranOut) {
    if (ranOut && complaint.find("; expected end of input") == std::string_view::npos) {
        return "the text ends too early: it was cut short, or a closing bracket or quote is missing";
    }
    // What comes before these is the exception's number and a position that is given separately.
    for (const std::string_view marker : {"] ", " - "}) {
        if (const std::size_t found = complaint.find(marker); found != std::string_view::npos) {
            complaint.remove_prefix(found + marker.size());
        }
    }
    const std::string_view hint = syntaxHint(complaint);
    return join({"this is not valid JSON: ", clipped(complaint, 200), hint.empty() ? "" : ". ", hint});
}

} // namespace gamekit::detail
