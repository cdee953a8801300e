// A battle of over 100,000 entities with no display. Start with state.hpp and rules.hpp.

#include "deploy.hpp"
#include "options.hpp"
#include "report.hpp"
#include "rules.hpp"
#include "state.hpp"

#include <gamekit/fmt.hpp>
#include <gamekit/json.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace fleet {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

class Battle {
public:
    explicit Battle(const Options& options) : schedule_{makeSchedule(radar_, onThreads(options.threads))} {
        if (options.threads > 1) {
            ticker_.setExecutor(onThreads(options.threads));
        }
        schema_.registerStores(world_);
        world_.events().on(DAMAGE, [this](const Damage& damage) { takeDamage(world_, damage); });
        if (options.loadPath.empty()) {
            deploy(world_, definitions_, options.ships.value_or(DEFAULT_SHIPS));
        } else {
            load(options.loadPath);
        }
        if (options.syncTest) {
            const auto runTick = [this](std::uint64_t tick) {
                ticker_.rewind(tick);
                node_.tick();
            };
            syncTest_.emplace(schema_, world_, /*depth*/ 2, runTick, ticker_.tickCount());
        }
    }

    /// Prints progress, and returns the time that the ticks took.
    Milliseconds play(std::uint32_t ticks) {
        // With no display to wait for, each pass stands for a frame at 25 a second: two ticks or three.
        constexpr std::chrono::milliseconds frame{40};
        const std::uint32_t ticksPerLine = std::max(ticks / 10, 1U);
        std::uint32_t played = 0;
        std::uint32_t printed = 0;
        Milliseconds total{};
        Milliseconds sinceLine{};
        printProgressHeading();
        printProgress(world_, "");
        while (played < ticks) {
            clock_.advance(frame, [&] {
                sinceLine += timedStep();
                ++played;
                if (played % ticksPerLine == 0 || played == ticks) {
                    printProgress(world_, fmt::format("{:.2f}", sinceLine.count() / (played - printed)));
                    total += std::exchange(sinceLine, {});
                    printed = played;
                }
                if (played == ticks) {
                    clock_.pause(); // drops the rest of this frame's ticks
                }
            });
        }
        return total;
    }

    void report(bool inspect) {
        printPicture(world_);
        printResult(world_, schema_);
        if (inspect) {
            printInsides(world_, schema_, schedule_);
        }
    }

    void save(const std::string& path) const { format_.saveFile(world_, path); }

private:
    void load(const std::string& path) {
        format_.loadFile(world_, path);
        // A load checks types and references; what the values mean is for the game to check.
        const Field* field = world_.getContext(FIELD);
        const Field largest = fieldFor(MOST_SHIPS);
        if (field == nullptr || field->columns < 1 || field->columns > largest.columns || field->rows < 1 ||
            field->rows > largest.rows) {
            throw LoadError{fmt::format("{}: the field must be from 1 by 1 to {} by {} cells", path, largest.columns,
                                        largest.rows)};
        }
        ticker_.resetTickCount(world_.getRequiredContext(TALLY).ticks);
    }

    Milliseconds timedStep() {
        const auto start = std::chrono::steady_clock::now();
        if (!syncTest_) {
            node_.tick();
        } else if (const std::optional<Desync> desync = syncTest_->step()) {
            throw std::runtime_error{"the sync test failed: " + desync->message()};
        }
        return std::chrono::steady_clock::now() - start;
    }

    Schema schema_ = makeSchema();
    Definitions definitions_ = makeDefinitions();
    SaveFormat format_{schema_, /*version*/ 1, definitions_};
    World world_;
    Radar radar_;
    PhaseSchedule schedule_;
    FixedStepClock clock_{60};
    TickNode node_;
    WorldTicker ticker_{node_, world_, schedule_, clock_.tickDelta()};
    std::optional<SyncTest> syncTest_;
};

void run(const Options& options) {
    if (options.help) {
        fmt::print("{}", USAGE);
        return;
    }
    Battle battle{options};
    const Milliseconds time = battle.play(options.ticks);
    battle.report(options.inspect);
    if (options.ticks != 0) {
        fmt::print("Time per tick: {:.2f} ms\n", time.count() / options.ticks);
        if (options.syncTest) {
            fmt::print("Sync test passed: every tick ended the same when replayed.\n");
        }
    }
    if (!options.savePath.empty()) {
        battle.save(options.savePath);
        fmt::print("Saved to {}\n", options.savePath);
    }
}

} // namespace
} // namespace fleet

int main(int argc, char** argv) {
    return examples::reportErrors("fleet", [&] { fleet::run(fleet::parseOptions({argc, argv})); });
}
