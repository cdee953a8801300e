#pragma once

#include "definition_files.hpp"

#include "../definitions/detail/reload/live_update.hpp"
#include "detail/definition_files/definitions_reader.hpp"
#include "detail/disk/files.hpp"
#include "file_limits.hpp"

#include "../core/detail/wording.hpp"
#include "../definitions/detail/reload/draft.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY DefinitionFiles& DefinitionFiles::add(const std::filesystem::path& path) {
    return list({detail::nameOf(path), path, {}, true});
}

GAMEKIT_DETAIL_BODY DefinitionFiles& DefinitionFiles::addText(std::string text, std::string source) {
    return list({std::move(source), {}, std::move(text), false});
}

GAMEKIT_DETAIL_BODY DefinitionFiles& DefinitionFiles::list(Source source) {
    for (Source& listed : sources_) {
        if (listed.name == source.name) {
            listed = std::move(source);
            return *this;
        }
    }
    sources_.push_back(std::move(source));
    return *this;
}

GAMEKIT_DETAIL_BODY void DefinitionFiles::load(Definitions& definitions, const Schema& schema,
                                               const std::vector<World*>& live) {
    detail::raiseUnless<LoadError>(tryLoad(definitions, schema, live));
}

GAMEKIT_DETAIL_BODY FileResult DefinitionFiles::tryLoad(Definitions& definitions, const Schema& schema,
                                                        const std::vector<World*>& live) {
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

GAMEKIT_DETAIL_BODY FileResult DefinitionFiles::read(detail::Draft& draft, const detail::SchemaData& schema) const {
    detail::DefinitionsReader reader{draft.next()};
    for (const Source& source : sources_) {
        std::string text;
        FileResult result = source.onDisk ? detail::readFile(source.path, MAX_FILE_BYTES, text) : FileResult{};
        result = result ? reader.add(source.onDisk ? text : source.text, source.name) : result;
        if (!result) {
            return result;
        }
    }
    const FileResult result = reader.finish(schema);
    return result ? refusal(draft.keepEdits()) : result;
}

GAMEKIT_DETAIL_BODY FileResult DefinitionFiles::refusal(const std::string& cause) const {
    if (cause.empty()) {
        return {};
    }
    std::string names;
    for (const Source& source : sources_) {
        names += detail::join({names.empty() ? "" : ", ", source.name});
    }
    return FileResult{
        detail::join({names.empty() ? detail::LiveUpdate::kOperation : detail::clipped(names, 400), ": ", cause})};
}

} // namespace gamekit
