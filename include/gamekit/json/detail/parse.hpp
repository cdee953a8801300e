#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/unwind.hpp"
#include "../file_limits.hpp"
#include "../file_result.hpp"
#include "files.hpp"
#include "syntax_hints.hpp"
#include "text.hpp"

#include <nlohmann/json.hpp>

#include <clocale>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

using Json = nlohmann::json;

/// Puts this thread in the "C" locale. nlohmann/json copes with a decimal comma, but not with a separator of several
/// bytes, which some POSIX locales have.
class ClassicLocale : Pinned {
#if defined(LC_ALL_MASK)
public:
    ClassicLocale() = default;
    ~ClassicLocale() {
        if (classic_ != locale_t{}) {
            ::uselocale(former_);
            ::freelocale(classic_);
        }
    }

private:
    locale_t classic_ = ::newlocale(LC_ALL_MASK, "C", locale_t{});
    locale_t former_ = ::uselocale(classic_);
#endif
};

/// Owns a document. nlohmann/json's own destructor allocates, which would end a program that has run out of memory.
class ParsedFile : Pinned {
public:
    ParsedFile() = default;
    ~ParsedFile() { dismantle(root, 0); }

    Json root;

private:
    static void dismantle(Json& node, std::size_t depth) noexcept {
        if (node.is_structured() && depth <= MAX_FILE_NESTING) { // only a migration can nest deeper
            for (Json& child : node) {
                dismantle(child, depth + 1);
            }
            node.clear();
        }
    }
};

/// How far the parser has read, which it tells only for its own errors.
struct ParseProgress {
    std::string_view text;
    std::size_t read = 0;
    bool ranOut = false;
};

/// Feeds the parser. It is only ever compared with the end.
struct WatchedIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    reference operator*() const noexcept { return progress->text[progress->read]; }
    WatchedIterator& operator++() noexcept {
        ++progress->read;
        return *this;
    }
    bool operator==(const WatchedIterator& /*end*/) const noexcept {
        progress->ranOut = progress->read == progress->text.size();
        return progress->ranOut;
    }

    ParseProgress* progress;
};

/// Builds a document from the parser's events, refusing what it would accept in silence: repeated keys and any depth.
class DocumentBuilder {
public:
    DocumentBuilder(Json& document, const ParseProgress& progress) noexcept : next_{&document}, progress_{&progress} {}

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    // Numbers with no sign come as unsigned, so a signed zero was written "-0".
    bool number_integer(Json::number_integer_t value) { return value == 0 ? add(-0.0) : add(value); }
    bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
    bool number_float(double value, const std::string& /*text*/) { return add(value); }
    bool string(std::string& value) { return add(value); }
    static bool binary(Json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) { return open(Json::array()); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& name) {
        const auto [place, added] = open_.back()->get_ref<Json::object_t&>().emplace(name, nullptr);
        next_ = &place->second;
        return added || refuse({"the key ", inQuotes(name), " appears twice in one object; remove one"});
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) {
        return refuse({explainSyntaxError(error.what(), progress_->ranOut)});
    }

    std::string problem;

private:
    Json& place() { return !open_.empty() && open_.back()->is_array() ? open_.back()->emplace_back() : *next_; }

    bool add(Json value) {
        place() = std::move(value);
        return true;
    }

    bool open(Json container) {
        if (open_.size() == MAX_FILE_NESTING) {
            return refuse({"objects and arrays nest deeper than the limit of ", toText(MAX_FILE_NESTING)});
        }
        open_.push_back(&(place() = std::move(container)));
        return true;
    }

    bool close() noexcept {
        open_.pop_back();
        return true;
    }

    bool refuse(Text cause) {
        problem = join(cause);
        return false;
    }

    Json* next_;
    const ParseProgress* progress_;
    std::vector<Json*> open_;
};

/// The line of the byte at `offset`, from 1. LF, CRLF and CR each end a line.
inline std::size_t lineAt(std::string_view text, std::size_t offset) noexcept {
    std::size_t line = 1;
    for (std::size_t at = 0; at < offset; ++at) {
        line += text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n") ? 1U : 0U;
    }
    return line;
}

/// Reads UTF-8 JSON, which may have a byte order mark and comments.
inline FileResult parseDocument(std::string_view text, std::string_view source, std::size_t maxBytes,
                                ParsedFile& file) {
    const auto refuse = [&](std::size_t offset, std::string_view cause) {
        return FileResult{join({source, ", line ", toText(lineAt(text, offset)), ": ", cause})};
    };
    if (text.size() > maxBytes) {
        return tooLarge(source, maxBytes);
    }
    // The parser would take a zero byte for the end of the text.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        return refuse(zero, "there is a zero byte, so the file is damaged or is UTF-16; save it as UTF-8");
    }
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        return refuse(0, "the file is empty");
    }
    ParseProgress progress{text};
    [[maybe_unused]] ClassicLocale locale;
    DocumentBuilder builder{file.root, progress};
    if (Json::sax_parse(WatchedIterator{&progress}, WatchedIterator{&progress}, &builder, Json::input_format_t::json,
                        /*strict=*/true, /*ignore_comments=*/true)) {
        return {};
    }
    return refuse(progress.read - 1, builder.problem);
}

} // namespace gamekit::detail
