#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/entity_id.hpp"
#include "../../../ecs/detail/links/hierarchy.hpp"
#include "../../../values/detail/describe.hpp"
#include "../components/value_reader.hpp"
#include "../syntax/document_reader.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gamekit::detail {

/// The position in a file of the entity that has each `ref`.
class RefTable {
public:
    /// kNoIndex if there is none.
    [[nodiscard]] std::uint32_t find(std::uint32_t ref) const {
        if (ref != 0 && ref <= counted_) {
            return ref - 1;
        }
        const auto found = others_.find(ref);
        return found != others_.end() ? found->second : kNoIndex;
    }

    /// Returns the position of the first entity with this `ref`.
    std::uint32_t add(std::uint32_t ref, std::uint32_t position) {
        if (position == counted_ && ref == position + 1) {
            return counted_++;
        }
        const std::uint32_t holder = find(ref);
        return holder != kNoIndex ? holder : others_.emplace(ref, position).first->second;
    }

private:
    std::uint32_t counted_ = 0; // gamekit numbers a save's entities from 1, which needs no table
    std::map<std::uint32_t, std::uint32_t> others_;
};

/// The entities of a save apart from their values: what they are called and how they nest. All go by their position
/// in the file.
class SavedMembers {
public:
    struct Member {
        std::uint32_t parent = kNoIndex;
        bool active = true;
        bool attached = true;
        std::uint64_t order = UINT64_MAX; // those that give none come last
        const std::string* saveId = nullptr;
    };

    SavedMembers(DocumentReader& document, ValueReader& values) noexcept : document_{document}, values_{values} {}

    [[nodiscard]] const Member& operator[](std::size_t position) const noexcept { return members_[position]; }

    [[nodiscard]] const std::vector<std::uint32_t>& roots() const noexcept { return roots_; }

    bool read(const Json& entities, std::size_t count) {
        members_.resize(count);
        const auto each = [&](bool (SavedMembers::*step)(const Json&, std::uint32_t)) {
            return document_.eachElement(entities, [&](std::size_t position, const Json& entity) {
                return (this->*step)(entity, static_cast<std::uint32_t>(position));
            });
        };
        if (!each(&SavedMembers::readNames) || !each(&SavedMembers::readPlace)) {
            return false;
        }
        linkSiblings();
        return refuseCycle();
    }

    /// kNoIndex if there is none.
    [[nodiscard]] std::uint32_t findBySaveId(std::string_view saveId) const {
        const auto found = saveIds_.find(saveId);
        return found != saveIds_.end() ? found->second : kNoIndex;
    }

    /// kNoIndex if there is none.
    [[nodiscard]] std::uint32_t findByRef(std::uint32_t ref) const { return refs_.find(ref); }

    /// Finds the entity that a `ref` number or a save id stands for.
    bool find(const Json& reference, std::uint32_t& position) {
        if (reference.isString()) {
            position = findBySaveId(reference.text());
            return position != kNoIndex || refuseDangling(" has the save id", inQuotes(reference.text()));
        }
        std::uint64_t ref = 0;
        if (!document_.expect(reference.isNumber(), reference, "an entity's ref, its save id or null") ||
            !document_.readWhole(reference, 0, UINT32_MAX, ref)) {
            return false;
        }
        position = refs_.find(static_cast<std::uint32_t>(ref));
        return position != kNoIndex || refuseDangling(" has the ref", toText(ref));
    }

    /// Visits the trees in order, parents before children, as `visit(position, member)`.
    template <class Visitor>
    void parentsFirst(Visitor visit) const {
        for (const std::uint32_t root : roots_) {
            hierarchy_.parentsFirst(root, [&](std::uint32_t position) { visit(position, members_[position]); });
        }
    }

    bool refuseDangling(const char* what, const std::string& name) {
        return document_.refuse({"no entity in the file", what, " ", name, "; correct it, or write null"});
    }

private:
    bool refuseRepeat(const char* what, const std::string& name, std::uint32_t holder) {
        return document_.refuse({"entities[", toText(holder), "] already has the ", what, " ", name, "; change one"});
    }

