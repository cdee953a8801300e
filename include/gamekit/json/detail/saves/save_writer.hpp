#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/file_result.hpp"
#include "../../../definitions/detail/origin_table.hpp"
#include "saved_state.hpp"

#include "../../../state/detail/schema_data.hpp"
#include "../../file_limits.hpp"
#include "../components/file_keys.hpp"
#include "../components/value_writer.hpp"
#include "kept_orders.hpp"
#include "kept_writer.hpp"
#include "saved_objects.hpp"
#include "saved_places.hpp"
#include "trial_load.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Writes a state, or a part of one, as text: one line for each member, in id order.
class SaveWriter : Pinned {
public:
    enum class Contexts : bool { LeftOut, Saved };

    SaveWriter(const char* operation, const SchemaData& schema, const DefinitionLibrary* library,
               const SavedState& state, const SavedPlaces& places, std::string& out)
        : operation_{operation}, state_{state}, storage_{places.storage()},
          components_{operation, schema, FileKeys::Kind::Components},
          contexts_{operation, schema, FileKeys::Kind::Contexts}, origins_{operation, "SaveFormat", schema, library},
          places_{places}, objects_{state.objects()}, out_{out},
          values_{out, [this](EntityId id) { return referenceTo(id); }},
          kept_{out, values_, storage_.saveIds, [this](EntityId id) { return referenceTo(id); }} {
        for (std::size_t key = 0; key < components_.size(); ++key) {
            finders_.push_back(state.finderFor(components_[key]));
        }
        const PartListReader readable{operation, schema};
        for (const SchemaEntry& entry : schema.edges) {
            entry.requireWhole(operation);
            if (mayRefuseOwnText(*entry.description)) {
                doubtful_.insert(entry.key);
            }
        }
        for (const auto& [name, kind] : readable.names()) {
            kind->entry.requireWhole(operation);
            if (mayRefuseOwnText(*kind->entry.description)) {
                doubtful_.insert(kind->entry.key);
            }
        }
    }

    /// Fails rather than write what could not be loaded.
    FileResult write(std::uint32_t version, std::size_t maxBytes, Contexts contexts,
                     const CapturedExternals& externals) {
        out_ += join({kOpening, "1,\n  \"version\": ", toText(version)});
        const bool keeps = contexts == Contexts::Saved && contexts_.kept() != FileKeys::kNone;
        kept_.begin(keeps ? state_.finderFor(contexts_[contexts_.kept()])({}) : nullptr, true);
        const KeptWriter::ByName keptExternals = kept_.externals;
        writeContexts(contexts);
        gatherKeptOrders();
        out_ += ",\n  \"entities\": [";
        for (std::uint32_t ref = 1; ref <= places_.size() && problem_.empty() && out_.size() <= maxBytes; ++ref) {
            out_ += ref == 1 ? "\n    " : ",\n    ";
            writeMember(ref);
        }
        out_ += places_.size() != 0 ? "\n  ]" : "]";
        writeExternal();
        writeRoots();
        writeExternals(externals, keptExternals);
        out_ += "\n}\n";
        if (problem_.empty() && out_.size() > maxBytes) {
            problem_ = join({operation_, ": the save is larger than the limit of ", toText(maxBytes),
                             " bytes; raise it with setMaxBytes"});
        }
        return FileResult{problem_};
    }

private:
    static constexpr std::string_view kOpening = "{\n  \"gamekit\": ";
    static constexpr std::size_t kContextDepth = 2;
    static constexpr std::size_t kMemberDepth = 3;
    static constexpr std::size_t kPartDepth = KeptWriter::kPartDepth;

    /// Call for each key that format 1 lacks.
    void needFormat2() noexcept { out_[kOpening.size()] = '2'; }

    ValueWriter::Reference referenceTo(EntityId id) {
        if (!storage_.ids().isAlive(id)) {
            return {};
        }
        if (const std::uint32_t ref = places_.refAt(id.index()); ref != 0) {
            return {ref};
        }
        const std::string_view saveId = storage_.saveIds.nameOfLive(id);
        if (!saveId.empty()) {
            external_.insert(saveId);
        }
        return {0, saveId};
    }

    void writeExternal() {
        const char* separator = ",\n  \"external\": [";
        for (const std::string_view saveId : external_) {
            out_ += std::exchange(separator, ", ");
            values_.writeString(saveId, kContextDepth);
        }
        out_ += external_.empty() ? "" : "]";
    }

    void writeRoots() {
        if (places_.askedRoots() == places_.roots().size()) {
            return;
        }
        needFormat2();
        out_ += ",\n  \"roots\": [";
        for (std::size_t position = 0; position < places_.askedRoots(); ++position) {
            out_.append(position == 0 ? "" : ", ").append(toText(places_.roots()[position]));
        }
        out_ += "]";
    }

