#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/objects/origins.hpp"
#include "../../state/detail/definitions/definition_library.hpp"
#include "../../state/detail/definitions/flattener.hpp"
#include "../file_limits.hpp"
#include "text.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// The definitions that a save names, numbered from 1. Saving goes through it too, and so refuses what a load would.
class SavedOrigins {
public:
    /// Without a `library`, names are kept but not checked, and nothing is dressed.
    /// With `givesModels`, it also has the definitions' values, for a load to read over.
    SavedOrigins(const char* operation, const DefinitionLibrary* library, bool givesModels = false) noexcept
        : operation_{operation}, library_{library} {
        if (givesModels) {
            flattener_.emplace(*library, Flattener::Parts::Values);
        }
    }

    [[nodiscard]] const Vector<std::shared_ptr<const Origin>>& list() const noexcept { return list_; }

    /// 0 for a name that is refused. Throws if one of its bases is unknown.
    std::uint32_t numberOf(std::string_view name) {
        if (const auto known = numbers_.find(name); known != numbers_.end()) {
            return known->second;
        }
        const DefinitionData* definition = library_ != nullptr ? library_->find(name) : nullptr;
        if (library_ != nullptr ? definition == nullptr : list_.size() == kMaxUncheckedDefinitions) {
            return 0;
        }
        auto origin = std::make_shared<Origin>();
        origin->name = name;
        if (definition != nullptr) {
            origin->dressers = dressersOf(*definition);
        }
        if (definition != nullptr && flattener_) {
            models_.push_back(flattener_->flatten(*definition).values);
        }
        list_.push_back(std::move(origin));
        return numbers_[list_.back()->name] = static_cast<std::uint32_t>(list_.size());
    }

    /// The value that an origin's definition has for a component, or null.
    [[nodiscard]] const DefinedValue* modelOf(std::uint32_t number, const KeyBase& key) const {
        const DefinedValue* const model = number != 0 && flattener_ ? models_[number - 1].find(&key) : nullptr;
        return model != nullptr && model->value ? model : nullptr;
    }

    [[nodiscard]] std::string whyRefused(std::string_view name) const {
        if (library_ != nullptr) {
            return join({"unknown definition ", inQuotes(name), suggestion(name, keysOf(library_->definitions))});
        }
        return join({"the file names more than ", toText(kMaxUncheckedDefinitions),
                     " definitions; give the SaveFormat its Definitions to lift this limit"});
    }

private:
    /// Its bases' and then its own. Each result is kept, so that a chain of bases is walked once.
    Vector<Dresser> dressersOf(const DefinitionData& definition) {
        Vector<const DefinitionData*> chain;
        chain.push_back(&definition);
        while (!dressers_.contains(chain.back()) && library_->appendBase(operation_, chain)) {
        }
        Vector<Dresser> dressers;
        if (const auto known = dressers_.find(chain.back()); known != dressers_.end()) {
            dressers = known->second;
            chain.pop_back();
        }
        for (; !chain.empty(); chain.pop_back()) {
            for (const Dresser& dresser : chain.back()->origin.dressers) {
                dressers.push_back(dresser);
            }
            dressers_.emplace(chain.back(), dressers);
        }
        return dressers;
    }

    const char* operation_;
    const DefinitionLibrary* library_;
    Vector<std::shared_ptr<const Origin>> list_;
    std::map<std::string_view, std::uint32_t> numbers_; // the names are those in `list_`
    std::map<const DefinitionData*, Vector<Dresser>> dressers_;
    std::optional<Flattener> flattener_;
    Vector<ValueList> models_; // by number less one
};

} // namespace gamekit::detail
