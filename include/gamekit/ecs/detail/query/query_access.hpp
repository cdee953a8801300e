#pragma once

#include "../threads/workers.hpp"
#include "query_terms.hpp"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace gamekit::detail {

// Which of its keys a pass only reads, for the checks in a system that declares its own.

/// A bit for each term that is only read. A term beyond the bits counts as written.
using ReadTerms = std::uint64_t;

constexpr ReadTerms readTermIf(bool read, std::size_t position) noexcept {
    return read && position < 64 ? ReadTerms{1} << position : 0;
}

/// A generic visitor can't be asked whether it takes a const value: its body would be compiled for one, and may fail.
template <class Visitor>
concept NamesItsParameters = !std::is_class_v<Visitor> || requires { &Visitor::operator(); };

template <class Visitor, class Id, class... Arguments>
concept TakesWithOrWithoutId = requires(Visitor& visitor, Arguments... arguments) { visitor(arguments...); } ||
                               requires(Visitor& visitor, Id id, Arguments... arguments) { visitor(id, arguments...); };

/// What a visitor is given for a term, as it is or made const.
template <class T, bool Const>
using TermValue = std::conditional_t<Const, const typename Term<T>::Value, typename Term<T>::Value>;

template <class T, bool Const>
using TermArgument = std::conditional_t<Term<T>::kRequired, TermValue<T, Const>&, TermValue<T, Const>*>;

/// A visitor's argument, which is a reference or a pointer, with its value const.
template <class Argument>
using ConstArgument = std::conditional_t<std::is_reference_v<Argument>, const std::remove_reference_t<Argument>&,
                                         const std::remove_pointer_t<std::remove_reference_t<Argument>>*>;

void requireDeclaredTerms(const DeclaredSystems& systems, const char* operation, const TermKeys* keys,
                          std::size_t count, ReadTerms read);

} // namespace gamekit::detail

#ifndef GAMEKIT_COMPILED
#include "query_access.ipp"
#endif
