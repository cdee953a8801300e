#pragma once

#include "../../core/detail/hash_index.hpp"
#include "../../core/detail/vector.hpp"
#include "phase.hpp"

#include <cstddef>

namespace gamekit::detail {

// A group is a stretch of a phase's systems that all declare their keys. Within it, a system waits for the last one
// before it that writes a key that it uses. If it writes the key, it waits instead for those that have read it since.
// That orders every two systems that conflict, with at most two waits for each declaration.

/// The two systems go by their positions in the phase.
struct Wait {
    std::size_t earlier;
    std::size_t later;
    const KeyBase* key;
};

/// Where the group that starts at `first` ends. Removed systems don't end it.
inline std::size_t endOfGroup(const Phase& phase, std::size_t first) noexcept {
    while (first < phase.systems.size() && (phase.systems[first]->declares || phase.systems[first]->removed)) {
        ++first;
    }
    return first;
}

/// Calls `visit(wait)` for each wait within a group, by ascending `later`. Two systems may have one for each key.
template <class Visitor>
void eachWait(const Phase& phase, std::size_t first, std::size_t end, Visitor visit) {
    struct Users {
        const KeyBase* key;
        std::size_t writer; // `end` for none
        Vector<std::size_t> readers;
    };
    Vector<Users> keys;
    HashIndex<std::size_t> numbers; // from 1
    for (std::size_t later = first; later < end; ++later) {
        if (phase.systems[later]->removed) {
            continue;
        }
        for (const KeyUse& use : phase.systems[later]->uses) {
            const std::size_t hash = hashOfAddress(use.key);
            std::size_t number = numbers.find(hash, [&](std::size_t each) { return keys[each - 1].key == use.key; });
            if (number == 0) {
                keys.push_back({use.key, end, {}});
                numbers.add(hash, number = keys.size());
            }
            Users& users = keys[number - 1];
            if (users.writer != end && (use.access == KeyAccess::Read || users.readers.empty())) {
                visit(Wait{users.writer, later, use.key});
            }
            if (use.access == KeyAccess::Read) {
                users.readers.push_back(later);
                continue;
            }
            for (const std::size_t reader : users.readers) {
                visit(Wait{reader, later, use.key});
            }
            users.readers.clear();
            users.writer = later;
        }
    }
}

} // namespace gamekit::detail