    void writeContexts(Contexts contexts) {
        out_ += ",\n  \"contexts\": {";
        const std::size_t start = out_.size();
        const char* separator = "\n    ";
        for (std::size_t key = 0; contexts == Contexts::Saved && key < contexts_.size(); ++key) {
            if (const void* value = key != contexts_.kept() ? state_.finderFor(contexts_[key])({}) : nullptr) {
                kept_.writeBefore(contexts_[key].key, separator, ",\n    ", kContextDepth);
                out_ += std::exchange(separator, ",\n    ");
                writeValue(contexts_[key].key->label(), contexts_[key], {}, value, kContextDepth);
            }
        }
        kept_.writeBefore(nullptr, separator, ",\n    ", kContextDepth);
        out_ += out_.size() != start ? "\n  }" : "}";
        if (kept_.writeTables(",\n  ")) {
            needFormat2();
        }
        blameKeptOn({});
    }

    void gatherKeptOrders() {
        for (std::uint32_t ref = 1; components_.kept() != FileKeys::kNone && ref <= places_.size(); ++ref) {
            if (const void* const held = finders_[components_.kept()](storage_.ids().idAt(places_[ref].index))) {
                for (const KeptValue& kept : as<KeptValues>(held)) {
                    orders_.add(kept);
                }
            }
        }
    }

    void writeMember(std::uint32_t ref) {
        const SavedPlaces::Place& place = places_[ref];
        const EntityId id = storage_.ids().idAt(place.index);
        out_.append("{\"ref\": ").append(std::to_string(ref));
        writeName("saveId", storage_.saveIds.nameOfLive(id));
        writeDefinition(id);
        if (place.parent != 0) {
            out_.append(", \"parent\": ").append(std::to_string(place.parent));
        }
        if (places_[place.parent].childrenShuffled) {
            out_.append(", \"order\": ").append(std::to_string(place.order));
        }
        if (!storage_.isSwitchedOn(place.index)) {
            out_ += ", \"active\": false";
        }
        if (place.parent != 0 && storage_.activity.isDetached(place.index) && rulesOf(objects_.rules).addsHooks()) {
            needFormat2();
            out_ += ", \"attached\": false";
        }
        out_ += ", \"components\": {";
        const char* separator = "";
        kept_.begin(components_.kept() != FileKeys::kNone ? finders_[components_.kept()](id) : nullptr, false);
        for (std::size_t key = 0; key < components_.size(); ++key) {
            if (const void* value = key != components_.kept() ? finders_[key](id) : nullptr) {
                const SchemaEntry& entry = components_[key];
                kept_.writeBefore(entry.key, separator, ", ", kMemberDepth + 1);
                out_ += separator;
                writeValue(entry.key->label(), entry, id,
                           entry.edges != nullptr
                               ? ListedEdges{entry, as<EdgeSet>(value), storage_.ids(), place.index}.get()
                               : value,
                           kMemberDepth + 1);
                separator = ", ";
            }
        }
        kept_.writeBefore(nullptr, separator, ", ", kMemberDepth + 1);
        out_ += '}';
        if (kept_.writeTables(", ")) {
            needFormat2();
        }
        if (nextObject_ < objects_.objects.size() && objects_.objects[nextObject_].index == place.index) {
            writeObject(id, objects_.objects[nextObject_++]);
        } else if (kept_.hasParts()) {
            writeObject(id, CapturedObject{place.index, 0, 0, 0});
        }
        out_ += '}';
        blameKeptOn(id);
    }

    void writeObject(EntityId id, const CapturedObject& object) {
        needFormat2();
        out_ += ", \"object\": [";
        std::span<const CapturedListener> listeners = objects_.listenersOf(object);
        const bool hasStandIn =
            kept_.beginParts(object.partCount != 0 && objects_.partsOf(object)[0].kind->role() == PartRole::Class);
        for (std::uint32_t number = 0; number < object.partCount; ++number) {
            const CapturedPart& part = objects_.partsOf(object)[number];
            const bool standsIn = hasStandIn && number == 0;
            kept_.writePartsBefore(part.kind->role(), part.kind->label());
            if (isKeptPlace(*part.kind)) {
                kept_.writeEffectsUpTo(as<KeptPlace>(part.value).position);
                continue;
            }
            out_.append(kept_.separatorOfPart()).append(1, '{');
            values_.writeKey(nameOf(part.kind->role()));
            values_.writeString(part.kind->label(), kPartDepth);
            out_ += ", ";
            writeValue("value", part.kind->entry, id, part.value, kPartDepth + (standsIn ? 1 : 0));
            writeNumber("ticks", part.ticks);
            out_ += part.isGiven && part.kind->role() == PartRole::Effect ? ", \"given\": true" : "";
            bool any = false;
            for (; !listeners.empty() && listeners[0].part == number; listeners = listeners.subspan(1)) {
                if (!listeners[0].source || !referenceTo(listeners[0].source).isNull()) {
                    out_ += std::exchange(any, true) ? ", " : ", \"listeners\": [";
                    writeListener(listeners[0]);
                }
            }
            out_ += any ? "]}" : "}";
            out_ += standsIn ? "}" : "";
        }
        kept_.endParts();
        out_ += ']';
    }

