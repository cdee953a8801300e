#pragma once

#include "../../core/detail/fail.hpp"
#include "../../ecs/detail/storage/blocks.hpp"
#include "../file_limits.hpp"
#include "../file_result.hpp"
#include "files.hpp"
#include "packed_json.hpp"
#include "parser_input.hpp"
#include "syntax_hints.hpp"
#include "text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// The keys of the objects that are open, as offsets into a packed document. An object may have millions, and a file
/// could choose keys that collide in a hash table. So they lie in sorted runs, one for each bit of their count.
class OpenKeys {
public:
    struct Object {
        std::size_t first = 0; // where its keys start
        Word seen = 0;
    };

    explicit OpenKeys(const JsonPacker& packer) : packer_{&packer} {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    void truncate(std::size_t size) noexcept {
        for (; size_ > size; --size_) {
            keys_.pop_back();
        }
    }

    /// Adds a key to the innermost object, unless it has that one.
    bool add(Object& object, std::size_t key) {
        const std::size_t first = object.first;
        const auto at = [&](std::size_t count) { return keys_.begin() + static_cast<std::ptrdiff_t>(first + count); };
        const auto less = [&](std::size_t a, std::size_t b) { return packer_->at(a).text() < packer_->at(b).text(); };
        const std::size_t count = size_ - first;
        const std::size_t sorted = count - (count % kShortestRun);
        const std::string_view name = packer_->at(key).text();
        // Most objects are small, and their keys differ in the first letter or in length.
        const Word bit = bitOf(name.empty() ? 0 : (5 * name.size()) + static_cast<unsigned char>(name[0]));
        const bool suspect = (std::exchange(object.seen, object.seen | bit) & bit) != 0;
        auto other = keys_.end();
        for (std::size_t left = suspect ? count - sorted : 0; left != 0; --left) {
            if (sameText(packer_->at(*--other).text(), name)) {
                return false;
            }
        }
        for (std::size_t end = sorted; end != 0; end &= end - 1) {
            if (std::binary_search(at(end & (end - 1)), at(end), key, less)) {
                return false;
            }
        }
        keys_.push_back(key);
        ++size_;
        if ((count + 1) % kShortestRun == 0) {
            std::sort(at(count & (count + 1)), keys_.end(), less);
        }
        return true;
    }

private:
    static constexpr std::size_t kShortestRun = 32;

    const JsonPacker* packer_;
    std::deque<std::size_t> keys_; // which grows without a second copy
    std::size_t size_ = 0;
};

/// Packs the parser's events, refusing what it would accept in silence: repeated keys and any depth.
class DocumentBuilder : Pinned {
public:
    DocumentBuilder(JsonPacker& packer, ParserInput& input) : packer_{packer}, input_{&input} {}

    bool null() {
        packer_.addNull();
        return true;
    }

    bool boolean(bool value) {
        packer_.addBoolean(value);
        return true;
    }

    bool number_integer(std::int64_t value) {
        // Numbers with no sign come as unsigned, so a signed zero was written "-0".
        const std::string_view real = input_->takeReal();
        if (!real.empty() || value == 0) {
            return addReal(real.empty() ? "-0" : real);
        }
        packer_.addInteger(value);
        return true;
    }

    bool number_unsigned(std::uint64_t value) {
        if (const std::string_view real = input_->takeReal(); !real.empty()) {
            return addReal(real);
        }
        packer_.addNatural(value);
        return true;
    }

    /// For a number with an exponent but no point, or a whole part of over 64 bits.
    bool number_float(double value, const std::string& text) {
        if (const std::string_view real = input_->takeReal(); !real.empty()) {
            return addReal(real);
        }
        packer_.addReal(value, text);
        return true;
    }

    bool string(std::string& value) {
        input_->passString();
        packer_.addString(value);
        return true;
    }

    static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(); }
    bool start_array(std::size_t /*size*/) { return open(); }
    bool end_object() { return close(Json::Kind::Object); }
    bool end_array() { return close(Json::Kind::Array); }

    bool key(std::string& name) {
        const std::size_t offset = packer_.offset();
        input_->passString();
        packer_.addString(name);
        return keys_.add(open_.back().keys, offset) ||
               refuse({"the key ", inQuotes(name), " appears twice in one object; remove one"});
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
        const std::string complaint = input_->withWholeReal(error.what());
        const SyntaxError syntax{complaint, input_->text(), input_->bytesRead(), input_->ranOut()};
        problem = syntax.explanation();
        problemOffset = syntax.offset();
        return false;
    }

    std::string problem;
    std::size_t problemOffset = 0;

private:
    struct Open {
        std::size_t contents;
        OpenKeys::Object keys;
    };

    bool addReal(std::string_view spelling) {
        const double value = toDouble(spelling);
        packer_.addReal(value, spelling);
        return (readAs<std::uint64_t>(&value) & kDoubleInfinity) != kDoubleInfinity ||
               refuse({"this is not valid JSON: number overflow parsing '", clipped(spelling, 170), "'"});
    }

    bool open() {
        if (open_.size() == MAX_FILE_NESTING) {
            return refuse({"objects and arrays nest deeper than the limit of ", toText(MAX_FILE_NESTING)});
        }
        open_.push_back({packer_.open(), {keys_.size()}});
        return true;
    }

    bool close(Json::Kind kind) {
        packer_.close(kind, open_.back().contents);
        keys_.truncate(open_.back().keys.first);
        open_.pop_back();
        return true;
    }

    bool refuse(Text cause) {
        problem = join(cause);
        problemOffset = input_->bytesRead() - 1;
        return false;
    }

    JsonPacker& packer_;
    ParserInput* input_;
    OpenKeys keys_{packer_};
    std::vector<Open> open_;
};

/// The line of the byte at `offset`, from 1. LF, CRLF and CR each end a line.
inline std::size_t lineAt(std::string_view text, std::size_t offset) noexcept {
    std::size_t line = 1;
    for (std::size_t at = 0; at < offset; ++at) {
        line += text[at] == '\n' || (text[at] == '\r' && byteAt(text, at + 1) != '\n') ? 1U : 0U;
    }
    return line;
}

/// Reads UTF-8 JSON, which may have a byte order mark and comments. The result doesn't need the text.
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
    // No text packs into more than this, so the bytes are never copied to grow.
    JsonPacker packer{text.size() + (text.size() / 8) + (2 * MAX_FILE_NESTING)};
    ParserInput input{text};
    DocumentBuilder builder{packer, input};
    if (!nlohmann::json::sax_parse(ParserInput::Iterator{&input}, ParserInput::Iterator{&input}, &builder,
                                   nlohmann::json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true)) {
        return refuse(builder.problemOffset, builder.problem);
    }
    packer.moveTo(file);
    return {};
}

} // namespace gamekit::detail
