#pragma once

#include "../../core/detail/fail.hpp"
#include "../../core/detail/vector.hpp"
#include "name_index.hpp"
#include "phase.hpp"

#include <cstddef>
#include <string>
#include <utility>

namespace gamekit::detail {

/// Orders phases by taking, again and again, the lowest rank among those that wait for nothing.
class PhaseSorter {
public:
    /// Throws for an undeclared dependency.
    PhaseSorter(Phase* lastRanked, std::size_t count, const NameIndex& names) : nodes_(count) {
        for (Phase* phase = lastRanked; phase != nullptr; phase = phase->rankedBefore) {
            phase->rank = --count;
            nodes_[count].phase = phase;
        }
        for (Node& node : nodes_) {
            for (const std::string& name : node.phase->after) {
                const auto* const dependency = static_cast<const Phase*>(names.find(name));
                if (dependency == nullptr) {
                    fail<MissingRegistration>({kOperation}, {"phase \"", node.phase->name, "\" runs after \"", name,
                                                             "\", which is not declared; add it with addPhase"});
                }
                node.waitsFor.push_back(dependency->rank);
                nodes_[dependency->rank].followers.push_back(node.phase->rank);
            }
        }
    }

    /// Throws for a cycle.
    [[nodiscard]] Vector<Phase*> sorted() && {
        for (const Node& node : nodes_) {
            if (node.waitsFor.empty()) {
                addReady(node.phase->rank);
            }
        }
        Vector<Phase*> order;
        while (!ready_.empty()) {
            const Node& next = nodes_[takeReady()];
            order.push_back(next.phase);
            for (const std::size_t follower : next.followers) {
                ++nodes_[follower].satisfied;
                if (!isBlocked(follower)) {
                    addReady(follower);
                }
            }
        }
        if (order.size() != nodes_.size()) {
            failWithCycle();
        }
        return order;
    }

private:
    static constexpr const char* kOperation = "PhaseSchedule::run";

    struct Node {
        Phase* phase = nullptr;
        Vector<std::size_t> waitsFor;
        Vector<std::size_t> followers;
        std::size_t satisfied = 0;
    };

    [[nodiscard]] bool isBlocked(std::size_t rank) const noexcept {
        return nodes_[rank].satisfied != nodes_[rank].waitsFor.size();
    }

    // ready_ is a binary heap. std::push_heap would bring <algorithm> into every file of a game.
    void addReady(std::size_t rank) {
        std::size_t place = ready_.size();
        ready_.push_back(rank);
        for (; place > 0 && rank < ready_[(place - 1) / 2]; place = (place - 1) / 2) {
            std::swap(ready_[place], ready_[(place - 1) / 2]);
        }
    }

    std::size_t takeReady() noexcept {
        const std::size_t lowest = std::exchange(ready_[0], ready_.back());
        ready_.pop_back();
        for (std::size_t place = 0, child = 1; child < ready_.size(); place = child, child = (2 * child) + 1) {
            child += child + 1 < ready_.size() && ready_[child + 1] < ready_[child] ? 1U : 0U;
            if (ready_[place] < ready_[child]) {
                break;
            }
            std::swap(ready_[place], ready_[child]);
        }
        return lowest;
    }

    [[noreturn]] GAMEKIT_DETAIL_COLD void failWithCycle() const {
        Vector<std::size_t> blocker(nodes_.size());
        std::size_t blocked = 0;
        for (std::size_t rank = nodes_.size(); rank-- > 0;) {
            blocked = isBlocked(rank) ? rank : blocked;
            for (const std::size_t dependency : nodes_[rank].waitsFor) {
                blocker[rank] = isBlocked(dependency) ? dependency : blocker[rank];
            }
        }
        // Every blocked phase waits for another, so a walk as long as the graph ends inside a cycle.
        for (std::size_t step = 0; step < nodes_.size(); ++step) {
            blocked = blocker[blocked];
        }
        std::size_t first = blocked;
        for (std::size_t rank = blocker[blocked]; rank != blocked; rank = blocker[rank]) {
            first = rank < first ? rank : first;
        }
        std::string path = join({"\"", nodes_[first].phase->name, "\""});
        std::size_t rank = first;
        do {
            rank = blocker[rank];
            path += join({" -> \"", nodes_[rank].phase->name, "\""});
        } while (rank != first);
        fail<InvalidOperation>({kOperation}, {"the phases form a cycle, each waiting for the next: ", path,
                                              "; remove one of these dependencies"});
    }

    Vector<Node> nodes_; // by rank
    Vector<std::size_t> ready_;
};

} // namespace gamekit::detail
