#include "game.hpp"
#include "support/catch.hpp"

#include <gamekit/json/detail/syntax/parse.hpp>

#include <random>

namespace syntax_test {

using namespace json_game;

std::string refusalOf(std::string_view text) {
    Game game;
    return game.format.tryLoad(game.world, text, "a.json").message();
}

/// What follows the parser's own complaint.
std::string hintFor(std::string_view text) {
    const std::string message = refusalOf(text);
    const std::size_t hint = message.find(". ");
    return hint != std::string::npos ? message.substr(hint + 2) : "";
}

TEST_CASE("a slip of the hand gets the hint that mends it") {
    const std::pair<const char*, const char*> cases[] = {
        {"{\"name\": \"scout,\n\"hp\": 1}", "A closing quote is missing on this line"},
        {"{\"name\": \"scout,\r\n\"hp\": 1}", "A closing quote is missing on this line"},
        {R"({"name": "scout, "hp": 1})", "A closing quote may be missing before this"},
        {R"({"name: "scout"})", "A closing quote may be missing before this"},
        {R"({"name": "the "big" one"})", "A closing quote may be missing before this"},
        {R"({"speed": 0,5})", "Write a decimal point, not a comma"},
        {R"({"speed": -12,75, "hp": 1})", "Write a decimal point, not a comma"},
        {R"({"flies": True})", "Write true, false and null in lower case"},
        {R"([FALSE])", "Write true, false and null in lower case"},
        {R"({"aim": Null})", "Write true, false and null in lower case"},
        {R"({"aim": None})", "Write null for no value"},
        {"# units\n{}", "Start a comment with //"},
        {"{\"hp\": 1 # weak\n}", "Start a comment with //"},
        {"{\"hull\": # to do\n{}}", "Start a comment with //"},
        {"{} # done", "Start a comment with //"},
        {R"({"tint": #FF8800})", "Put text in straight double quotes"},
        {R"({"hp" = 1})", "Write : between a key and its value"},
        {R"({"hp"=1})", "Write : between a key and its value"},
        {R"({"gold": 1,000})", "A number can't have a comma"},
        {R"({"gold": 1,250.5})", "A number can't have a comma"},
        {R"({"gold": 1 000})", "A number can't have a space in it"},
        {R"({"solid": Yes})", "Write true or false"},
        {"{\"folder\": \"art\\\",\n\"hp\": 1}", "The backslash keeps this quote from closing the text"},
        {"{\"name\": \"the \\\"big\\\" one,\n\"hp\": 1}", "A closing quote is missing on this line"},
        {R"({"folder": "art\", "hp": 1})", "The backslash keeps this quote from closing the text"},
        {"{\"folder\": \"art\\\" // sprites\n}", "The backslash keeps this quote from closing the text"},
        {"{\"name\": \"a 5\\\" nail,\n\"hp\": 1}", "A closing quote is missing on this line"},
        {R"({"name": "a 5\" nail, "hp": 1})", "A closing quote may be missing before this"},
        {"{\"hp\": 1\n2: 3}", "A comma or a bracket may be missing"},
        {R"({"tint": 0xFF8800})", "Write numbers in decimal"},
        {R"({"agent": 007})", "Remove the zeros at the start"},
        {R"([-01.5])", "Remove the zeros at the start"},
        {R"({"speed": 1.5f})", "Write the number alone"},
        {"{\"hp\":\xC2\xA0 1}", "This is a no-break or other special space"},
        {"{\"hp\": 1\xC2\xA0}", "This is a no-break or other special space"},
        {"{\xE2\x80\x9Chp\xE2\x80\x9D: 1}", "Put keys, text"},
        {R"({name: 1})", "Put keys, text"},
        {R"({"kind": tank})", "Put keys, text"},
        {R"({"kind": t, "a": 1})", "Put keys, text"},
        {R"({"sprite": "art\units"})", R"(Write a backslash as \\)"},
        {"{\"a\": 1, // last\n}", "Remove the comma after the last item"},
        {R"({"a": 1 "b": 2})", "A comma or a bracket may be missing"},
    };
    for (const auto& [text, hint] : cases) {
        INFO(text << " gives " << refusalOf(text));
        CHECK(hintFor(text).starts_with(hint));
    }
}

TEST_CASE("a slip whose cause is unclear gets no hint") {
    for (const char* text : {R"({"a": 1; "b": 2})", R"({"a": 1, 5})", R"({"a": =})", R"({"a": 50%})", R"({"a": })",
                             R"({"a": 1.2.3})", R"({"a": "\ud800"})", "{\"a\": \"\t\"}"}) {
        INFO(text << " gives " << refusalOf(text));
        CHECK_THAT(refusalOf(text), ContainsSubstring("this is not valid JSON"));
        CHECK(hintFor(text).empty());
    }
}

TEST_CASE("a comment that is never closed is reported where it opens") {
    CHECK(refusalOf("{\"a\": \"/*\",\n/* one */\n/* two\n\"b\": 1\n}\n") ==
          "a.json, line 3: the text ends too early, in a comment that opens on this line; close it with */");
}

TEST_CASE("long blanks and comments change neither a message nor its line") {
    const std::string lines(1000, '\n');
    CHECK_THAT(refusalOf("[1," + lines + "/*" + lines + "*/ // 1.5\n True]"), ContainsSubstring("a.json, line 2002: "));
    CHECK_THAT(refusalOf("[1," + lines + "/*" + lines),
               ContainsSubstring("a.json, line 1001: the text ends too early"));
    CHECK(hintFor("[1," + lines + "2 3]") == "A comma or a bracket may be missing before this");
}

