#pragma once

#include "../../../core/detail/wording.hpp"
#include "../../../ecs/detail/ids/save_ids.hpp"
#include "../../../state/detail/kept_values.hpp"
#include "../../../state/detail/objects/object_rules.hpp"
#include "../components/part_list.hpp"
#include "../components/value_writer.hpp"
#include "../syntax/parse.hpp"
#include "kept_text.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gamekit::detail {

/// Writes back what one member, or the World, has kept. A peer or an inspector may have changed that, so it is checked.
class KeptWriter {
public:
    using ByName = std::map<std::string_view, const KeptValue*>;

    static constexpr std::size_t kPartDepth = 5;

    KeptWriter(std::string& out, ValueWriter& values, const SaveIds& saveIds, ValueWriter::Naming referenceTo) noexcept
        : out_{out}, values_{values}, saveIds_{saveIds}, referenceTo_{std::move(referenceTo)} {}

    /// Why what has been written would not load. Empty if it would.
    [[nodiscard]] const std::string& problem() const noexcept { return problem_; }

    /// Sorts a holder's values, which may be null, by kind.
    void begin(const void* held, bool ofWorld) {
        labelled.clear();
        externals.clear();
        class_ = nullptr;
        parts_.clear();
        effects_.clear();
        tables_.clear();
        for (std::size_t number = 0; held != nullptr && number < as<KeptValues>(held).size(); ++number) {
            const KeptValue& kept = as<KeptValues>(held)[number];
            if (kept.kind == (ofWorld ? "context" : "component") || (ofWorld && kept.kind == "external")) {
                if (!(kept.kind == "external" ? externals : labelled).emplace(kept.name, &kept).second) {
                    refuseDamaged(kept);
                }
            } else if (!ofWorld && kept.kind == "class" && class_ == nullptr) {
                class_ = &kept;
            } else if (!ofWorld && kept.kind != "class" && isPartRole(kept.kind)) {
                (kept.kind == "effect" ? effects_ : parts_).push_back(&kept);
            } else {
                refuseDamaged(kept);
            }
        }
    }

    /// Writes and forgets the components or contexts that go before a known one, or with null all that are left.
    void writeBefore(const KeyBase* known, const char*& separator, const char* nextSeparator, std::size_t depth) {
        for (; !labelled.empty() && (known == nullptr || labelled.begin()->first <= known->label());
             labelled.erase(labelled.begin())) {
            const KeptValue& kept = *labelled.begin()->second;
            if (known != nullptr && kept.name == known->label()) {
                refuseRival(kept);
            }
            out_ += std::exchange(separator, nextSeparator);
            writeNamed(kept, depth);
            if (needsTable(kept)) {
                tables_.push_back(&kept);
            }
        }
    }

    /// Writes the tables of what `writeBefore` wrote. False if none is needed.
    bool writeTables(const char* separator) {
        for (const KeptValue* kept : tables_) {
            out_ += kept == tables_.front() ? join({separator, "\"", kKeptRefs, "\": {"}) : ", ";
            values_.writeKey(kept->name);
            writeTable(*kept);
        }
        out_ += tables_.empty() ? "" : "}";
        return !tables_.empty();
    }

    void writeNamed(const KeptValue& kept, std::size_t depth) {
        values_.writeKey(kept.name);
        writeParsed(kept, [&](const Json& root) { return KeptText{out_}.write(root, depth); });
    }

    [[nodiscard]] bool hasParts() const noexcept { return class_ != nullptr || !parts_.empty() || !effects_.empty(); }

    /// Begins an object's list, with the kept class. True if the class that the object has stands in for that, and so
    /// goes inside its element, which the caller closes.
    bool beginParts(bool hasOwnClass) {
        written_ = nextPart_ = nextEffect_ = 0;
        if (class_ == nullptr) {
            return false;
        }
        openPart(*class_);
        out_ += hasOwnClass ? join({", \"", kStandIn, "\": "}) : "}";
        written_ = hasOwnClass ? 0 : 1;
        return hasOwnClass;
    }

    /// Call before each element of that list, known ones too.
    [[nodiscard]] const char* separatorOfPart() noexcept { return written_++ == 0 ? "" : ", "; }

