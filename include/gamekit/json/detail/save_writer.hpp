#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../ecs/detail/world_core.hpp"
#include "../../state/detail/schema_data.hpp"
#include "../../state/detail/snapshot/snapshot_data.hpp"
#include "../file_limits.hpp"
#include "../file_result.hpp"
#include "file_keys.hpp"
#include "saved_origins.hpp"
#include "trial_load.hpp"
#include "value_writer.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

/// Writes a World as text: one line for each member, in id order.
class SaveWriter : Pinned {
public:
    SaveWriter(const char* operation, const SchemaData& schema, const DefinitionLibrary* library,
               const WorldCore& world, std::string& out)
        : operation_{operation}, world_{world}, storage_{world.storage},
          components_{operation, schema, FileKeys::Kind::Components},
          contexts_{operation, schema, FileKeys::Kind::Contexts}, origins_{operation, library}, out_{out},
          values_{out, [this](EntityId id) { return storage_.ids().isAlive(id) ? places_[id.index()].ref : 0; }} {
        for (std::size_t key = 0; key < components_.size(); ++key) {
            stores_.push_back(storage_.stores.find(*components_[key].key));
        }
        for (const SchemaEntry& entry : schema.entries) {
            if (mayRefuseOwnText(*entry.description)) {
                doubtful_.push_back(&entry);
            }
        }
    }

    /// Fails rather than write what could not be loaded.
    FileResult write(std::uint32_t version, std::size_t maxBytes) {
        findPlaces();
        out_ += join({"{\n  \"gamekit\": ", toText(FILE_FORMAT_VERSION), ",\n  \"version\": ", toText(version)});
        writeContexts();
        out_ += ",\n  \"entities\": [";
        for (std::uint32_t index = 0; index < places_.size() && problem_.empty() && out_.size() <= maxBytes; ++index) {
            if (places_[index].ref != 0) {
                out_ += places_[index].ref == 1 ? "\n    " : ",\n    ";
                writeMember(storage_.ids().idAt(index));
            }
        }
        out_ += storage_.ids().liveCount() != 0 ? "\n  ]\n}\n" : "]\n}\n";
        if (problem_.empty() && out_.size() > maxBytes) {
            problem_ = join({operation_, ": the save is larger than the limit of ", toText(maxBytes),
                             " bytes; raise it with setMaxBytes"});
        }
        return FileResult{problem_};
    }

private:
    static constexpr std::size_t kContextDepth = 2;
    static constexpr std::size_t kMemberDepth = 3;

    struct Place {
        std::uint32_t ref = 0; // 0 for an index with no member
        std::uint32_t parent = kNoIndex;
        std::uint32_t order = 0;       // among its siblings, from 1
        bool childrenShuffled = false; // their order is not their id order, so it must be written
    };

    void findPlaces() {
        places_.resize(storage_.ids().indexCount());
        for (std::uint32_t index = 0, count = 0; index < places_.size(); ++index) {
            places_[index].ref = storage_.ids().isOccupied(index) ? ++count : 0;
        }
        const auto follow = [&](std::uint32_t child, std::uint32_t parent, std::uint32_t previous) {
            places_[child].parent = parent;
            places_[child].order = previous != kNoIndex ? places_[previous].order + 1 : 1;
            if (previous != kNoIndex && previous > child) {
                (parent != kNoIndex ? places_[parent] : aboveRoots_).childrenShuffled = true;
            }
        };
        std::uint32_t previousRoot = kNoIndex;
        for (const EntityId root : rootIds(storage_)) {
            storage_.hierarchy.parentsFirst(root.index(), [&](std::uint32_t index) {
                follow(index, storage_.hierarchy.parentOf(index),
                       index == root.index() ? previousRoot : storage_.hierarchy.previousOf(index));
            });
            previousRoot = root.index();
        }
    }

    void writeContexts() {
        out_ += ",\n  \"contexts\": {";
        bool any = false;
        for (std::size_t key = 0; key < contexts_.size(); ++key) {
            if (const void* value = world_.contexts.addressOf(*contexts_[key].key)) {
                out_ += any ? ",\n    " : "\n    ";
                writeValue(contexts_[key], {}, value, kContextDepth);
                any = true;
            }
        }
        out_ += any ? "\n  }" : "}";
    }

    void writeMember(EntityId id) {
        const Place& place = places_[id.index()];
        const bool isRoot = place.parent == kNoIndex;
        out_.append("{\"ref\": ").append(std::to_string(place.ref));
        writeName("saveId", storage_.saveIds.nameOf(storage_.ids(), id));
        writeDefinition(id);
        if (!isRoot) {
            out_.append(", \"parent\": ").append(std::to_string(places_[place.parent].ref));
        }
        if ((isRoot ? aboveRoots_ : places_[place.parent]).childrenShuffled) {
            out_.append(", \"order\": ").append(std::to_string(place.order));
        }
        if (isRoot && !storage_.activity.isActive(id.index())) {
            out_ += ", \"active\": false";
        }
        out_ += ", \"components\": {";
        const char* separator = "";
        for (std::size_t key = 0; key < components_.size(); ++key) {
            if (const void* value = stores_[key]->find(id)) {
                out_ += separator;
                writeValue(components_[key], id, value, kMemberDepth + 1);
                separator = ", ";
            }
        }
        out_ += "}}";
    }

    void writeDefinition(EntityId id) {
        const std::string_view name = world_.definitionOf(id);
        if (!name.empty() && origins_.numberOf(name) == 0) {
            refuse({operation_, nullptr, id}, join({"it would not load: ", origins_.whyRefused(name)}));
        }
        writeName("definition", name);
    }

    void writeName(std::string_view key, std::string_view name) {
        if (!name.empty()) {
            out_ += ", ";
            values_.writeKey(key);
            values_.writeString(name, kMemberDepth);
        }
    }

    void writeValue(const SchemaEntry& entry, EntityId holder, const void* value, std::size_t depth) {
        values_.writeKey(entry.key->label());
        const std::size_t start = out_.size();
        values_.write(*entry.description, value, depth);
        if (values_.problem() != nullptr) {
            refuse({operation_, entry.key, holder}, values_.problem());
        } else if (std::binary_search(doubtful_.begin(), doubtful_.end(), &entry)) {
            if (const FileResult read = tryReadingBack(entry, std::string_view{out_}.substr(start)); !read) {
                refuse({operation_, entry.key, holder}, read.message());
            }
        }
    }

    void refuse(const Site& site, std::string_view cause) {
        if (problem_.empty()) {
            problem_ = join({toText(site), ": ", cause});
        }
    }

    const char* operation_;
    const WorldCore& world_;
    const Storage& storage_;
    FileKeys components_;
    FileKeys contexts_;
    SavedOrigins origins_;
    std::vector<const SchemaEntry*> doubtful_; // those whose values are read back
    std::vector<const StoreRecord*> stores_;   // of `components_`
    std::vector<Place> places_;                // by index
    Place aboveRoots_;
    std::string& out_;
    ValueWriter values_;
    std::string problem_;
};

} // namespace gamekit::detail
