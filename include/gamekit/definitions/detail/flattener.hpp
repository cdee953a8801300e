#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/keyed_list.hpp"
#include "../../core/detail/vector.hpp"
#include "definition_library.hpp"

#include <cstddef>
#include <string>
#include <utility>

namespace gamekit::detail {

/// Takes away what a patch removes. A child keeps its place, so that the others keep their ranks.
inline void takeAway(Contents& contents, const Patch& patch) {
    const auto isAmong = [](const auto& wanted, const auto& list) {
        bool found = false;
        for (const auto& each : list) {
            found = found || each == wanted;
        }
        return found;
    };
    ValueList values;
    for (const DefinedValue& value : contents.values) {
        if (!isAmong(value.key, patch.removedKeys)) {
            values.append(value);
        }
    }
    contents.values = std::move(values);
    contents.parts.keepIf([&](const DefinedPart& part) { return !isAmong(part.identity, patch.removedParts); });
    for (std::size_t number = 0; number < contents.children.size(); ++number) {
        DefinedChild& child = contents.children[number];
        child.removed = child.removed || (child.name.empty() && isAmong(child.definition, patch.removedUnnamed));
    }
}

/// A definition with its bases folded in: theirs first, and its own on top.
struct FlatDefinition : Contents {
    void requireSound(const char* operation) const {
        if (cyclic) {
            fail<InvalidOperation>({operation}, {problem});
        }
        if (!problem.empty()) {
            fail<MissingRegistration>({operation}, {problem});
        }
    }

    Vector<Dresser> dressers;
    std::string problem; // the first, if any. The rest is then as much as could be folded
    bool cyclic = false;
};

/// Flattens definitions of a library that doesn't change meanwhile. On a long chain of bases it keeps a result
/// whenever the work since the last one has paid for the copy, so both time and memory stay linear.
class Flattener {
public:
    enum class Children : bool { LeftOut, Folded };

    explicit Flattener(const DefinitionLibrary& library, Children children = Children::Folded) noexcept
        : library_{&library}, children_{children} {}

    [[nodiscard]] FlatDefinition flatten(const DefinitionData& definition) {
        FlatDefinition flat;
        Vector<const DefinitionData*> chain = climb(definition, flat);
        std::size_t work = 0;
        for (; !chain.empty(); chain.pop_back()) {
            const DefinitionData& link = *chain.back();
            work += 1 + fold(link.fromFile, link, flat);
            for (const Patch& patch : link.patches) {
                takeAway(flat, patch);
                work += flat.values.size() + flat.children.size() + fold(patch, link, flat);
            }
            work += fold(link.fromCode, link, flat);
            for (const Dresser& dresser : link.dressers) {
                flat.dressers.push_back(dresser);
                ++work;
            }
            if (chain.size() > kShortChain && work >= kShortChain + flat.values.size() + flat.children.size() +
                                                          flat.parts.size() + flat.dressers.size()) {
                kept_.append({&link, flat});
                work = 0;
            }
        }
        return flat;
    }

private:
    static constexpr std::size_t kShortChain = 16;

    struct Kept {
        [[nodiscard]] const DefinitionData* identity() const noexcept { return definition; }

        const DefinitionData* definition;
        FlatDefinition flat;
    };

    /// The definitions that remain to be folded into `flat`, last first.
    Vector<const DefinitionData*> climb(const DefinitionData& definition, FlatDefinition& flat) const {
        Vector<const DefinitionData*> chain;
        for (const DefinitionData* next = &definition; next != nullptr; next = library_->find(next->base)) {
            if (const Kept* kept = kept_.find(next)) {
                flat = kept->flat;
                return chain;
            }
            chain.push_back(next);
            if (library_->isCycle(chain)) {
                flat.problem = DefinitionLibrary::whyCyclic("bases", chain);
                flat.cyclic = true;
                return {};
            }
        }
        if (!chain.back()->base.empty()) {
            flat.problem = DefinitionLibrary::whyUnknown(chain.back()->base, chain.back()->name);
        }
        return chain;
    }

    /// Returns the number of items that it folded.
    std::size_t fold(const Contents& contents, const DefinitionData& definition, FlatDefinition& flat) const {
        overlay(flat, contents);
        std::size_t folded = contents.values.size() + contents.parts.size();
        if (children_ == Children::Folded) {
            for (const DefinedChild& child : contents.children) {
                if (!child.definition.empty() || flat.children.find(child.name) != nullptr) {
                    overlay(flat.children, child);
                } else if (flat.problem.empty()) {
                    flat.problem = DefinitionLibrary::whyNoChild(definition.name, child.name);
                }
            }
            folded += contents.children.size();
        }
        return folded;
    }

    const DefinitionLibrary* library_;
    Children children_;
    KeyedList<Kept, const DefinitionData*> kept_;
};

} // namespace gamekit::detail