    bool readNames(const Json& entity, std::uint32_t position) {
        const auto readRef = [&](const Json& node) {
            std::uint64_t ref = 0;
            if (!document_.readWhole(node, 0, UINT32_MAX, ref)) {
                return false;
            }
            const std::uint32_t holder = refs_.add(static_cast<std::uint32_t>(ref), position);
            return holder == position || refuseRepeat("ref", toText(ref), holder);
        };
        const auto readSaveId = [&](const Json& node) {
            std::string saveId;
            if (!values_.readString(node, saveId) || !document_.expect(!saveId.empty(), node, "a name")) {
                return false;
            }
            const auto [entry, added] = saveIds_.emplace(saveId, position);
            members_[position].saveId = &entry->first;
            return added || refuseRepeat("save id", inQuotes(saveId), entry->second);
        };
        return document_.expectObject(entity, {"ref", "saveId", "definition", "madeAs", "parent", "order", "active",
                                               "attached", "components", "object", "keptRefs"}) &&
               document_.ifPresent(entity, "ref", readRef) && document_.ifPresent(entity, "saveId", readSaveId);
    }

    bool readPlace(const Json& entity, std::uint32_t position) {
        Member& member = members_[position];
        const auto readParent = [&](const Json& node) { return node.isNull() || find(node, member.parent); };
        const auto readOrder = [&](const Json& node) { return document_.readWhole(node, 0, UINT32_MAX, member.order); };
        const auto readActive = [&](const Json& node) { return values_.read(node, *describe<bool>(), &member.active); };
        const auto readAttached = [&](const Json& node) {
            return values_.read(node, *describe<bool>(), &member.attached);
        };
        return document_.ifPresent(entity, "parent", readParent) && document_.ifPresent(entity, "order", readOrder) &&
               document_.ifPresent(entity, "active", readActive) &&
               document_.ifPresent(entity, "attached", readAttached);
    }

    void linkSiblings() {
        std::vector<std::uint32_t> sorted(members_.size());
        for (std::uint32_t position = 0; position < sorted.size(); ++position) {
            sorted[position] = position;
        }
        const auto before = [&](std::uint32_t a, std::uint32_t b) {
            return members_[a].order != members_[b].order ? members_[a].order < members_[b].order : a < b;
        };
        if (!std::is_sorted(sorted.begin(), sorted.end(), before)) {
            std::sort(sorted.begin(), sorted.end(), before);
        }
        for (const std::uint32_t position : sorted) {
            if (const std::uint32_t parent = members_[position].parent; parent == kNoIndex) {
                roots_.push_back(position);
            } else {
                hierarchy_.pages().prepare(position, Room::Head);
                hierarchy_.pages().prepare(parent, Room::Head);
                hierarchy_.link(position, parent);
            }
        }
    }

    /// What no root leads to is in a cycle or below one.
    bool refuseCycle() {
        constexpr std::size_t mostNamed = 8;
        std::vector<bool> seen(members_.size());
        parentsFirst([&](std::uint32_t position, const Member&) { seen[position] = true; });
        auto start = static_cast<std::uint32_t>(std::find(seen.begin(), seen.end(), false) - seen.begin());
        if (start == members_.size()) {
            return true;
        }
        for (; !seen[start]; start = members_[start].parent) {
            seen[start] = true;
        }
        std::string path;
        std::uint32_t at = start;
        for (std::size_t named = 0; named < mostNamed && (named == 0 || at != start); ++named) {
            path += join({"entities[", toText(at), "] -> "});
            at = members_[at].parent;
        }
        const DocumentReader::Step entity{document_, start};
        const DocumentReader::Step parent{document_, "parent"};
        return document_.refuse({"the parents form a cycle: ", path, at != start ? "... -> " : "", "entities[",
                                 toText(start), "]; break one link"});
    }

    DocumentReader& document_;
    ValueReader& values_;
    std::vector<Member> members_;
    std::vector<std::uint32_t> roots_;
    PageVersions versions_;
    Hierarchy hierarchy_{versions_};
    RefTable refs_;
    // Ordered, because a file could choose keys that collide in a hash table.
    std::map<std::string, std::uint32_t, std::less<>> saveIds_;
};

} // namespace gamekit::detail
