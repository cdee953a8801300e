#pragma once

#include "query_access.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_NOINLINE GAMEKIT_DETAIL_BODY void requireDeclaredTerms(const DeclaredSystems& systems,
                                                                      const char* operation, const TermKeys* keys,
                                                                      std::size_t count, ReadTerms read) {
    for (std::size_t term = 0; term < count; ++term) {
        if (keys[term].relation != nullptr) {
            systems.requireDeclared(operation, *keys[term].relation, KeyAccess::Read);
        }
        systems.requireDeclared(operation, *keys[term].values,
                                (read & readTermIf(true, term)) != 0 ? KeyAccess::Read : KeyAccess::Write);
    }
}

} // namespace gamekit::detail
