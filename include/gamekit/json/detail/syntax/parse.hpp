#pragma once

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/wording.hpp"
#include "../../../core/file_result.hpp"
#include "../../../ecs/detail/ids/blocks.hpp"
#include "../../../values/detail/scalars.hpp"
#include "../../file_limits.hpp"
#include "../disk/files.hpp"
#include "lexer.hpp"
#include "packed_json.hpp"
#include "syntax_hints.hpp"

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

/// Packs a text as it reads it, without recursion. Besides bad JSON, it refuses repeated keys and deep nesting.
class Parser : Pinned {
public:
    Parser(std::string_view text, JsonPacker& packer) : text_{text}, lexer_{text}, packer_{&packer} {}

    bool parse() {
        advance();
        do {
            bool opened = false;
            if (!readValue(opened)) {
                return false;
            }
            if (!opened || isAt(open_.back().closer)) {
                for (; !open_.empty() && isAt(open_.back().closer); advance()) {
                    close();
                }
                if (open_.empty()) {
                    return token_.kind == Kind::End || refuse(Expected::End);
                }
                if (!pass(',', isInObject() ? Expected::MoreMembers : Expected::MoreElements)) {
                    return false;
                }
            }
        } while (!isInObject() || readKey());
        return false;
    }

    std::string problem;
    std::size_t problemOffset = 0;

private:
    using Kind = Token::Kind;

    struct Open {
        char closer;
        std::size_t contents;
        OpenKeys::Object keys;
    };

    GAMEKIT_DETAIL_NOINLINE void advance() {
        previous_ = token_;
        token_ = lexer_.next();
    }

    [[nodiscard]] bool isAt(char sign) const noexcept {
        return token_.kind == Kind::Sign && text_[token_.start] == sign;
    }
    [[nodiscard]] bool isInObject() const noexcept { return open_.back().closer == '}'; }

    bool pass(char sign, Expected expected) {
        if (!isAt(sign)) {
            return refuse(expected);
        }
        advance();
        return true;
    }

    bool readKey() {
        if (token_.kind != Kind::String) {
            return refuse(Expected::Key);
        }
        const std::size_t offset = packer_->offset();
        packer_->addString(lexer_.contents());
        if (!keys_.add(open_.back().keys, offset)) {
            return refuse({"the key ", inQuotes(lexer_.contents()), " appears twice in one object; remove one"});
        }
        advance();
        return pass(':', Expected::Colon);
    }

    /// Of an array or an object, it reads only the bracket.
    bool readValue(bool& opened) {
        opened = isAt('{') || isAt('[');
        if (!(opened ? open() : addScalar())) {
            return false;
        }
        advance();
        return true;
    }

    bool addScalar() {
        const std::string_view spelling = token_.in(text_);
        if (token_.kind == Kind::String) {
            packer_->addString(lexer_.contents());
        } else if (token_.kind == Kind::Integer || token_.kind == Kind::Real) {
            return (token_.kind == Kind::Integer && addInteger(spelling)) || addReal(spelling);
        } else if (spelling == "true" || spelling == "false") {
            packer_->addBoolean(spelling == "true");
        } else if (spelling == "null") {
            packer_->addNull();
        } else {
            return refuse(Expected::Value);
        }
        return true;
    }

    /// False for what only a real can hold: -0, or over 64 bits.
    bool addInteger(std::string_view spelling) {
        if (const auto natural = integerFrom<std::uint64_t>(spelling)) {
            packer_->addNatural(*natural);
            return true;
        }
        const std::int64_t negative = integerFrom<std::int64_t>(spelling).value_or(0);
        if (negative != 0) {
            packer_->addInteger(negative);
        }
        return negative != 0;
    }

    bool addReal(std::string_view spelling) {
        const double value = toDouble(spelling);
        packer_->addReal(value, spelling);
        return (readAs<std::uint64_t>(&value) & kDoubleInfinity) != kDoubleInfinity ||
               refuse({"this is not valid JSON: number overflow parsing '", clipped(spelling, 170), "'"});
    }

    bool open() {
        if (open_.size() == MAX_FILE_NESTING) {
            return refuse({"objects and arrays nest deeper than the limit of ", toText(MAX_FILE_NESTING)});
        }
        open_.push_back({isAt('{') ? '}' : ']', packer_->open(), {keys_.size()}});
        return true;
    }

    void close() {
        packer_->close(isInObject() ? Json::Kind::Object : Json::Kind::Array, open_.back().contents);
        keys_.truncate(open_.back().keys.first);
        open_.pop_back();
    }

    GAMEKIT_DETAIL_COLD bool refuse(Expected expected) {
        const SyntaxError error{text_, previous_, token_, expected};
        problem = error.explanation();
        problemOffset = error.offset();
        return false;
    }

    GAMEKIT_DETAIL_COLD bool refuse(Text cause) {
        problem = join(cause);
        problemOffset = token_.start;
        return false;
    }

    std::string_view text_;
    Lexer lexer_;
    Token token_;
    Token previous_;
    JsonPacker* packer_;
    OpenKeys keys_{*packer_};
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
    // The lexer would take a zero byte for the end of the text.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        return refuse(zero, "there is a zero byte, so the file is damaged or is UTF-16; save it as UTF-8");
    }
    // No text packs into more than this, so the bytes are never copied to grow.
    JsonPacker packer{text.size() + (text.size() / 8) + (2 * MAX_FILE_NESTING)};
    if (Parser parser{text, packer}; !parser.parse()) {
        return refuse(parser.problemOffset, parser.problem);
    }
    packer.moveTo(file);
    return {};
}

} // namespace gamekit::detail
