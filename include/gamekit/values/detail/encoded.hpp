#pragma once

#include "../../core/detail/compiler.hpp"
#include "../../core/detail/scratch.hpp"
#include "type_description.hpp"

#include <exception>
#include <new>
#include <string>

namespace gamekit::detail {

/// The stand-in for a value of a Coded type. Walks go on into it. Readers overwrite it, and then decode it.
class Encoded {
public:
    /// Selects the constructor for a stand-in that is about to be read over.
    struct ToOverwrite {};

    Encoded(const TypeDescription& coded, const void* value) : codec_{coded.codec} {
        codec_->encode(place_.reserve(type().size, type().alignment), value);
        place_.own(codec_->destroy);
    }

    /// Encodes `value` only if a file could leave a part of it as it is: a default value need not be one that encodes.
    Encoded(const TypeDescription& coded, const void* value, ToOverwrite /*unused*/) : codec_{coded.codec} {
        void* const place = place_.reserve(type().size, type().alignment);
        const bool replacedWhole = isScalar(type().kind) || type().kind == ValueKind::String || type().clear != nullptr;
        if (replacedWhole && type().construct != nullptr) {
            type().construct(place);
        } else {
            codec_->encode(place, value);
        }
        place_.own(codec_->destroy);
    }

    [[nodiscard]] const TypeDescription& type() const noexcept { return *codec_->type; }
    [[nodiscard]] void* get() const noexcept { return place_.get(); }

    /// Overwrites `value`, if it is not null, and uses the stand-in up. If the codec refuses, `why` says so.
    [[nodiscard]] bool decodeInto(void* value, std::string& why) {
        constexpr const char* refusal = "the type's codec refuses this value";
#if GAMEKIT_DETAIL_EXCEPTIONS
        try {
#endif
            if (codec_->decode(value, get())) {
                return true;
            }
            why = refusal;
#if GAMEKIT_DETAIL_EXCEPTIONS
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            why.assign(refusal).append(": ").append(error.what());
        }
#endif
        return false;
    }

private:
    const CodecDescription* codec_;
    Scratch place_;
};

} // namespace gamekit::detail
