#pragma once

// The section of the state that engines keep by themselves.

#include "../../../core/detail/fail.hpp"
#include "../../../core/detail/hasher.hpp"
#include "../schema_data.hpp"
#include "first_difference.hpp"

#include <cstddef>
#include <exception>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace gamekit::detail {

struct CapturedExternal {
    std::string name;
    std::vector<std::byte> bytes;
};

using CapturedExternals = Vector<CapturedExternal>;

inline const CapturedExternal* findExternal(const CapturedExternals& externals, std::string_view name) noexcept {
    for (const CapturedExternal& external : externals) {
        if (external.name == name) {
            return &external;
        }
    }
    return nullptr;
}

/// Gives each of the Schema's externals no bytes.
inline void listExternals(const SchemaData& schema, CapturedExternals& out) {
    out.resize(schema.externals.size());
    for (std::size_t number = 0; number < out.size(); ++number) {
        out[number].name = schema.externals[number].name;
        out[number].bytes.clear();
    }
}

inline void captureExternals(const SchemaData& schema, const World& world, CapturedExternals& out) {
    listExternals(schema, out);
    for (std::size_t number = 0; number < out.size(); ++number) {
        schema.externals[number].save(world, out[number].bytes);
    }
}

/// Loads them all, and returns why the first that refused did so, or nothing.
inline std::string loadExternals(const SchemaData& schema, World& world, const CapturedExternals& externals,
                                 FirstError& errors) {
    std::string problem;
    for (const External& external : schema.externals) {
        errors.run([&] {
            const std::vector<std::byte>& bytes = findExternal(externals, external.name)->bytes;
            bool taken = true;
            std::string why;
#if GAMEKIT_DETAIL_EXCEPTIONS
            try {
                external.load(world, bytes, taken);
            } catch (const std::bad_alloc&) {
                throw;
            } catch (const std::exception& error) {
                taken = false;
                why = join({" (", error.what(), ")"});
            }
#else
            external.load(world, bytes, taken);
#endif
            if (!taken && problem.empty()) {
                problem =
                    join({"the external \"", external.name, "\" refused its ", toText(bytes.size()), " bytes", why,
                          "; the World has all the rest of the new state, so restore or load one that it takes"});
            }
        });
    }
    return problem;
}

/// Adds nothing if there are none.
inline void hashExternals(Hasher& hasher, const CapturedExternals& externals) noexcept {
    std::uint64_t sum = 0;
    for (const CapturedExternal& external : externals) {
        Hasher one;
        one.add(external.name);
        one.add(std::string_view{reinterpret_cast<const char*>(external.bytes.data()), external.bytes.size()});
        sum += one.digest();
    }
    if (!externals.empty()) {
        hasher.add(sum);
    }
}

/// Both have the same names.
inline void diffExternals(const CapturedExternals& left, const CapturedExternals& right, FirstDifference& first) {
    for (const CapturedExternal& external : left) {
        const std::vector<std::byte>& a = external.bytes;
        const std::vector<std::byte>& b = findExternal(right, external.name)->bytes;
        std::size_t at = 0;
        while (at < a.size() && at < b.size() && a[at] == b[at]) {
            ++at;
        }
        const auto shown = [at](const std::vector<std::byte>& bytes) {
            return at < bytes.size() ? toText(static_cast<std::uint64_t>(bytes[at])) : kAbsentText;
        };
        if (at < a.size() || at < b.size()) {
            first.report(kNoIndex, external.name, {join({"[", toText(at), "]"}), shown(a), shown(b)});
        }
    }
}

} // namespace gamekit::detail
