#pragma once

#include "rules.hpp"

#include "../../values/detail/value_audit.hpp"
#include "../../wire/detail/type_fingerprint.hpp"

namespace gamekit::net::detail {

GAMEKIT_DETAIL_BODY std::uint64_t Rules::fingerprint(Payload payload) const {
    return typeOf(payload) != nullptr ? gamekit::detail::TypeFingerprint::of(*typeOf(payload)) : 0;
}

GAMEKIT_DETAIL_BODY std::uint64_t Rules::firstInputFingerprint() const {
    return gamekit::detail::TypeFingerprint::of(*inputType_, 1);
}

GAMEKIT_DETAIL_BODY void Rules::requireWhole() const {
    if (gamekit::detail::hasUnlistedMember(*inputType_)) {
        gamekit::detail::failUnlistedMember({"Session"}, *inputType_, "Input");
    }
    if (orderType_ != nullptr && gamekit::detail::hasUnlistedMember(*orderType_)) {
        gamekit::detail::failUnlistedMember({"Session"}, *orderType_, "Order");
    }
}

GAMEKIT_DETAIL_BODY void* Rules::decode(Payload payload, ByteView bytes) {
    WireReader in{bytes};
    void* const value = typeOf(payload) != nullptr ? read(in, payload) : nullptr;
    return in.ok() && in.left() == 0 ? value : nullptr;
}

GAMEKIT_DETAIL_BODY void Rules::encodeAgain(Payload payload, Bytes& bytes) {
    WireWriter out{bytes};
    bytes.clear();
    write(out, payload, Source::Decoded, 0);
    if (bytes.size() > (payload == Payload::Input ? kMaxInputBytes : kMaxOrderBytes) ||
        decode(payload, bytes) == nullptr) {
        bytes.clear();
        write(out, payload, Source::Default, 0);
    }
}

GAMEKIT_DETAIL_BODY void Rules::idleInput(Bytes& input) {
    encodeInput(input, Source::Default);
}

GAMEKIT_DETAIL_BODY void Rules::predictInput(Bytes& input) {
    if (predicts_ && decode(Payload::Input, input) != nullptr) {
        encodeInput(input, Source::Prediction);
    }
}

GAMEKIT_DETAIL_BODY void Rules::readLocalInput(Bytes& input, std::uint32_t local) {
    encodeInput(input, Source::Player, local);
}

GAMEKIT_DETAIL_BODY void Rules::unpack(ByteView bytes, Profile& profile) {
    if (!bytes.empty() || !bytesOf(profile).empty()) {
        bytesOf(profile).assign(bytes.begin(), bytes.end());
    }
}

GAMEKIT_DETAIL_BODY void Rules::encodeInput(Bytes& input, Source source, std::uint32_t local) {
    input.clear();
    WireWriter out{input};
    write(out, Payload::Input, source, local);
    if (input.size() > kMaxInputBytes) {
        fail<CapacityExceeded>({"Session::update"}, {"an input takes ", toText(input.size()), " bytes; the most is ",
                                                     toText(kMaxInputBytes), ", so send what is large as an order"});
    }
    require(decode(Payload::Input, input) != nullptr, "Session::update",
            "an input can't be read back, as when its codec refuses it");
}

} // namespace gamekit::net::detail
