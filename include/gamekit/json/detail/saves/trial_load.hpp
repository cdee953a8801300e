#pragma once

#include "../../../core/entity_id.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../state/detail/snapshot/value_array.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "../syntax/parse.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace gamekit::detail {

/// Whether a load may find two keys of a set or a map equal. It can't if it gets them whole and compares them alike.
inline bool mayRefuseOwnText(const TypeDescription& whole) {
    using enum ValueKind;
    for (const TypeDescription* type : typesWithin(whole)) {
        if (type->uniqueKeys && (type->kind == Set || type->kind == Map)) {
            const ValueKind key = (type->kind == Map ? type->key : type->element)->kind;
            if (!type->statelessComparison || (key != Signed && key != Unsigned && key != String)) {
                return true;
            }
        }
    }
    return false;
}

/// Reads the text of one value as a load would, and throws the result away.
inline FileResult tryReadingBack(const SchemaEntry& entry, std::string_view text) {
    constexpr std::string_view source = "it would not load";
    ParsedFile file;
    if (FileResult parsed = parseDocument(text, source, text.size(), file); !parsed) {
        return parsed;
    }
    // As in a load, the ids rise with the refs and are not alive.
    std::map<std::string_view, std::uint64_t> external;
    const auto resolve = [&](const Json& reference, EntityId& id) {
        const std::uint64_t index = reference.isNumber()
                                        ? reference.integer()
                                        : external.emplace(reference.text(), kNoIndex - external.size()).first->second;
        id = IdBits::make(static_cast<std::uint32_t>(index), (kRetiredGeneration << kTagBits) | 1U);
        return true;
    };
    DocumentReader document{source};
    const DocumentReader::Step step{document, entry.key->label()};
    ValueArray value;
    value.reset(*entry.type, 1);
    ValueReader{document, resolve}.read(file.root, *entry.description, value.emplace(entry.description->construct));
    const std::string problem = document.result().message();
    const bool lostKey = problem.find("an earlier entry has this key") != std::string::npos;
    return FileResult{lostKey ? problem + ", or list in `fields` each member that the keys' comparison reads"
                              : problem};
}

} // namespace gamekit::detail
