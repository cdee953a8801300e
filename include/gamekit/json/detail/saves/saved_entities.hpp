#pragma once

#include "../../../core/detail/unwind.hpp"
#include "../../../definitions/detail/contents.hpp"
#include "../../../definitions/detail/origin_table.hpp"
#include "../../../state/detail/schema_data.hpp"
#include "../../../state/detail/snapshot/edges_section.hpp"
#include "../components/file_keys.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"
#include "kept_reader.hpp"
#include "saved_key_sets.hpp"
#include "saved_members.hpp"
#include "saved_objects.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Reads a save's entities in two steps: their outline, and, once the caller has chosen their ids, their contents.
/// Entities go by their position in the file.
class SavedEntities : Pinned {
public:
    /// Finds a member of the World by save id, for a part that is to join it.
    using Outside = std::function<EntityId(std::string_view saveId)>;

    SavedEntities(const char* operation, const SchemaData& schema, OriginTable& origins, DocumentReader& document,
                  Outside outside = {})
        : components_{operation, schema, FileKeys::Kind::Components}, origins_{origins}, document_{document},
          outside_{std::move(outside)},
          values_{document, [this](const Json& reference, EntityId& id) { return resolve(reference, id); }},
          members_{document, values_},
          kept_{document, values_,
                [this](const KeptReader::Spelling& reference, EntityId& id) { return find(reference, id); }},
          objects_{operation, schema, document, values_, kept_}, keySets_{components_.size()} {}

    [[nodiscard]] const FileKeys& components() const noexcept { return components_; }
    [[nodiscard]] const SavedMembers& members() const noexcept { return members_; }
    [[nodiscard]] const SavedKeySets& keySets() const noexcept { return keySets_; }
    [[nodiscard]] ValueReader& values() noexcept { return values_; }
    [[nodiscard]] KeptReader& kept() noexcept { return kept_; }

    /// The caller fills this in between the two steps.
    std::vector<EntityId> ids;

    bool readExternal(const Json& save) {
        return document_.ifPresent(save, "external", [&](const Json& list) {
            return document_.eachElement(list, [&](std::size_t, const Json& node) {
                std::string saveId;
                const bool good = values_.readString(node, saveId);
                external_.insert(std::move(saveId));
                return good;
            });
        });
    }

    bool readOutline(const Json& entities, std::size_t count) {
        return members_.read(entities, count) && document_.eachElement(entities, [&](std::size_t, const Json& entity) {
            bool keeps =
                components_.kept() != FileKeys::kNone && objects_.hasUnknown(entity.find("object").value_or(Json{}));
            const bool good = document_.ifPresent(entity, "components", [&](const Json& object) {
                return components_.eachValue(document_, object, [&](std::size_t key, std::string_view, const Json&) {
                    if (key == components_.kept()) {
                        keeps = true;
                    } else {
                        keySets_.addKey(key);
                    }
                    return true;
                });
            });
            if (keeps) {
                keySets_.addKey(components_.kept());
            }
            keySets_.endMember();
            return good;
        });
    }

    /// Calls `sink.setOrigin(position, number in the OriginTable)`, and for each value in the order of its key set
    /// `sink.build(position, key, model)`. That returns a copy of the model, or a default value if the model is null.
    /// `sink.objectsFor(position)` is the section to which that entity's object is about to be added.
    template <class Sink>
    bool readContents(const Json& entities, Sink& sink) {
        return document_.eachElement(entities, [&](std::size_t position, const Json& entity) {
            std::uint32_t origin = 0;
            if (!document_.ifPresent(entity, "definition",
                                     [&](const Json& name) { return readOrigin(name, origin); }) ||
                !document_.ifPresent(entity, "madeAs", [&](const Json& role) { return readRole(role, origin); })) {
                return false;
            }
            if (origin != 0) {
                sink.setOrigin(position, origin);
            }
            KeptValues unknown;
            const auto readObject = [&](const Json& list) {
                return (!objects_.hasUnknown(list) || objects_.keepUnknown(list, unknown)) &&
                       objects_.read(list, ids[position].index(),
                                     origin != 0 ? origins_.list()[origin - 1].get() : nullptr,
                                     sink.objectsFor(position));
            };
            const auto readComponent = [&](std::size_t key, std::string_view label, const Json& node) {
                kept_.select(label);
                if (key == components_.kept()) {
                    return kept_.keep("component", label, node, unknown);
                }
                const DefinedValue* const model = origins_.modelOf(origin, *components_[key].key);
                void* const value = sink.build(position, key, model != nullptr ? model->value.get() : nullptr);
                if (model != nullptr) {
                    writeReferences(*model, value, [](const MemberPath&) { return EntityId{}; });
                }
                const EdgeType* const edges = components_[key].edges;
                return values_.read(node, *components_[key].description, value) &&
                       (edges == nullptr || !repeatedTargetOf(*edges, value) ||
                        document_.refuse({"two edges lead to one entity; remove one"}));
            };
            if (!document_.ifPresent(entity, "object", readObject) ||
                !kept_.withTables(entity, "components", [&](const Json& object) {
                    return components_.eachValue(document_, object, readComponent);
                })) {
                return false;
            }
            if (!unknown.empty()) {
                *static_cast<KeptValues*>(sink.build(position, components_.kept(), nullptr)) = std::move(unknown);
            }
            return true;
        });
    }

