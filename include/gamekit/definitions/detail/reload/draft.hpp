#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/owned.hpp"
#include "../../../core/detail/unwind.hpp"
#include "../../../core/detail/wording.hpp"
#include "../definition_library.hpp"
#include "../definition_map.hpp"
#include "child_finder.hpp"
#include "definition_order.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gamekit::detail {

/// Gives a draft a definition from beneath it that no DefinitionFiles owns, for a file to patch. What the code has said
/// so far goes beneath that patch.
inline DefinitionData& borrowDefinition(DefinitionLibrary& draft, const DefinitionData& known) {
    requireOutsideStep(draft.owner ? "DefinitionFiles::load" : "loadDefinitions", known.name, known.step);
    DefinitionData& copy = *draft.definitions->emplace(known.name, makeShared<DefinitionData>(known)).first->second;
    copy.patches.push_back({std::exchange(copy.fromCode, {}), {}, {}, {}});
    copy.lastingPatches = copy.patches.size();
    copy.borrowed = true;
    return copy;
}

/// A Definitions as it will be after a load. Nothing changes until `commit`, and what that replaces goes with the
/// draft.
class Draft : Pinned {
public:
    /// The draft replaces the definitions that have this owner, unless it is null.
    Draft(std::shared_ptr<DefinitionLibrary>& held, std::shared_ptr<const void> owner)
        : held_{held}, present_{held ? held : makeShared<DefinitionLibrary>()} {
        next_.beneath = present_.get();
        next_.owner = std::move(owner);
        if (next_.owner) {
            takeBackPatches();
        }
    }

    [[nodiscard]] const DefinitionLibrary& present() const noexcept { return *present_; }
    [[nodiscard]] DefinitionLibrary& next() noexcept { return next_; }

    void requireOutsideStep(const char* operation) const {
        for (const auto& [name, former] : *present_->definitions) {
            if (next_.replaces(*former)) {
                detail::requireOutsideStep(operation, name, former->step);
            }
        }
    }

    /// Lays the code's edits over what was read, as at the game's start. Returns what that would break, or nothing.
    [[nodiscard]] std::string keepEdits() {
        bool replacesAny = false;
        for (const auto& [name, former] : *present_->definitions) {
            if (!next_.replaces(*former)) {
                continue;
            }
            replacesAny = true;
            if (DefinitionData* const fresh = next_.findOwn(name)) {
                fresh->fromCode = former->fromCode;
                fresh->dressers = former->dressers;
                fresh->base = former->baseFromCode ? former->base : fresh->base;
            } else if (former->edited) {
                return join(
                    {"no file defines ", inQuotes(name), " any more, but the game's code edits it; put it back"});
            }
        }
        return replacesAny ? whatBreaks() : std::string{};
    }

    void commit() noexcept {
        auto& definitions = *present_->definitions;
        for (auto each = definitions.begin(); next_.owner && each != definitions.end();) {
            const auto current = each++;
            if (next_.replaces(*current->second) && next_.findOwn(current->first) == nullptr) {
                current->second->dropped = true;
                dropped_.insert(definitions.extract(current));
            }
        }
        for (const auto& [name, fresh] : *next_.definitions) {
            if (DefinitionData* const former = present_->findOwn(name)) { // in place, for the sake of handles
                std::swap(former->fromFile, fresh->fromFile);
                std::swap(former->fromCode, fresh->fromCode);
                former->patches.swap(fresh->patches);
                former->base.swap(fresh->base);
                former->owner = fresh->owner;
                former->lastingPatches = fresh->lastingPatches;
                former->borrowed = fresh->borrowed;
            }
        }
        definitions.merge(*next_.definitions);
        ++*present_->revision;
        held_ = present_;
    }

private:
    /// A borrowed definition starts as its owner found it, and is nobody's unless a file patches it again.
    void takeBackPatches() {
        for (const auto& [name, former] : *present_->definitions) {
            if (next_.replaces(*former) && former->borrowed) {
                DefinitionData& copy =
                    *next_.definitions->emplace(name, makeShared<DefinitionData>(*former)).first->second;
                copy.patches.truncate(copy.lastingPatches);
                copy.fromCode = {};
                copy.owner = nullptr;
            }
        }
    }

    /// The reader has checked the files. This checks all else that builds on them, unless it was broken before.
    [[nodiscard]] std::string whatBreaks() const {
        ChildFinder before{*present_};
        ChildFinder after{next_};
        for (const auto& [name, former] : *present_->definitions) {
            const DefinitionData* const kept = next_.find(name);
            if (kept == nullptr || (kept != former.get() && !former->edited && !kept->borrowed)) {
                continue;
            }
            for (std::size_t link = 0; link <= kept->childCount(); ++link) {
                const std::string& used = link < kept->childCount() ? kept->child(link).definition : kept->base;
                if (next_.find(used) == nullptr && present_->find(used) != nullptr) {
                    return join({"no file defines ", inQuotes(used), " any more, but ", inQuotes(name),
                                 " uses it; put it back"});
                }
            }
            if (const std::string why = after.whyBroken(*kept); !why.empty() && before.whyBroken(*former).empty()) {
                return join({inQuotes(name), " would break, because ", why});
            }
        }
        DefinitionOrder order{next_};
        for (const auto& entry : *next_.definitions) {
            if (std::string cycle = order.add(*entry.second); !cycle.empty()) {
                return cycle;
            }
        }
        return {};
    }

    std::shared_ptr<DefinitionLibrary>& held_;
    std::shared_ptr<DefinitionLibrary> present_;
    DefinitionLibrary next_;
    DefinitionMap dropped_;
};

} // namespace gamekit::detail
