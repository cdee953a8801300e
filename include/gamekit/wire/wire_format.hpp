#pragma once

#include "../core/detail/lifetime.hpp"
#include "../core/file_result.hpp"
#include "../definitions/definitions.hpp"
#include "../ecs/world.hpp"
#include "../state/schema.hpp"
#include "../state/snapshot.hpp"
#include "wire_reader.hpp"
#include "wire_writer.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace gamekit {

/// Turns a Schema's snapshots into bytes and back, exactly. It borrows the Schema and the Definitions, and its calls
/// throw InvalidOperation once either is gone.
///
/// `tryDecode` returns what is wrong with the bytes. Misuse throws from every form: two keys with one label, or a type
/// with no `fields` or no default value. `encode` also throws for a type with a member that `fields` forgets.
class WireFormat {
public:
    /// Decoded members keep the names of their definitions, but are not dressed.
    explicit WireFormat(const Schema& schema) noexcept
        : schema_{&schema}, schemaLife_{detail::StateAccess::lifetime(schema).tryWatch()} {}

    /// Also dresses each decoded member as its definition says, and refuses bytes that name an unknown one.
    WireFormat(const Schema& schema, const Definitions& definitions) noexcept;

    /// A temporary would not outlive the format.
    explicit WireFormat(const Schema&&) = delete;
    /// A temporary would not outlive the format.
    WireFormat(const Schema&&, const Definitions&) = delete;
    /// A temporary would not outlive the format.
    WireFormat(const Schema&, const Definitions&&) = delete;

    /// Sets the most indices, live or not, that a snapshot may span. A World takes them 1,024 at a time.
    WireFormat& setMaxIndices(std::size_t count) noexcept;

    /// Makes the ids that it decodes this World's own, so that one which the game already holds names the same entity
    /// after the restore. Otherwise they are a new World's. The World is not borrowed.
    WireFormat& setReceiver(const World& world) noexcept;

    /// The Schema that it was made with.
    [[nodiscard]] const Schema& schema() const;

    /// The same bytes for the same state, in any World and on any platform. Throws InvalidOperation for a snapshot that
    /// is empty or of other keys, and CapacityExceeded for one that `decode` would refuse as too large.
    [[nodiscard]] std::vector<std::byte> encode(const Snapshot& snapshot) const;

    /// Replaces the snapshot. Restoring it replaces every member of a World. Throws LoadError, and changes nothing, if
    /// the bytes are malformed or of another Schema.
    void decode(std::span<const std::byte> bytes, Snapshot& snapshot) const;

    /// Like `decode`, but returns the failure.
    FileResult tryDecode(std::span<const std::byte> bytes, Snapshot& snapshot) const;

    /// The format's version, each key's label and type, and a digest of the Definitions if it has them.
    [[nodiscard]] std::vector<std::byte> fingerprint() const;

    /// Succeeds if a sender with this fingerprint can be understood, and otherwise names the first key or definition
    /// that differs.
    FileResult checkFingerprint(std::span<const std::byte> bytes) const;

    /// Appends a value, such as an input, whose ids are those of `world`. Throws MissingRegistration if `fields`
    /// forgets a member.
    template <detail::Describable T>
    static void write(WireWriter& out, const World& world, const T& value) {
        static const bool whole = isWhole(*detail::describe<T>());
        write(out, world, *detail::describe<T>(), whole, detail::addressOf(value));
    }

    /// Reads over a value, and makes its ids those of `world`. After a fault in `in`, a part of it may be overwritten.
    template <detail::Describable T>
    static void read(WireReader& in, const World& world, T& value) {
        read(in, world, *detail::describe<T>(), detail::addressToWrite(value));
    }

    /// A number that is the same for two types if they have the same fields and encoding.
    template <detail::Describable T>
    [[nodiscard]] static std::uint64_t fingerprintOf() {
        return fingerprintOf(*detail::describe<T>());
    }

private:
    static constexpr const char* kDecode = "WireFormat::decode";
    static constexpr std::size_t kMostIndices = std::size_t{1} << 29; // that a World can have

    static bool isWhole(const detail::TypeDescription& type);

    static void write(WireWriter& out, const World& world, const detail::TypeDescription& type, bool whole,
                      const void* value);

    static void read(WireReader& in, const World& world, const detail::TypeDescription& type, void* value);

    static std::uint64_t fingerprintOf(const detail::TypeDescription& type);

    static std::uint32_t tagOf(const World& world) noexcept {
        return detail::WorldAccess::core(world).storage.ids().state().tag;
    }

    FileResult decode(const char* operation, std::span<const std::byte> bytes, Snapshot& snapshot) const;

    void requireBorrowed(const char* operation) const;

    [[nodiscard]] const detail::SchemaData& schemaData(const char* operation) const;

    /// Null if the format has no Definitions.
    [[nodiscard]] const detail::DefinitionLibrary* library(const detail::DefinitionLibrary& noneYet) const noexcept;

    const Schema* schema_;
    detail::Lifetime::Watch schemaLife_;
    const Definitions* definitions_ = nullptr;
    detail::Lifetime::Watch definitionsLife_;
    std::size_t maxIndices_ = std::size_t{1} << 22;
    // All that it decodes shares a tag, so an id that a game keeps names the same entity after the next snapshot.
    std::uint32_t tag_ = detail::IdPool{}.state().tag;
    bool hasReceiver_ = false;
};

} // namespace gamekit

#ifndef GAMEKIT_COMPILED
#include "wire_format.ipp"
#endif
