#pragma once

#include "rules.hpp"

#include "../../wire/detail/type_fingerprint.hpp"

namespace gamekit::net::detail {

GAMEKIT_DETAIL_BODY std::uint64_t Rules::inputFingerprint() const {
    return gamekit::detail::TypeFingerprint::of(*inputType_);
}

GAMEKIT_DETAIL_BODY std::uint64_t Rules::firstInputFingerprint() const {
    return gamekit::detail::TypeFingerprint::of(*inputType_, 1);
}

GAMEKIT_DETAIL_BODY bool Rules::isInput(ByteView bytes) {
    WireReader in{bytes};
    read(in);
    return static_cast<bool>(in.finish());
}

GAMEKIT_DETAIL_BODY void Rules::idleInput(Bytes& input) {
    encode(input, Source::Default);
}

GAMEKIT_DETAIL_BODY void Rules::predictInput(Bytes& input) {
    if (predicts_ && isInput(input)) {
        encode(input, Source::Prediction);
    }
}

GAMEKIT_DETAIL_BODY void Rules::readLocalInput(Bytes& input) {
    encode(input, Source::Player);
}

GAMEKIT_DETAIL_BODY void Rules::encode(Bytes& input, Source source) {
    input.clear();
    WireWriter out{input};
    write(out, source);
    if (input.size() > kMaxInputBytes) {
        fail<CapacityExceeded>({"Session::update"}, {"an input takes ", toText(input.size()), " bytes; the most is ",
                                                     toText(kMaxInputBytes)});
    }
    require(isInput(input), "Session::update", "an input can't be read back, as when its codec refuses it");
}

} // namespace gamekit::net::detail