    void blameKeptOn(EntityId holder) {
        if (!kept_.problem().empty()) {
            refuse({operation_, nullptr, holder}, kept_.problem());
        }
    }

    void writeListener(const CapturedListener& listener) {
        out_ += "{\"event\": ";
        values_.writeString(listener.event, kPartDepth + 2);
        if (listener.source) {
            out_ += ", \"of\": ";
            values_.writeReference(listener.source, kPartDepth + 2);
        }
        writeName("from",
                  listener.level != HookLevel::Activity ? kHookNames[static_cast<std::size_t>(listener.level)] : "");
        out_ += listener.once ? ", \"once\": true" : "";
        out_ += listener.ended ? ", \"ended\": true" : "";
        writeNumber("order", orders_.orderOf(listener));
        writeNumber("after", listener.after);
        out_ += '}';
    }

    void writeExternals(const CapturedExternals& externals, const KeptWriter::ByName& kept) {
        std::map<std::string_view, const CapturedExternal*> byName; // null for a kept one
        for (const CapturedExternal& external : externals) {
            byName.emplace(external.name, &external);
        }
        for (const auto& [name, value] : kept) {
            if (!byName.emplace(name, nullptr).second) {
                kept_.refuseRival(*value);
            }
        }
        const char* separator = ",\n  \"externals\": {\n    ";
        for (const auto& [name, external] : byName) {
            needFormat2();
            out_ += std::exchange(separator, ",\n    ");
            if (external == nullptr) {
                kept_.writeNamed(*kept.find(name)->second, kContextDepth);
                continue;
            }
            values_.writeKey(name);
            out_ += '"';
            for (const std::byte byte : external->bytes) {
                out_ += kHexDigits[static_cast<std::size_t>(byte) / 16];
                out_ += kHexDigits[static_cast<std::size_t>(byte) % 16];
            }
            out_ += '"';
        }
        out_ += byName.empty() ? "" : "\n  }";
        blameKeptOn({});
    }

    /// Unless it is 0.
    void writeNumber(std::string_view key, std::uint32_t number) {
        if (number != 0) {
            out_ += join({", \"", key, "\": ", toText(number)});
        }
    }

    void writeDefinition(EntityId id) {
        const Origin* const origin = state_.origin(storage_.records[id.index()].origin);
        if (origin == nullptr) {
            return;
        }
        if (origins_.numberOf(origin->name) == 0) {
            refuse({operation_, nullptr, id}, join({"it would not load: ", origins_.whyRefused(origin->name)}));
        }
        writeName("definition", origin->name);
        if (const ChildRole& role = origin->role; !role.parent.empty()) {
            needFormat2();
            out_ += R"(, "madeAs": {"childOf": )";
            values_.writeString(role.parent, kMemberDepth + 1);
            writeName("name", role.name);
            if (role.name.empty()) {
                out_ += join({", \"rank\": ", toText(role.rank), ", \"among\": ", toText(role.among)});
            }
            out_ += '}';
        }
    }

    void writeName(std::string_view key, std::string_view name) {
        if (!name.empty()) {
            out_ += ", ";
            values_.writeKey(key);
            values_.writeString(name, kMemberDepth);
        }
    }

    void writeValue(std::string_view key, const SchemaEntry& entry, EntityId holder, const void* value,
                    std::size_t depth) {
        values_.writeKey(key);
        const std::size_t start = out_.size();
        values_.write(*entry.description, value, depth);
        if (values_.problem() != nullptr) {
            refuse({operation_, entry.key, holder}, values_.problem());
        } else if (doubtful_.contains(entry.key)) {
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
    const SavedState& state_;
    const Storage& storage_;
    FileKeys components_;
    FileKeys contexts_;
    OriginTable origins_;
    std::set<const KeyBase*> doubtful_;       // those whose values are read back
    std::vector<SavedState::Finder> finders_; // of `components_`
    const SavedPlaces& places_;
    const CapturedObjects& objects_;
    std::size_t nextObject_ = 0;
    std::set<std::string_view> external_; // the save ids outside a part that it refers to
    std::string& out_;
    ValueWriter values_;
    KeptWriter kept_;
    KeptOrders orders_;
    std::string problem_;
};

} // namespace gamekit::detail
