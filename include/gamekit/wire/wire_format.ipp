#pragma once

#include "wire_format.hpp"

#include "../values/detail/value_audit.hpp"
#include "detail/definition_digests.hpp"
#include "detail/type_fingerprint.hpp"
#include "detail/value_decoder.hpp"
#include "detail/value_encoder.hpp"
#include "detail/wire_snapshot.hpp"

namespace gamekit {

GAMEKIT_DETAIL_BODY WireFormat::WireFormat(const Schema& schema, const Definitions& definitions) noexcept
    : WireFormat{schema} {
    definitions_ = &definitions;
    definitionsLife_ = detail::StateAccess::lifetime(definitions).tryWatch();
}

GAMEKIT_DETAIL_BODY WireFormat& WireFormat::setMaxIndices(std::size_t count) noexcept {
    maxIndices_ = count < kMostIndices ? count : kMostIndices;
    return *this;
}

GAMEKIT_DETAIL_BODY WireFormat& WireFormat::setReceiver(const World& world) noexcept {
    tag_ = tagOf(world);
    hasReceiver_ = true;
    return *this;
}

GAMEKIT_DETAIL_BODY const Schema& WireFormat::schema() const {
    requireBorrowed("WireFormat::schema");
    return *schema_;
}

GAMEKIT_DETAIL_BODY std::vector<std::byte> WireFormat::encode(const Snapshot& snapshot) const {
    const char* const operation = "WireFormat::encode";
    const detail::SnapshotData& data = detail::dataOf(snapshot);
    data.requireOf(operation, schemaData(operation));
    if (data.ids.indexCount() > maxIndices_) {
        detail::fail<CapacityExceeded>({operation}, {"the snapshot spans ", detail::toText(data.ids.indexCount()),
                                                     " indices; call setMaxIndices on both sides"});
    }
    return detail::encodeSnapshot(operation, schemaData(operation), data);
}

GAMEKIT_DETAIL_BODY void WireFormat::decode(std::span<const std::byte> bytes, Snapshot& snapshot) const {
    if (const FileResult result = decode(kDecode, bytes, snapshot); !result) {
        detail::fail<LoadError>({kDecode}, {result.message()});
    }
}

GAMEKIT_DETAIL_BODY FileResult WireFormat::tryDecode(std::span<const std::byte> bytes, Snapshot& snapshot) const {
    return decode("WireFormat::tryDecode", bytes, snapshot);
}

GAMEKIT_DETAIL_BODY std::vector<std::byte> WireFormat::fingerprint() const {
    const char* const operation = "WireFormat::fingerprint";
    std::vector<std::byte> bytes;
    WireWriter out{bytes};
    detail::writeFingerprint(out, {operation, schemaData(operation)});
    const detail::DefinitionLibrary noneYet;
    detail::DefinitionDigests{schemaData(operation), library(noneYet)}.write(out);
    return bytes;
}

GAMEKIT_DETAIL_BODY FileResult WireFormat::checkFingerprint(std::span<const std::byte> bytes) const {
    const char* const operation = "WireFormat::checkFingerprint";
    WireReader in{bytes};
    const detail::KeyTable keys{operation, schemaData(operation)};
    const detail::DefinitionLibrary noneYet;
    std::uint64_t format = 0;
    std::string mismatch = detail::readFormat(in, format);
    mismatch = mismatch.empty() ? keys.compareFingerprint(in, format) : mismatch;
    if (mismatch.empty() && format != 1) {
        mismatch = detail::DefinitionDigests{schemaData(operation), library(noneYet)}.compare(in);
    }
    return mismatch.empty() ? in.finish() : FileResult{std::move(mismatch)};
}

GAMEKIT_DETAIL_BODY bool WireFormat::isWhole(const detail::TypeDescription& type) {
    return !detail::hasUnlistedMember(type);
}

GAMEKIT_DETAIL_BODY void WireFormat::write(WireWriter& out, const World& world, const detail::TypeDescription& type,
                                           bool whole, const void* value) {
    if (!whole) {
        detail::failUnlistedMember({"WireFormat::write"}, type);
    }
    detail::ValueEncoder{out, {{"WireFormat::write"}, tagOf(world)}}.write(type, value);
}

GAMEKIT_DETAIL_BODY void WireFormat::read(WireReader& in, const World& world, const detail::TypeDescription& type,
                                          void* value) {
    detail::ValueDecoder{in, tagOf(world)}.read(type, value);
}

GAMEKIT_DETAIL_BODY std::uint64_t WireFormat::fingerprintOf(const detail::TypeDescription& type) {
    return detail::TypeFingerprint::of(type);
}

GAMEKIT_DETAIL_BODY FileResult WireFormat::decode(const char* operation, std::span<const std::byte> bytes,
                                                  Snapshot& snapshot) const {
    const detail::SchemaData& keys = schemaData(operation);
    const detail::DefinitionLibrary noneYet;
    Snapshot decoded;
    FileResult result = detail::decodeSnapshot({operation, library(noneYet), maxIndices_, tag_, !hasReceiver_}, keys,
                                               bytes, detail::dataToFill(decoded));
    if (result) {
        snapshot = std::move(decoded);
    }
    return result;
}

GAMEKIT_DETAIL_BODY void WireFormat::requireBorrowed(const char* operation) const {
    if (schemaLife_.hasEnded() || definitionsLife_.hasEnded()) {
        detail::fail<InvalidOperation>({operation}, {"the format's ", schemaLife_.hasEnded() ? "Schema" : "Definitions",
                                                     " has been destroyed; keep it for as long as the WireFormat"});
    }
}

GAMEKIT_DETAIL_BODY const detail::SchemaData& WireFormat::schemaData(const char* operation) const {
    requireBorrowed(operation);
    return detail::StateAccess::data(*schema_);
}

GAMEKIT_DETAIL_BODY const detail::DefinitionLibrary*
WireFormat::library(const detail::DefinitionLibrary& noneYet) const noexcept {
    if (definitions_ == nullptr) {
        return nullptr;
    }
    const auto& defined = detail::StateAccess::data(*definitions_);
    return defined ? defined.get() : &noneYet;
}

} // namespace gamekit
