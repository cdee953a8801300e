#pragma once

#include "../../core/detail/scratch.hpp"
#include "../../core/detail/unwind.hpp"
#include "../../core/detail/vector.hpp"
#include "../../ecs/detail/objects/part_maker.hpp"
#include "../../values/detail/describe.hpp"
#include "../component.hpp"
#include "function_tables.hpp"

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace gamekit::detail {

/// The type and the address of what a Data holds.
struct HeldData {
    explicit HeldData(const mods::Data& data) {
        std::visit(
            [&]<class T>(const T& held) {
                type = &kCopyableType<T>;
                description = describe<T>();
                value = &held;
            },
            data);
    }

    const CopyableType* type = nullptr;
    const TypeDescription* description = nullptr;
    const void* value = nullptr;
};

/// A component's type that is made at run time, with its key. A value is laid out much as a struct would be. One with
/// strings or lists starts with the address of this, by which it is copied, moved and destroyed.
class MadeType : Pinned {
public:
    static constexpr std::size_t kMostFields = 64;
    static constexpr std::size_t kMostOwningFields = 16; // strings and lists

    /// The fields are within the limits. `construct` must copy `prototype()`.
    MadeType(std::string_view name, std::vector<mods::FieldSpec> specs, void (*construct)(void* place))
        : name_{name}, specs_{std::move(specs)}, key_{name_, *this} {
        layOut();
        description_.kind = ValueKind::Record;
        description_.size = type_.size;
        description_.alignment = type_.alignment;
        description_.construct = construct;
        description_.parts = parts_.data();
        description_.partCount = parts_.size();
        build(prototype_.reserve(type_.size, type_.alignment),
              [](const Member& member, void* place) { member.held.type->copyConstruct(place, member.held.value); });
        prototype_.own(type_.destroy);
    }

    [[nodiscard]] static const MadeType& of(const mods::Component& key) noexcept { return *key.type_; }

    [[nodiscard]] const mods::Component& key() const noexcept { return key_; }
    [[nodiscard]] const std::vector<mods::FieldSpec>& specs() const noexcept { return specs_; }
    [[nodiscard]] const CopyableType& type() const noexcept { return type_; }
    [[nodiscard]] const TypeDescription& description() const noexcept { return description_; }
    [[nodiscard]] const PartMaker& maker() const noexcept { return maker_; }
    [[nodiscard]] const void* prototype() const noexcept { return prototype_.get(); }

private:
    struct Member {
        [[nodiscard]] void* in(void* whole) const noexcept { return static_cast<std::byte*>(whole) + offset; }

        HeldData held;
        std::size_t offset;
    };

    static constexpr std::size_t kScalarRoom = 8; // with any padding before it
    static constexpr std::size_t kMostPlainBytes = kMostFields * kScalarRoom;
    static constexpr std::size_t kMostBytes = kScalarRoom + kMostPlainBytes + (kMostOwningFields * sizeof(mods::Data));

    using Offsets = OffsetTable<std::make_index_sequence<kMostBytes / kMadeGrain>>;
    using Sizes = SizeTable<std::make_index_sequence<kMostPlainBytes / kMadeGrain>>;

    static constexpr std::size_t roundUp(std::size_t size, std::size_t unit) noexcept {
        return (size + unit - 1) / unit * unit;
    }

    void layOut() {
        for (const mods::FieldSpec& spec : specs_) {
            type_.plain = members_.push_back({HeldData{spec.initial}, 0}).held.type->plain && type_.plain;
        }
        std::size_t end = type_.plain ? 0 : sizeof(const void*);
        type_.alignment = type_.plain ? kMadeGrain : alignof(const void*);
        for (Member& member : members_) {
            const ValueType& own = *member.held.type;
            member.offset = roundUp(end, roundUp(own.alignment, kMadeGrain));
            end = member.offset + own.size;
            type_.alignment = roundUp(type_.alignment, own.alignment);
            parts_.push_back({specs_[parts_.size()].name, member.held.description,
                              Offsets::kIn[member.offset / kMadeGrain], Offsets::kOpen[member.offset / kMadeGrain]});
        }
        type_.size = roundUp(end != 0 ? end : 1, type_.alignment);
        if (type_.plain) {
            type_.moveConstruct = type_.moveAssign = Sizes::kMove[(type_.size / kMadeGrain) - 1];
            type_.copyConstruct = Sizes::kCopy[(type_.size / kMadeGrain) - 1];
            type_.destroy = [](void* /*value*/) noexcept {};
        }
    }

    /// Builds a value by `buildMember(member, place)`, and leaves nothing behind if that throws.
    template <class Build>
    void build(void* whole, Build buildMember) const {
        std::memset(whole, 0, type_.size);
        if (const void* const self = this; !type_.plain) {
            std::memcpy(whole, &self, sizeof self);
        }
        std::size_t built = 0;
        ScopeExit undo{[&] { destroyMembers(whole, built); }};
        for (; built < members_.size(); ++built) {
            buildMember(members_[built], members_[built].in(whole));
        }
        undo.dismiss();
    }

    void destroyMembers(void* whole, std::size_t count) const noexcept {
        while (count-- != 0) {
            members_[count].held.type->destroy(members_[count].in(whole));
        }
    }

    static const MadeType& typeOf(const void* value) noexcept {
        const void* type = nullptr;
        std::memcpy(&type, value, sizeof type);
        return *static_cast<const MadeType*>(type);
    }

    static void copyOwning(void* whole, const void* source) {
        typeOf(source).build(whole, [&](const Member& member, void* place) {
            member.held.type->copyConstruct(place, static_cast<const std::byte*>(source) + member.offset);
        });
    }

    static void moveOwning(void* whole, void* source) {
        typeOf(source).build(whole, [&](const Member& member, void* place) {
            member.held.type->moveConstruct(place, member.in(source));
        });
    }

    static void assignOwning(void* whole, void* source) {
        for (const Member& member : typeOf(source).members_) {
            member.held.type->moveAssign(member.in(whole), member.in(source));
        }
    }

    static void destroyOwning(void* whole) noexcept {
        const MadeType& made = typeOf(whole);
        made.destroyMembers(whole, made.members_.size());
    }

    std::string name_;
    std::vector<mods::FieldSpec> specs_;
    mods::Component key_;
    Vector<Member> members_;
    Vector<PartDescription> parts_;
    CopyableType type_{{0, 0, true, &moveOwning, &assignOwning, &destroyOwning}, &copyOwning};
    TypeDescription description_;
    PartMaker maker_{&type_};
    Scratch prototype_; // last, since destroying it needs the rest
};

} // namespace gamekit::detail