    /// Gives the roots that a part lists, or else all.
    bool readRoots(const Json& save, std::vector<EntityId>& roots) {
        if (!save.contains("roots")) {
            for (const std::uint32_t position : members_.roots()) {
                roots.push_back(ids[position]);
            }
        }
        return document_.ifPresent(save, "roots", [&](const Json& list) {
            return document_.eachElement(list, [&](std::size_t, const Json& reference) {
                std::uint32_t position = 0;
                return members_.find(reference, position) && (roots.push_back(ids[position]), true);
            });
        });
    }

private:
    bool readOrigin(const Json& node, std::uint32_t& number) {
        if (!values_.readString(node, name_) || !document_.expect(!name_.empty(), node, "a name")) {
            return false;
        }
        number = origins_.numberOf(name_);
        return number != 0 || document_.refuse({origins_.whyRefused(name_)});
    }

    bool readRole(const Json& node, std::uint32_t& origin) {
        ChildRole role;
        const auto readName = [&](const char* key, std::string& name) {
            return document_.required(node, key, [&](const Json& text) {
                return values_.readString(text, name) && document_.expect(!name.empty(), text, "a name");
            });
        };
        const auto readCount = [&](const char* key, std::uint32_t lowest, std::uint32_t& count) {
            return document_.required(node, key, [&](const Json& number) {
                std::uint64_t bits = 0;
                const bool good = document_.readWhole(number, 0, UINT32_MAX, bits) &&
                                  document_.expect(bits >= lowest, number, join({"at least ", toText(lowest)}));
                count = static_cast<std::uint32_t>(bits);
                return good;
            });
        };
        const bool named = node.isObject() && node.contains("name");
        if (!(named ? document_.expectObject(node, {"childOf", "name"}) && readName("name", role.name)
                    : document_.expectObject(node, {"childOf", "rank", "among"}) && readCount("rank", 1, role.rank) &&
                          readCount("among", role.rank, role.among)) ||
            !readName("childOf", role.parent)) {
            return false;
        }
        if (origin != 0) { // a migration may have taken the definition away
            origin = origins_.numberOf(origin, std::move(role));
        }
        return true;
    }

    /// As `resolve`, for what may be no reference at all.
    bool find(const KeptReader::Spelling& reference, EntityId& id) const {
        const auto& [ref, saveId] = reference;
        const std::uint32_t position = saveId.empty() ? members_.findByRef(ref) : members_.findBySaveId(saveId);
        id = position != kNoIndex ? ids[position] : outside_ && !saveId.empty() ? outside_(saveId) : EntityId{};
        return id || (!saveId.empty() && external_.contains(saveId));
    }

    bool resolve(const Json& reference, EntityId& id) {
        if (kept_.lookUp(reference, id)) {
            return true;
        }
        std::uint32_t position = kNoIndex;
        // An external save id that is not UTF-8 is an array of its bytes.
        if (reference.isString() || (reference.isArray() && !external_.empty())) {
            if (!values_.readString(reference, name_)) {
                return false;
            }
            position = members_.findBySaveId(name_);
            if (position == kNoIndex) {
                id = outside_ ? outside_(name_) : EntityId{};
                return id || external_.contains(name_) ||
                       members_.refuseDangling(outside_ ? " or the World has the save id" : " has the save id",
                                               inQuotes(name_));
            }
        } else if (!members_.find(reference, position)) {
            return false;
        }
        id = ids[position];
        return true;
    }

    FileKeys components_;
    OriginTable& origins_;
    DocumentReader& document_;
    Outside outside_;
    ValueReader values_;
    SavedMembers members_;
    KeptReader kept_;
    SavedObjects objects_;
    SavedKeySets keySets_;
    std::set<std::string> external_; // save ids that may be absent
    std::string name_;
};

} // namespace gamekit::detail
