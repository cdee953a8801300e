#pragma once

#include "../../../state/detail/kept_values.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "kept_text.hpp"

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Keeps a save's unknown values, and reads the tables of references that an earlier keeping has left beside values.
class KeptReader {
public:
    /// A ref, or else a save id.
    using Spelling = std::pair<std::uint32_t, std::string>;

    /// Gives what a reference would load as. False, with no refusal, if it would not load.
    using Finder = std::function<bool(const Spelling& reference, EntityId& id)>;

    KeptReader(DocumentReader& document, ValueReader& values, Finder find) noexcept
        : document_{document}, values_{values}, find_{std::move(find)} {}

    /// Runs `read`, which calls `select` for each value that the holder has under `key`.
    template <class Read>
    bool withTables(const Json& holder, std::string_view key, Read read) {
        const auto readTables = [&](const Json& object) {
            return document_.eachMember(
                object, [&](std::string_view label, const Json& list) { return readTable(list, tables_[label]); });
        };
        const bool good = document_.ifPresent(holder, kKeptRefs, readTables) && document_.ifPresent(holder, key, read);
        selected_.clear();
        return good && (tables_.empty() ||
                        document_.refuse({inQuotes(kKeptRefs), " has ", inQuotes(tables_.begin()->first), ", but ",
                                          inQuotes(key), " doesn't; rename or remove the two together"}));
    }

    void select(std::string_view label) {
        selected_.clear();
        if (const auto found = tables_.find(label); found != tables_.end()) {
            selected_ = std::move(found->second);
            tables_.erase(found);
        }
    }

    /// Runs `read` with the table in a part's element.
    template <class Read>
    bool withTableOf(const Json& element, Read read) {
        Table table;
        bool good = document_.ifPresent(element, kKeptRefs, [&](const Json& list) { return readTable(list, table); });
        selected_ = std::move(table);
        good = good && read();
        selected_.clear();
        return good;
    }

    /// False unless the selected table has the reference.
    bool lookUp(const Json& reference, EntityId& id) const {
        const std::optional<Spelling> spelling = selected_.empty() ? std::nullopt : spellingOf(reference);
        const auto found = spelling ? selected_.find(*spelling) : selected_.end();
        return found != selected_.end() && (id = found->second, true);
    }

    /// A part has a position.
    bool keep(std::string_view kind, std::string_view name, const Json& node, KeptValues& out,
              std::optional<std::size_t> position = {}) {
        KeptValue kept{std::string{kind},
                       std::string{name},
                       position ? "{" : "",
                       static_cast<std::uint32_t>(position.value_or(0)),
                       {}};
        KeptText text{kept.text};
        if (!isUtf8(name) ||
            !(position ? text.writeRestOfPart(node, document_.depth() + 1, "") : text.write(node, document_.depth()))) {
            return document_.refuse({"a migration has made this nest too deep, or given it a name that is not UTF-8"});
        }
        kept.text += position ? "}" : "";
        Table found;
        if (kind != "external") {
            gather(node, position.has_value(), found);
        }
        for (const auto& [spelling, member] : found) {
            kept.references.push_back({spelling.first, spelling.second, member});
        }
        out.push_back(std::move(kept));
        return true;
    }

private:
    using Table = std::map<Spelling, EntityId>;

    /// Nothing for what is no reference in any file.
    static std::optional<Spelling> spellingOf(const Json& node) {
        if (node.isNumber()) {
            const double number = node.real();
            return number >= 0 && number <= UINT32_MAX && number == std::floor(number)
                       ? std::optional{Spelling{static_cast<std::uint32_t>(number), {}}}
                       : std::nullopt;
        }
        std::string saveId{node.isString() ? node.text() : std::string_view{}};
        for (Json::Iterator byte = node.begin(); node.isArray() && byte != node.end(); ++byte) {
            if ((*byte).kind() != Json::Kind::Natural || (*byte).integer() > UINT8_MAX) {
                return std::nullopt;
            }
            saveId += static_cast<char>((*byte).integer());
        }
        if (saveId.empty() || (node.isArray() && isUtf8(saveId))) {
            return std::nullopt;
        }
        return Spelling{0, std::move(saveId)};
    }

    bool readTable(const Json& list, Table& table) {
        return document_.eachElement(list, [&](std::size_t, const Json& pair) {
            const std::optional<Spelling> spelling =
                pair.isArray() && pair.size() == 2 ? spellingOf(*pair.begin()) : std::nullopt;
            if (!spelling) {
                return document_.expect(false, pair, "a ref or a save id, and the reference that it stands for");
            }
            const auto [place, added] = table.try_emplace(*spelling);
            return (added || document_.refuse({"an earlier entry is for this reference too; remove one"})) &&
                   values_.read((*pair.begin()).named(), *describe<EntityId>(), &place->second);
        });
    }

    /// Finds all in a value that would load as a reference.
    void gather(const Json& node, bool isPart, Table& found) const {
        EntityId id;
        if (const std::optional<Spelling> spelling = spellingOf(node);
            spelling && (lookUp(node, id) || find_(*spelling, id))) {
            found.emplace(*spelling, id);
        }
        for (Json::Iterator item = node.begin(); item != node.end(); ++item) {
            const bool isName = isPart && isBesideKeptText((*item).text());
            if (node.isObject()) {
                ++item;
            }
            if (!isName) {
                gather(*item, false, found);
            }
        }
    }

    DocumentReader& document_;
    ValueReader& values_;
    Finder find_;
    std::map<std::string_view, Table> tables_; // by label; those that are not yet selected
    Table selected_;
};

} // namespace gamekit::detail
