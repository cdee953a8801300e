#pragma once

#include "../../ecs/world.hpp"
#include "../../reflection/detail/path.hpp"
#include "../../reflection/reflector.hpp"
#include "cell.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::imgui::detail {

/// A path that a person gave, to be read of many members. It finds a local component without `local:` too.
struct Field {
    std::string path;
    std::string partPath;                        // what an object is asked for
    std::vector<const ComponentKeyBase*> stores; // a member that is in none of them need not be asked
};

/// Reads fields for one frame, and counts the reads, since they are what a search spends its time on.
class FieldReader {
public:
    FieldReader(const World& world, const reflection::Reflector& reflector)
        : world_{&world}, reflector_{&reflector}, stores_{reflector.stores()} {}

    [[nodiscard]] const World& world() const noexcept { return *world_; }
    [[nodiscard]] std::size_t reads() const noexcept { return reads_; }

    template <class Predicate>
    [[nodiscard]] std::vector<const ComponentKeyBase*> storesWhere(const Predicate& fitsLabel) const {
        std::vector<const ComponentKeyBase*> keys;
        for (const reflection::StoreInfo& store : stores_) {
            if (fitsLabel(store.key->label())) {
                keys.push_back(store.key);
            }
        }
        return keys;
    }

    [[nodiscard]] bool hasAny(EntityId member, const std::vector<const ComponentKeyBase*>& keys) const {
        return std::any_of(keys.begin(), keys.end(), [&](const auto* key) { return world_->has(member, *key); });
    }

    [[nodiscard]] Field fieldAt(const std::string& path) const {
        const bool isPart = path.empty() || gamekit::detail::firstNameOf(path).find(':') != std::string_view::npos;
        return {path, isPart ? path : "local:" + path,
                storesWhere([&](std::string_view label) { return gamekit::detail::startsWithName(path, label); })};
    }

    [[nodiscard]] reflection::Value read(EntityId member, const Field& field) {
        if (field.path.empty() || !world_->isAlive(member)) {
            return {};
        }
        if (!hasAny(member, field.stores)) {
            return readPart(member, field);
        }
        ++reads_;
        return unwrapped(reflector_->find(member, field.path));
    }

    [[nodiscard]] reflection::Value readPart(EntityId member, const Field& field) {
        if (gamekit::detail::WorldAccess::core(*world_).objects.objectAt(member.index()) == nullptr) {
            return {};
        }
        reads_ += kReadsPerPart;
        return unwrapped(reflector_->find(member, field.partPath));
    }

private:
    static constexpr std::size_t kReadsPerPart = 4; // all the object's parts are listed to find one

    const World* world_;
    const reflection::Reflector* reflector_;
    std::vector<reflection::StoreInfo> stores_;
    std::size_t reads_ = 0;
};

} // namespace gamekit::imgui::detail
