#pragma once

#include "../../json/detail/definition_files/declarations.hpp"
#include "defining.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace gamekit::detail {

/// Reads a file's declarations, and checks them against a Schema.
class DeclarationsReader {
public:
    struct Declaration {
        std::string_view name;
        std::vector<mods::FieldSpec> specs;
    };

    DeclarationsReader(DocumentReader& document, const SchemaData& schema)
        : document_{&document}, schema_{&schema},
          zeros_{zerosOf(std::make_index_sequence<std::variant_size_v<mods::Data>>{})} {}

    bool read(const Json& root, std::vector<Declaration>& all) const {
        const auto readOne = [&](std::string_view name, const Json& list) {
            return readDeclaration(list, all.emplace_back(Declaration{name, {}}));
        };
        return document_->expect(root.isObject(), root, "an object") &&
               document_->ifPresent(root, "gamekit",
                                    [&](const Json& node) { return document_->readFormatVersion(node); }) &&
               document_->ifPresent(root, "declare",
                                    [&](const Json& node) { return document_->eachMember(node, readOne); });
    }

private:
    template <std::size_t... Indices>
    static std::vector<mods::Data> zerosOf(std::index_sequence<Indices...> /*indices*/) {
        return {mods::Data{std::in_place_index<Indices>}...};
    }

    bool readDeclaration(const Json& list, Declaration& out) const {
        const auto read = [&](std::string_view name, std::string_view typeName, const Json& node) {
            std::vector<std::string> known;
            for (const mods::Data& zero : zeros_) {
                if (known.emplace_back(declaredNameOf(*HeldData{zero}.description)) == typeName) {
                    const HeldData held{out.specs.emplace_back(std::string{name}, zero).initial};
                    return readDeclaredDefault(*document_, node, *held.description, const_cast<void*>(held.value));
                }
            }
            return document_->refuseUnknown("type", typeName,
                                            std::vector<std::string_view>(known.begin(), known.end()));
        };
        if (!eachDeclaredField(*document_, list, read)) {
            return false;
        }
        const std::string why = whyUndefinable(*schema_, out.name, out.specs);
        return why.empty() || document_->refuse({why});
    }

    DocumentReader* document_;
    const SchemaData* schema_;
    std::vector<mods::Data> zeros_; // one of each type
};

} // namespace gamekit::detail
