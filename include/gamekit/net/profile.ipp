#pragma once

#include "profile.hpp"

#include "../values/detail/value_audit.hpp"
#include "../wire/detail/type_fingerprint.hpp"
#include "../wire/detail/value_decoder.hpp"
#include "../wire/detail/value_encoder.hpp"
#include "limits.hpp"

namespace gamekit::net {

GAMEKIT_DETAIL_BODY void Profile::write(const gamekit::detail::TypeDescription& type, const void* value) {
    if (gamekit::detail::hasUnlistedMember(type)) {
        gamekit::detail::failUnlistedMember({"Profile"}, type);
    }
    WireWriter out{bytes_};
    out.fixed(gamekit::detail::TypeFingerprint::of(type), 8);
    gamekit::detail::ValueEncoder{out, {{"Profile"}}}.write(type, value);
    if (const std::size_t size = bytes_.size() - 8; size > kMaxProfileBytes) {
        detail::fail<CapacityExceeded>({"Profile"},
                                       {"it takes ", detail::toText(size), " bytes; the most is ",
                                        detail::toText(kMaxProfileBytes), ", so send the rest as an order"});
    }
}

GAMEKIT_DETAIL_BODY bool Profile::read(const gamekit::detail::TypeDescription& type, void* value) const {
    WireReader in{bytes_};
    if (in.fixed(8) != gamekit::detail::TypeFingerprint::of(type)) {
        return false;
    }
    gamekit::detail::ValueDecoder{in, gamekit::detail::kForeignTag}.read(type, value);
    return static_cast<bool>(in.finish());
}

} // namespace gamekit::net