TEST_CASE("a message quotes a number as the file spells it") {
    CHECK_THAT(refusalOf("[0.5, -12.75e1 ?]"), ContainsSubstring("last read: '-12.75e1 ?'"));
    CHECK_THAT(refusalOf("[2.5, 1.8e308]"), ContainsSubstring("number overflow parsing '1.8e308'"));
}

TEST_CASE("a message says what is wrong, and quotes only the line that it is on") {
    const std::pair<const char*, const char*> cases[] = {
        {"{\"a\": 1,\n}", "line 2: this is not valid JSON: unexpected '}'; expected a key in quotes."},
        {"{\"a\"\n1}", "line 2: this is not valid JSON: unexpected '1'; expected ':'"},
        {"[1,\n 2.]", "line 2: this is not valid JSON: a number breaks off; last read: ' 2.'"},
        {"[\"a\\q\"]", "a backslash starts no escape; last read: '[\"a\\q'"},
        {"[\"M\xF6we\"]", "the text is not UTF-8; last read: '[\"M?'. Save the file as UTF-8"},
        {"[\xE2\x80\x9C]", "a character is out of place; last read: '[\xE2\x80\x9C'"},
        {"[-Infinity]", "Put keys, text, \"NaN\" and \"Infinity\" in straight double quotes"},
        {"\xEF\xBB\xBF // to do\n", "line 1: the file is empty"},
    };
    for (const auto& [text, message] : cases) {
        CHECK_THAT(refusalOf(text), ContainsSubstring(message));
    }
}

TEST_CASE("a text that is cut anywhere is said to end too early") {
    const std::string text =
        "{\"a\\n\\uD83D\\uDE80\xE8\x88\xB9\": [true, false, null, -1.5e+3], /* b */ \"c\": {} // d\n}";
    for (std::size_t size = 1; size < text.size(); ++size) {
        CAPTURE(size);
        CHECK_THAT(refusalOf(text.substr(0, size)), ContainsSubstring("the text ends too early"));
    }
}

/// Joins pieces at random between `opening` and `closing`, and returns how many of those texts are good.
int compareWithNlohmann(const char* opening, const std::vector<std::string>& pieces, const char* closing) {
    std::mt19937 random{3};
    int accepted = 0;
    for (int round = 0; round < 10'000; ++round) {
        std::string text = opening;
        for (auto count = random() % 7; count != 0; --count) {
            text += pieces[random() % pieces.size()];
        }
        text += closing;
        const auto expected = nlohmann::json::parse(text, nullptr, false, true);
        detail::ParsedFile file;
        detail::EditableJson<nlohmann::json> tree;
        nlohmann::json parsed;
        const FileResult result = detail::parseDocument(text, "", text.size(), file);
        if (result) {
            tree.takeFrom(file);
            const std::function<void(nlohmann::json&)> take = [&](nlohmann::json& root) { parsed.swap(root); };
            tree.edit(&take);
            ++accepted;
        }
        if (result.message().find("appears twice") == std::string::npos &&
            (expected.is_discarded() ? !parsed.is_null() : parsed != expected)) {
            FAIL(text);
        }
    }
    return accepted;
}

TEST_CASE("the parser's verdict on a text is nlohmann/json's, and so are the values") {
    // clang-format off
    CHECK(compareWithNlohmann("[", {"[", "]", "[", "]", ",", ",", "-", "0", "1", "25", ".", ".5", "e", "E-3", "+", " ", "\"",
        "\\", "/*", "*/", "//", "\n", "true", "1.5", "1e400", "\"2.5\"", "18446744073709551616", "9223372036854775808",
        "/*.*/", "\"a.b\""}, "]") > 1500);
    CHECK(compareWithNlohmann("{", {"\"a\":", "\"b\":", "\"c\":1", "\"d\":{", "\"e\":[", "{", "}", "]", ",", ":", "null",
        "{}", "[]"}, "}") > 1500);
    CHECK(compareWithNlohmann("[\"", {"a", "\\n", "\\/", "\\b", "\\\"", "\\", "\\u", "00e9", "\\u0000", "\\u07FF",
        "\\u8239", "\\uD83D", "\\ude80", "\\uDBFF\\uDFFF", "-", "\xC3\xB6", "\xC3", "\xED\xA0\x80", "\x7F", "\t"}, "\"]") > 1500);
    // clang-format on
}

TEST_CASE("a key that is repeated is found in an object of any size") {
    std::vector<int> keys(200);
    for (std::size_t position = 0; position < keys.size(); ++position) {
        keys[position] = static_cast<int>(position * 77 % keys.size());
    }
    std::string text = "{";
    for (std::size_t count = 0; count < keys.size(); ++count) {
        text += "\"" + std::to_string(keys[count]) + "\": {\"a\": 0}, ";
        const auto endedWith = [&](int key) {
            detail::ParsedFile file;
            return detail::parseDocument(text + "\"" + std::to_string(key) + "\": 0}", "", MAX_FILE_BYTES, file);
        };
        if (endedWith(keys[count * 13 % 29 * count / 29]) || !endedWith(-1)) {
            FAIL("after " << count << " keys");
        }
    }
    SUCCEED();
}

} // namespace syntax_test
