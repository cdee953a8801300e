#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/sort.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../definitions/detail/origin_table.hpp"
#include "../../../ecs/detail/storage.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../state/detail/snapshot/snapshot_builder.hpp"
#include "../components/file_keys.hpp"
#include "../syntax/document_reader.hpp"
#include "placement.hpp"
#include "saved_entities.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gamekit::detail {

/// Turns a parsed save into a snapshot for one World, which it only reads. Restoring that snapshot is the load.
class SaveReader : Pinned {
public:
    SaveReader(const char* operation, const SchemaData& schema, OriginTable& origins, DocumentReader& document,
               SnapshotData& out)
        : origins_{origins}, entities_{operation, schema, origins, document},
          contexts_{operation, schema, FileKeys::Kind::Contexts}, document_{document}, out_{out} {
        out.objects.reset(schema.objects);
        out.objects.isExact = false;
        listExternals(schema, out.externals);
        out.edges.list(schema);
    }

    /// The save's top level must have been checked.
    bool read(const Json& save, const Storage& world) {
        out_.columns.resize(entities_.components().size() + contexts_.size());
        KeptValues unknown;
        const auto keepExternal = [&](std::string_view name, const Json& node) {
            return contexts_.kept() != FileKeys::kNone && entities_.kept().keep("external", name, node, unknown);
        };
        if (!entities_.readExternal(save) ||
            !document_.required(save, "entities", [&](const Json& list) { return readEntities(list, world); }) ||
            !readContexts(save, unknown) || !document_.ifPresent(save, "externals", [&](const Json& object) {
                return readExternals(document_, object, out_.externals, keepExternal);
            })) {
            return false;
        }
        if (!unknown.empty()) {
            CapturedValues& column = out_.columns[entities_.components().size() + contexts_.kept()];
            column.noteIndex(0);
            column.values.append(&unknown);
        }
        takeEdges();
        builder_.finish(origins_.list(), out_);
        return true;
    }

private:
    friend SavedEntities;

    bool readEntities(const Json& list, const Storage& world) {
        const std::size_t count = list.size();
        if (count > world.capacity.most()) {
            return document_.refuse({"the file's ", toText(count), " entities exceed the World's capacity of ",
                                     toText(world.capacity.most()), "; call resize first"});
        }
        if (!entities_.readOutline(list, count)) {
            return false;
        }
        issueIds(world);
        addMembers();
        for (std::size_t key = 0; key < entities_.components().size(); ++key) {
            openColumn(out_.columns[key], entities_.components()[key], entities_.keySets().holders()[key]);
        }
        return entities_.readContents(list, *this);
    }

    /// Each block has a shape number of its own, for the keys of its first member.
    void issueIds(const Storage& world) {
        const SavedKeySets& keySets = entities_.keySets();
        IdPool& pool = builder_.ids();
        const IdState empty = successorOf(world.ids().state());
        pool.reserveFor(empty, 0, 1);
        pool.adoptTotals(empty, 0);
        entities_.ids.reserve(keySets.ofMembers().size());
        std::uint32_t shape = 0;
        for (std::uint32_t members : placeMembers(keySets)) {
            const SavedKeySets::Keys& keys = keySets[keySets.ofMembers()[entities_.ids.size()]];
            out_.ids.addShape(keys.size(), [&](std::size_t position) {
                return static_cast<const ComponentKeyBase*>(entities_.components()[keys[position]].key);
            });
            for (; members != 0; --members) {
                pool.commit(entities_.ids.emplace_back(pool.reserve(shape)));
            }
            ++shape;
        }
    }

    void addMembers() {
        std::vector<bool> detached(rulesOf(out_.objects.rules).addsHooks() ? entities_.ids.size() : 0);
        entities_.members().parentsFirst([&](std::uint32_t position, const SavedMembers::Member& member) {
            const EntityId id = entities_.ids[position];
            const std::uint32_t parent = member.parent != kNoIndex ? entities_.ids[member.parent].index() : kNoIndex;
            builder_.addMember(id.index(), parent, member.active);
            if (member.saveId != nullptr) {
                builder_.setSaveId(id, *member.saveId);
            }
            if (!detached.empty()) {
                detached[position] = parent == kNoIndex ? !member.active : !member.attached && detached[member.parent];
                if (parent != kNoIndex && detached[position]) {
                    out_.objects.detached.push_back(id.index());
                }
            }
        });
        sortBy(out_.objects.detached);
    }

    void setOrigin(std::size_t position, std::uint32_t number) noexcept {
        builder_.setOrigin(entities_.ids[position].index(), number);
    }

    CapturedObjects& objectsFor(std::size_t /*position*/) noexcept { return out_.objects; }

    void* build(std::size_t position, std::size_t key, const void* model) {
        CapturedValues& column = out_.columns[key];
        column.noteIndex(entities_.ids[position].index());
        if (model == nullptr) {
            return column.values.emplace(column.entry.description->construct);
        }
        column.values.append(model);
        return column.values.at(column.values.size() - 1);
    }

    bool readContexts(const Json& save, KeptValues& unknown) {
        CapturedValues* const columns = out_.columns.data() + entities_.components().size();
        for (std::size_t key = 0; key < contexts_.size(); ++key) {
            openColumn(columns[key], contexts_[key], 1);
            if (contexts_[key].initial) {
                columns[key].noteIndex(0);
                columns[key].values.append(contexts_[key].initial.get());
            }
        }
        return entities_.kept().withTables(save, "contexts", [&](const Json& object) {
            return contexts_.eachValue(document_, object,
                                       [&](std::size_t key, std::string_view label, const Json& node) {
                                           entities_.kept().select(label);
                                           if (key == contexts_.kept()) {
                                               return entities_.kept().keep("context", label, node, unknown);
                                           }
                                           const TypeDescription& type = *contexts_[key].description;
                                           if (columns[key].count == 0) {
                                               columns[key].noteIndex(0);
                                               columns[key].values.emplace(type.construct);
                                           }
                                           return entities_.values().read(node, type, columns[key].values.at(0));
                                       });
        });
    }

    /// They were read as lists, into columns.
    void takeEdges() {
        for (const CapturedValues& column : out_.columns) {
            if (column.entry.edges != nullptr) {
                column.each([&](std::uint32_t index, std::uint32_t position) {
                    out_.edges.addList(*column.entry.key, builder_.ids(), index, column.values.at(position));
                });
            }
        }
        out_.columns.keepIf([](const CapturedValues& column) { return column.entry.edges == nullptr; });
    }

    static void openColumn(CapturedValues& column, const SchemaEntry& entry, std::size_t count) {
        column.entry = entry;
        column.values.reset(*entry.type, count);
    }

    OriginTable& origins_;
    SavedEntities entities_;
    FileKeys contexts_;
    DocumentReader& document_;
    SnapshotData& out_;
    SnapshotBuilder builder_;
};

} // namespace gamekit::detail
