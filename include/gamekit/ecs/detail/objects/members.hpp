#pragma once

#include "../../../entity/detail/parts.hpp"
#include "../storage.hpp"
#include "admission.hpp"
#include "disposal.hpp"
#include "objects.hpp"
#include "spawner.hpp"
#include "trees.hpp"

#include <cstddef>

namespace gamekit::detail {

/// A World's data, and the parts that change who is in it. Commands are applied through these.
struct Members : Pinned {
    explicit Members(std::size_t capacity) noexcept : storage{capacity} {}

    Storage storage;
    KeyedParts contexts;
    Objects objects{*this, storage, contexts};
    Spawner spawner{storage, objects};
    Admission admission{storage, objects};
    Trees trees{storage, objects};
    Disposal disposal{storage, objects};
};

} // namespace gamekit::detail
