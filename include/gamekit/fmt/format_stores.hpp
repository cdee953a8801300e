#pragma once

#include "../ecs/world.hpp"
#include "formatters.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace gamekit {

/// A table of the stores in registration order: how many values each holds, and the bytes that it has allocated.
/// Memory that values own themselves is not counted, nor is a custom store's. An edge key counts the members that an
/// edge leads from.
[[nodiscard]] inline std::string formatStores(const World& world) {
    const auto row = [](const auto& count, const auto& bytes, const char* layout, const auto& name) {
        return fmt::format("{:>9}  {:>11}  {:<6}  {}\n", count, bytes, layout, name);
    };
    const detail::Storage& storage = detail::WorldAccess::core(world).storage;
    storage.guard.requireNoDeclarations({"formatStores"});
    const detail::StoreTable& stores = storage.stores;
    std::string text = row("count", "bytes", "layout", "store");
    std::size_t totalCount = 0;
    std::size_t totalBytes = 0;
    for (std::uint32_t ordinal = 0; ordinal < stores.size(); ++ordinal) {
        const detail::StoreRecord& store = stores[ordinal];
        totalCount += store.size();
        if (store.isCustom()) {
            text += row(store.size(), "?", "custom", store.key());
        } else {
            const std::size_t bytes = detail::memoryUsedBy(store);
            totalBytes += bytes;
            text += row(store.size(), bytes,
                        store.edges() != nullptr    ? "edges"
                        : store.column().isPooled() ? "pooled"
                                                    : "paged",
                        store.key());
        }
    }
    return text + row(totalCount, totalBytes, "", "(total)");
}

} // namespace gamekit
