#include "clients/compat/attempt.hpp"

#include <array>
#include <atomic>
#include <cstdio>

namespace spvopt::compat
{
namespace
{

/* Hosts make an Optimizer for each shader, and often a thread too, so arenas belong to neither. */
class IdleOptimizers
{
  public:
    ~IdleOptimizers()
    {
        for (auto &slot : slots)
            optimizer_destroy(slot.exchange(nullptr));
    }

    ::Optimizer *take()
    {
        for (auto &slot : slots) {
            if (::Optimizer *optimizer = slot.exchange(nullptr))
                return optimizer;
        }
        return optimizer_create(0);
    }

    void give(::Optimizer *optimizer)
    {
        for (size_t i = 0; optimizer && i < slots.size(); i++)
            optimizer = slots[i].exchange(optimizer);
        optimizer_destroy(optimizer);
    }

  private:
    std::array<std::atomic<::Optimizer *>, 64> slots = {};
};

IdleOptimizers idle;

/* A report is not worth a job, and an exception cannot pass through the optimizer. The stream keeps its bad state. */
void write(std::ostream &stream, std::initializer_list<const char *> texts) noexcept
{
    try {
        for (const char *text : texts)
            stream << text;
    } catch (...) {
        return;
    }
}

} // namespace

Attempt::Attempt(Span input, const Options &options, Reports streams)
    : optimizer(idle.take(), [](::Optimizer *used) { idle.give(used); }), reports(streams)
{
    if (!optimizer)
        throw std::bad_alloc();
    optimizer_observe(optimizer.get(),
                      {this, reports.time_report ? enter_stage : nullptr, reports.print_all ? show_module : nullptr});
    const HostState host = host_state_set_aside();
    outcome = optimizer_run(optimizer.get(), input, &options);
    host_state_restore(&host);
}

bool Attempt::is_legal() const
{
    return optimizer_output_is_legal(optimizer.get());
}

void Attempt::show_module(void *context, const char *next_pass, const char *text) noexcept
{
    write(*static_cast<Attempt *>(context)->reports.print_all,
          {next_pass ? "; IR before pass " : "; IR after last pass", next_pass ? next_pass : "", "\n", text, "\n"});
}

void Attempt::enter_stage(void *context, const char *next) noexcept
{
    Attempt &attempt = *static_cast<Attempt *>(context);
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - attempt.stage_start;
    if (attempt.stage) {
        std::array<char, 80> line = {};
        (void)std::snprintf(line.data(), line.size(), "%-32s %10.3f ms\n", attempt.stage, elapsed.count());
        write(*attempt.reports.time_report, {line.data()});
    }
    attempt.stage = next;
    attempt.stage_start = std::chrono::steady_clock::now();
}

} // namespace spvopt::compat
