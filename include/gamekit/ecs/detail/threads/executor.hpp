#pragma once

#include <cstddef>
#include <type_traits>

namespace gamekit::detail {

/// What a game's executor is given to run. All of a call's tasks are alike: each takes whatever work there is.
class Task {
public:
    /// `work` must outlive this.
    template <class Work>
    [[nodiscard]] static Task of(const Work& work) noexcept {
        return Task{&work, [](const void* typed) noexcept { (*static_cast<const Work*>(typed))(); }};
    }

    void operator()(std::size_t /*number*/) const noexcept { run_(work_); }

private:
    Task(const void* work, void (*run)(const void*) noexcept) noexcept : work_{work}, run_{run} {}

    const void* work_;
    void (*run_)(const void*) noexcept;
};

/// A game's executor, of any type.
class AnyExecutor {
public:
    virtual void operator()(std::size_t count, const Task& task) const = 0;

protected:
    ~AnyExecutor() = default;
};

template <class Executor>
class BorrowedExecutor final : public AnyExecutor {
    static_assert(std::is_invocable_v<Executor&, const std::size_t&, const Task&>,
                  "write the executor as [](std::size_t count, const auto& task) {...}");

public:
    explicit BorrowedExecutor(Executor& executor) noexcept : executor_{executor} {}

    void operator()(const std::size_t count, const Task& task) const override {
        static_cast<void>(executor_(count, task));
    }

private:
    Executor& executor_;
};

} // namespace gamekit::detail