    /// Writes the contexts and local components that go before a known part.
    void writePartsBefore(PartRole role, std::string_view label) {
        for (const KeptValue* kept : parts_) {
            if (kept->kind == nameOf(role) && kept->name == label) {
                refuseRival(*kept);
            }
        }
        while (role != PartRole::Class && nextPart_ < parts_.size() &&
               (role == PartRole::Effect || parts_[nextPart_]->position <= written_)) {
            writePart(*parts_[nextPart_++]);
        }
    }

    /// Also those whose places the game has removed.
    void writeEffectsUpTo(std::uint32_t position) {
        while (nextEffect_ < effects_.size() && effects_[nextEffect_]->position <= position) {
            writePart(*effects_[nextEffect_++]);
        }
    }

    void endParts() {
        while (nextPart_ < parts_.size()) {
            writePart(*parts_[nextPart_++]);
        }
        writeEffectsUpTo(UINT32_MAX);
    }

    /// For a kept value whose place the game has filled since.
    void refuseRival(const KeptValue& kept) {
        refuse(kept, "the game has given another in its place; remove that one, or load the save again first");
    }

    ByName labelled;
    ByName externals;

private:
    void openPart(const KeptValue& kept) {
        out_ += '{';
        values_.writeKey(kept.kind);
        values_.writeString(kept.name, kPartDepth);
        writeParsed(kept, [&](const Json& root) { return KeptText{out_}.writeRestOfPart(root, kPartDepth, ", "); });
        if (needsTable(kept)) {
            out_ += ", ";
            values_.writeKey(kKeptRefs);
            writeTable(kept);
        }
    }

    void writePart(const KeptValue& kept) {
        out_ += separatorOfPart();
        openPart(kept);
        out_ += '}';
    }

    template <class Write>
    void writeParsed(const KeptValue& kept, Write write) {
        ParsedFile file;
        if (!isUtf8(kept.name) || !parseDocument(kept.text, "", kept.text.size(), file) || !write(file.root)) {
            refuseDamaged(kept);
        }
    }

    /// One that still means the same needs none.
    [[nodiscard]] bool needsEntry(const KeptReference& reference) const {
        const ValueWriter::Reference now = referenceTo_(reference.member);
        return now.isNull() || (reference.saveId.empty() ? now.number == 0 || now.number != reference.ref
                                                         : saveIds_.nameOfLive(reference.member) != reference.saveId);
    }

    [[nodiscard]] bool needsTable(const KeptValue& kept) const {
        bool any = false;
        for (const KeptReference& reference : kept.references) {
            any = any || needsEntry(reference);
        }
        return any;
    }

    void writeTable(const KeptValue& kept) {
        constexpr std::size_t depth = 8; // at most
        std::set<std::pair<std::uint32_t, std::string_view>> written;
        out_ += '[';
        for (const KeptReference& reference : kept.references) {
            if (!needsEntry(reference)) {
                continue;
            }
            out_ += written.empty() ? "[" : ", [";
            if (!written.emplace(reference.saveId.empty() ? reference.ref : 0, reference.saveId).second) {
                refuseDamaged(kept);
            }
            if (reference.saveId.empty()) {
                out_ += toText(reference.ref);
            } else {
                values_.writeString(reference.saveId, depth);
            }
            out_ += ", ";
            values_.writeReference(reference.member, depth);
            out_ += ']';
        }
        out_ += ']';
    }

    void refuseDamaged(const KeptValue& kept) { refuse(kept, "it has been changed into what no save could hold"); }

    void refuse(const KeptValue& kept, std::string_view cause) {
        if (problem_.empty()) {
            problem_ = join(
                {"a load has kept the unknown ", clipped(kept.kind, 20), " ", inQuotes(kept.name), ", and ", cause});
        }
    }

    std::string& out_;
    ValueWriter& values_;
    const SaveIds& saveIds_;
    ValueWriter::Naming referenceTo_;
    const KeptValue* class_ = nullptr;
    std::vector<const KeptValue*> parts_; // contexts and local components
    std::vector<const KeptValue*> effects_;
    std::size_t written_ = 0; // elements of the object's list
    std::size_t nextPart_ = 0;
    std::size_t nextEffect_ = 0;
    std::vector<const KeptValue*> tables_;
    std::string problem_;
};

} // namespace gamekit::detail
