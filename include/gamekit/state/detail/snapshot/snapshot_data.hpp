#pragma once

#include "../../../core/detail/lifetime.hpp"
#include "../../../core/detail/vector.hpp"
#include "../objects/object_capturer.hpp"
#include "edges_section.hpp"
#include "externals_section.hpp"
#include "hierarchy_section.hpp"
#include "ids_section.hpp"
#include "records_section.hpp"
#include "save_ids_section.hpp"
#include "snapshot_readers.hpp"
#include "values_section.hpp"

#include <cstddef>

namespace gamekit::detail {

/// The sections of a World's state.
struct SnapshotData {
    /// `guess` is where it is if the snapshot was captured with the keys in the same order.
    [[nodiscard]] const CapturedValues* find(const KeyBase& key, std::size_t guess = 0) const noexcept {
        for (std::size_t step = 0; step < columns.size(); ++step) {
            if (const CapturedValues& column = columns[(guess + step) % columns.size()]; column.entry.key == &key) {
                return &column;
            }
        }
        return nullptr;
    }

    void requireCaptured(const char* operation) const {
        if (!source) {
            fail<InvalidOperation>({operation}, "the snapshot is empty; fill it with Schema::capture first");
        }
    }

    /// It must have been captured, with exactly the Schema's keys.
    void requireOf(const char* operation, const SchemaData& schema) const {
        requireCaptured(operation);
        const char* const otherKeys = "the snapshot was captured with other keys; use the Schema that captured it";
        for (std::size_t position = 0; position < columns.size(); ++position) {
            const KeyBase& key = *columns[position].entry.key;
            const bool inPlace = position < schema.entries.size() && schema.entries[position].key == &key;
            if (!inPlace && schema.find(key) == nullptr) {
                fail<InvalidOperation>({operation, &key}, otherKeys);
            }
        }
        bool same = schema.entries.size() == columns.size() && schema.externals.size() == externals.size() &&
                    rulesOf(schema.objects).addsTheSameAs(rulesOf(objects.rules));
        same = same && schema.edges.size() == edges.size();
        for (const SchemaEntry& entry : schema.edges) {
            same = same && edges.find(*entry.key) != nullptr;
        }
        for (const External& external : schema.externals) {
            same = same && findExternal(externals, external.name) != nullptr;
        }
        if (!same) {
            fail<InvalidOperation>({operation}, otherKeys);
        }
    }

    SnapshotReaders readers;
    Lifetime::Watch source; // of the World; it watches nothing while the snapshot is empty
    CapturedIds ids;
    CapturedRecords records;
    CapturedHierarchy hierarchy;
    CapturedActivity activity;
    SaveIds saveIds;
    Vector<CapturedValues> columns;
    CapturedEdges edges;
    CapturedObjects objects;
    ObjectCapturer objectCapturer;
    CapturedExternals externals;
};

} // namespace gamekit::detail
