#pragma once

#include "../../../state/detail/kept_values.hpp"
#include "../../../state/detail/objects/captured_objects.hpp"
#include "../syntax/parse.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace gamekit::detail {

/// The ranks that kept parts' listeners have. A save numbers the others around them, so that no two share one.
class KeptOrders {
public:
    /// Damaged text is passed over, since KeptWriter refuses it.
    void add(const KeptValue& kept) {
        ParsedFile file;
        if (kept.kind == "component" || kept.text.find("\"listeners\"") == std::string::npos ||
            !parseDocument(kept.text, "", kept.text.size(), file)) {
            return;
        }
        const Json listeners = file.root.find("listeners").value_or(Json{});
        for (const Json listener : listeners) {
            const Json event = listener.find("event").value_or(Json{});
            const Json of = listener.find("of").value_or(Json{});
            const Json order = listener.find("order").value_or(Json{});
            const EntityId source = memberFor(kept, of);
            if (event.isString() && (of.isNull() || source)) {
                taken_[{std::string{event.text()}, source}].insert(isNatural(order) ? order.integer() : 0);
            }
        }
    }

    [[nodiscard]] std::uint32_t orderOf(const CapturedListener& listener) const {
        std::uint32_t order = listener.rank;
        if (const auto found = taken_.find({std::string{listener.event}, listener.source}); found != taken_.end()) {
            for (auto each = found->second.begin(); each != found->second.end() && *each <= order; ++each) {
                ++order;
            }
        }
        return order;
    }

private:
    static bool isNatural(const Json& node) noexcept { return node.kind() == Json::Kind::Natural; }

    static EntityId memberFor(const KeptValue& kept, const Json& node) {
        for (const KeptReference& reference : kept.references) {
            if (reference.saveId.empty() ? isNatural(node) && node.integer() == reference.ref
                                         : node.isString() && node.text() == reference.saveId) {
                return reference.member;
            }
        }
        return {};
    }

    std::map<std::pair<std::string, EntityId>, std::set<std::uint64_t>> taken_; // by event and source
};

} // namespace gamekit::detail
