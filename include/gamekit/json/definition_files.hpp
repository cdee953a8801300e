#pragma once

#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../state/schema.hpp"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {

namespace detail {
class Draft;
} // namespace detail

/// Definition files that load together, so that they may use each other in any order, and that can be loaded again.
/// Their patches apply in the order in which the files were first listed.
class DefinitionFiles {
public:
    /// Lists a file, which each `load` reads afresh. Listing it again changes nothing.
    DefinitionFiles& add(const std::filesystem::path& path);

    /// Lists a text, in place of any that has the same `source`, which is what messages call it.
    DefinitionFiles& addText(std::string text, std::string source);

    /// Empties the list. The next `load` still replaces what the last one gave.
    void clear() noexcept { sources_.clear(); }

    /// Reads all that is listed into `definitions`, in place of what an earlier `load` put there. What code has added
    /// with Definitions::edit stays. In the `live` Worlds, members take the new value of each field that still has the
    /// old one, and the components that their definitions have gained. Throws LoadError, and changes nothing, if a file
    /// is wrong or drops a definition that is in use, and InvalidOperation in a step, or if a live World holds the
    /// guard or has commands pending.
    void load(Definitions& definitions, const Schema& schema, const std::vector<World*>& live = {});

    /// Like `load`, but returns a file's failure.
    FileResult tryLoad(Definitions& definitions, const Schema& schema, const std::vector<World*>& live = {});

private:
    struct Source {
        std::string name;
        std::filesystem::path path;
        std::string text;
        bool onDisk;
    };

    DefinitionFiles& list(Source source);

    FileResult read(detail::Draft& draft, const detail::SchemaData& schema) const;

    /// Blames the files as a whole, unless there is no cause.
    FileResult refusal(const std::string& cause) const;

    std::vector<Source> sources_;
    std::shared_ptr<const void> identity_; // marks the definitions that came from here
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "definition_files.ipp"
#endif
