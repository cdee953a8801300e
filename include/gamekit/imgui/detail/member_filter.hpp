#pragma once

#include "../../values/detail/number_parser.hpp"
#include "cell.hpp"
#include "field_reader.hpp"
#include "id_text.hpp"
#include "search_terms.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::imgui::detail {

/// Tells whether a member meets every term of a search.
class MemberFilter {
public:
    MemberFilter() = default;

    explicit MemberFilter(std::string_view text) {
        for (const SearchTerm& term : TermParser::parse(text)) {
            tests_.push_back({term, numberIn(term.operand), indexIn(term.word)});
        }
    }

    [[nodiscard]] bool isEmpty() const noexcept { return tests_.empty(); }

    /// The paths that it reads.
    [[nodiscard]] std::vector<std::string> paths() const {
        std::vector<std::string> found;
        for (const Test& test : tests_) {
            if (test.isPath && (!test.term.negated || !test.term.sign.empty())) {
                found.push_back(test.term.word);
            }
        }
        return found;
    }

    /// A path that members were asked for and none had, which is probably misspelt. Otherwise "".
    [[nodiscard]] std::string unknownPath() const {
        const auto test = std::find_if(tests_.begin(), tests_.end(),
                                       [](const Test& each) { return each.wasAsked && !each.wasFound; });
        return test != tests_.end() ? test->term.word : "";
    }

    /// Call it in each frame before `matches`, since the World may have gained stores.
    void prepare(const FieldReader& reader, const std::string& namedBy) {
        name_ = reader.fieldAt(namedBy);
        for (Test& test : tests_) {
            const std::string& word = test.term.word;
            test.field = reader.fieldAt(word);
            test.stores = reader.storesWhere([&](std::string_view label) { return label == word; });
            test.isKey = !test.term.quoted && test.term.sign.empty() && !test.stores.empty();
            const bool hasSteps = !test.field.stores.empty() || word.find(':') != std::string::npos;
            test.isPath = !test.term.sign.empty() || (!test.term.quoted && !test.isKey && hasSteps);
            if (!test.isKey) {
                test.stores = reader.storesWhere(
                    [&](std::string_view label) { return !test.term.quoted && mentions(label, word); });
            }
        }
    }

    [[nodiscard]] bool matches(FieldReader& reader, EntityId member) {
        return std::all_of(tests_.begin(), tests_.end(),
                           [&](Test& test) { return passes(reader, member, test) != test.term.negated; });
    }

private:
    struct Test {
        SearchTerm term;
        Cell number;                        // the operand, if it is one
        std::optional<std::uint32_t> index; // if the word may be an id
        Field field{};
        std::vector<const ComponentKeyBase*> stores{}; // whose labels fit the word
        bool isKey = false;
        bool isPath = false;
        bool wasAsked = false;
        bool wasFound = false;
    };

    static std::optional<std::uint32_t> indexIn(std::string_view word) noexcept {
        return gamekit::detail::integerFrom<std::uint32_t>(word.substr(0, word.find('v')));
    }

    static Cell numberIn(std::string_view text) {
        using namespace gamekit::detail;
        if (const auto integer = integerFrom<std::int64_t>(text)) {
            return Cell::whole(*integer);
        }
        if (const auto integer = integerFrom<std::uint64_t>(text)) {
            return Cell::whole(*integer);
        }
        return isDecimal(text) ? Cell{Cell::Sort::Number, false, toDouble(text)} : Cell{};
    }

    bool passes(FieldReader& reader, EntityId member, Test& test) const {
        if (test.isKey) {
            return reader.hasAny(member, test.stores) || reader.readPart(member, test.field);
        }
        if (!test.isPath) {
            return hasWord(reader, member, test);
        }
        const reflection::Value value = reader.read(member, test.field);
        if (test.term.sign.empty() && !value && hasWord(reader, member, test)) { // as in the save id "door:north"
            test.wasFound = true;
            return true;
        }
        test.wasAsked = true;
        test.wasFound = test.wasFound || value;
        return value && (test.term.sign.empty() || holds(value, test));
    }

    bool hasWord(FieldReader& reader, EntityId member, const Test& test) const {
        const std::string& word = test.term.word;
        return (test.index == member.index() && idText(member).starts_with(word) &&
                (word.find('v') >= word.size() - 1 || word == idText(member))) ||
               reader.hasAny(member, test.stores) || mentions(reader.world().definitionOf(member), word) ||
               mentions(reader.world().saveIdOf(member), word) || mentions(plainText(reader.read(member, name_)), word);
    }

    static bool holds(const reflection::Value& value, const Test& test) {
        const std::string& sign = test.term.sign;
        if (sign == "~") {
            return mentions(plainText(value), test.term.operand);
        }
        const Cell cell = Cell::of(value);
        const bool isNumber = cell.sort == Cell::Sort::Number;
        int order = 0;
        if (isNumber && test.number.sort == Cell::Sort::Number) {
            order = compareNumbers(cell, test.number);
        } else if (sign.find_first_of("<>") != std::string::npos &&
                   (isNumber || value.kind() == reflection::Kind::Real)) {
            return false; // NaN, and a number against a word, have no order
        } else {
            order = compareTexts(isNumber ? value.text() : cell.text, test.term.operand); // an enum goes by its name
        }
        return sign == "!=" ? order != 0 : sign.find(order < 0 ? '<' : order > 0 ? '>' : '=') != std::string::npos;
    }

    /// A float that is shown as 0.1 equals the 0.1 that was typed.
    static int compareNumbers(const Cell& cell, const Cell& typed) noexcept {
        if (cell.isWhole) {
            return typed.isWhole ? cell.compare(typed) : orderOf(cell.number, typed.number);
        }
        const bool fitsFloat = std::abs(typed.number) <= static_cast<double>((std::numeric_limits<float>::max)());
        return fitsFloat && cell.number == static_cast<double>(static_cast<float>(typed.number))
                   ? 0
                   : orderOf(cell.number, typed.number);
    }

    std::vector<Test> tests_;
    Field name_;
};

} // namespace gamekit::imgui::detail
