#pragma once

#include "../../../wire/wire_reader.hpp"
#include "../../../wire/wire_writer.hpp"
#include "frame.hpp"
#include "passport.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gamekit::net::detail {

/// The latest hosts of a match. A guest may miss one, so it takes this to say which of its ticks still stand.
class Lineage {
public:
    /// That of the present host.
    [[nodiscard]] std::uint64_t firstTick() const noexcept { return hosts_.empty() ? 0 : hosts_.back().firstTick; }

    void add(const Passport& host, std::uint64_t tick) {
        const std::uint64_t place = hosts_.empty() ? 0 : hosts_.back().name;
        const SeatKey name = host.keyFor((place ^ tick) | (std::uint64_t{1} << 63));
        if (hosts_.size() == kMostHosts) {
            hosts_.erase(hosts_.begin());
        }
        hosts_.push_back({tick, WireReader{name}.fixed(8)});
    }

    /// The first tick that the two may have played differently.
    [[nodiscard]] std::uint64_t partingFrom(const Lineage& other) const noexcept {
        std::uint64_t parting = kMaxTick;
        for (const auto& [own, others] : {std::pair{&hosts_, &other.hosts_}, std::pair{&other.hosts_, &hosts_}}) {
            auto host = own->rbegin();
            for (; host != own->rend() && std::find(others->begin(), others->end(), *host) == others->end(); ++host) {
                parting = (std::min)(parting, host->firstTick);
            }
        }
        return parting;
    }

    void write(WireWriter& out) const {
        out.number(hosts_.size());
        for (const Host& host : hosts_) {
            out.number(host.firstTick);
            out.fixed(host.name, 8);
        }
    }

    static Lineage read(WireReader& in) {
        Lineage lineage;
        lineage.hosts_.resize(static_cast<std::size_t>(in.number(kMostHosts)));
        for (Host& host : lineage.hosts_) {
            host = {in.number(kMaxTick), in.fixed(8)};
        }
        return lineage;
    }

private:
    static constexpr std::size_t kMostHosts = 64;

    struct Host {
        bool operator==(const Host&) const = default;

        std::uint64_t firstTick = 0;
        std::uint64_t name = 0;
    };

    std::vector<Host> hosts_;
};

} // namespace gamekit::net::detail
