#pragma once

// The model states the rules in the plainest way: maps, recursion and copies, with no thought for speed.

#include "../contender.hpp"
#include "../props.hpp"

#include <gamekit/entity/entity_state.hpp>

#include <exception>

namespace model::naive {

/// A refused call, with a bit for each type of error that would be fair.
struct Refusal {
    unsigned bits = 0;
};

inline unsigned when(bool fault, unsigned bits) {
    return fault ? bits : 0;
}

inline unsigned unless(bool fine, unsigned bits) {
    return fine ? 0 : bits;
}

inline void refuse(unsigned bits) {
    if (bits != 0) {
        throw Refusal{bits};
    }
}

/// Lets work go on past exceptions, and keeps the first.
struct Errors {
    template <class Work>
    void run(const Work& work) {
        try {
            work();
        } catch (...) {
            first = first ? first : std::current_exception();
        }
    }

    void rethrow() const {
        if (first) {
            std::rethrow_exception(first);
        }
    }

    std::exception_ptr first;
};

/// Counts itself while it lives.
class Raised {
public:
    explicit Raised(int& counter) : counter_{++counter} {}
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;
    ~Raised() { --counter_; }

private:
    int& counter_;
};

/// A store's key, as its number.
struct Key {
    explicit Key(unsigned key) : number{key} {}
    Key(const gamekit::ComponentKey<int>& key) : number{2 * static_cast<unsigned>(&key - PLAIN)} {}
    Key(const gamekit::ComponentKey<Token>& key) : number{(2 * static_cast<unsigned>(&key - TOKENS)) + 1} {}

    unsigned number;
};

struct KeyedValue {
    Key key;
    Token value;
};

} // namespace model::naive
