#pragma once

#include "../core/detail/fail.hpp"
#include "../core/detail/wording.hpp"
#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../definitions/detail/reload/draft.hpp"
#include "../definitions/detail/reload/live_update.hpp"
#include "../state/schema.hpp"
#include "detail/definition_files/definitions_reader.hpp"
#include "detail/disk/files.hpp"
#include "file_limits.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit {

/// Definition files that load together, so that they may use each other in any order, and that can be loaded again.
class DefinitionFiles {
public:
    /// Lists a file, which each `load` reads afresh. Listing it again changes nothing.
    DefinitionFiles& add(const std::filesystem::path& path) {
        sources_.insert_or_assign(detail::nameOf(path), Source{path, {}, true});
        return *this;
    }

    /// Lists a text, in place of any that has the same `source`, which is what messages call it.
    DefinitionFiles& addText(std::string text, std::string source) {
        sources_.insert_or_assign(std::move(source), Source{{}, std::move(text), false});
        return *this;
    }

    /// Empties the list. The next `load` still replaces what the last one gave.
    void clear() noexcept { sources_.clear(); }

    /// Reads all that is listed into `definitions`, in place of what an earlier `load` put there. What code has added
    /// with Definitions::edit stays. In the `live` Worlds, members take the new value of each field that still has the
    /// old one. Throws LoadError, and changes nothing, if a file is wrong or drops a definition that is in use, and
    /// InvalidOperation in a step, or if a live World holds the guard or has commands pending.
    void load(Definitions& definitions, const Schema& schema, const std::vector<World*>& live = {}) {
        detail::raiseUnless<LoadError>(tryLoad(definitions, schema, live));
    }

    /// Like `load`, but returns a file's failure.
    FileResult tryLoad(Definitions& definitions, const Schema& schema, const std::vector<World*>& live = {}) {
        if (!identity_) {
            identity_ = std::make_shared<char>();
        }
        detail::Draft draft{detail::StateAccess::data(definitions), identity_};
        draft.requireOutsideStep(detail::LiveUpdate::kOperation);
        if (FileResult result = read(draft, detail::StateAccess::data(schema)); !result) {
            return result;
        }
        detail::LiveUpdate update{detail::StateAccess::data(schema), draft.present(), draft.next()};
        for (World* world : live) {
            if (world == nullptr) {
                detail::fail<InvalidOperation>({detail::LiveUpdate::kOperation}, "a live World is null; leave it out");
            }
            if (FileResult result = refusal(update.plan(*world)); !result) {
                return result;
            }
        }
        draft.commit();
        update.apply();
        return {};
    }

private:
    struct Source {
        std::filesystem::path path;
        std::string text;
        bool onDisk;
    };

    FileResult read(detail::Draft& draft, const detail::SchemaData& schema) const {
        detail::DefinitionsReader reader{draft.next()};
        for (const auto& [name, source] : sources_) {
            std::string text;
            FileResult result = source.onDisk ? detail::readFile(source.path, MAX_FILE_BYTES, text) : FileResult{};
            result = result ? reader.add(source.onDisk ? text : source.text, name) : result;
            if (!result) {
                return result;
            }
        }
        const FileResult result = reader.finish(schema);
        return result ? refusal(draft.keepEdits()) : result;
    }

    /// Blames the files as a whole, unless there is no cause.
    FileResult refusal(const std::string& cause) const {
        if (cause.empty()) {
            return {};
        }
        std::string names;
        for (const auto& entry : sources_) {
            names += detail::join({names.empty() ? "" : ", ", entry.first});
        }
        return FileResult{
            detail::join({names.empty() ? detail::LiveUpdate::kOperation : detail::clipped(names, 400), ": ", cause})};
    }

    std::map<std::string, Source> sources_;
    std::shared_ptr<const void> identity_; // marks the definitions that came from here
};

} // namespace gamekit
