/* One job of the optimizer, on an arena that an earlier job has warmed. */
#ifndef CLIENTS_COMPAT_ATTEMPT_HPP
#define CLIENTS_COMPAT_ATTEMPT_HPP

#include "clients/compat/core.hpp"

#include <chrono>
#include <memory>
#include <ostream>

namespace spvopt::compat
{

/* Either may be null. */
struct Reports {
    std::ostream *print_all = nullptr;
    std::ostream *time_report = nullptr;
};

class Attempt
{
  public:
    /* Runs it. `input` must outlive the Attempt. */
    Attempt(Span input, const Options &options, Reports streams);

    const Result &result() const
    {
        return *outcome;
    }

    bool succeeded() const
    {
        return outcome->outcome == OUTCOME_DONE;
    }

    /* Whether it gave a module in which legalization has nothing to mend. */
    bool is_legal() const;

  private:
    static void show_module(void *context, const char *next_pass, const char *text) noexcept;
    static void enter_stage(void *context, const char *next) noexcept;

    std::unique_ptr<::Optimizer, void (*)(::Optimizer *)> optimizer;
    const Result *outcome = nullptr;
    Reports reports;
    const char *stage = nullptr;
    std::chrono::steady_clock::time_point stage_start;
};

} // namespace spvopt::compat

#endif
