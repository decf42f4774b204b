/* The commands that run jobs on modules, in this process or on a daemon. */
#include "base/flags/command_line.h"
#include "clients/optimize/run.h"
#include "clients/output/messages.h"

static ExitStatus carry_out(RunPlan *plan, const Arguments *arguments)
{
    Run run;
    run_begin(&run, plan, arguments);
    if (plan->operation != OPERATION_VALIDATE)
        run_compile_sources(&run, plan, arguments);
    if (run.finished_count == plan->job_count)
        return run_end(&run);
    if (arguments->endpoint.text)
        run_remotely(&run, arguments);
    else
        run_locally(&run, arguments->parallelism);
    return run_end(&run);
}

static int plan_and_run(const CommandLine *line)
{
    RunPlan plan;
    Problem problem;
    ExitStatus status = STATUS_USAGE_OR_IO;
    if (plan_make(&plan, line->arguments, &problem))
        status = carry_out(&plan, line->arguments);
    else
        print_error("%s", problem.text);
    plan_free(&plan);
    return (int)status;
}

#define RUNS_JOBS                                                                                                      \
    .size = sizeof(Arguments), .takes_operands = true, .check = arguments_check, .run = plan_and_run,                  \
    .release = arguments_free

const Command optimize_command = {
    .summary = "Optimize SPIR-V and keep its debug info true",
    .usage = "[options] IN -o OUT\n[options] IN... -o DIR/\n[options] --jobs=FILE\nCOMMAND [--help] ...",
    .description =
        "Optimizes SPIR-V, and keeps its debug info true. IN is a module, a shader's source, a folder of *.spv files,\n"
        "or - for stdin. OUT may be IN if that is a module. Presets and passes run in the order given; with none, no\n"
        "pass runs. It takes spirv-opt's flags too.",
    .flags = optimize_flags,
    RUNS_JOBS,
};

const Command validate_command = {
    .name = "validate",
    .summary = "Check modules against the rules of SPIR-V",
    .usage = "[options] IN...\n[options] --jobs=FILE",
    .description =
        "Checks modules against the rules of SPIR-V. IN is a module, a folder of *.spv files, or - for stdin.",
    .flags = validate_flags,
    RUNS_JOBS,
};

const Command lint_command = {
    .name = "lint",
    .summary = "Give the warnings about modules, and write none",
    .usage = "[options] IN...\n[options] --jobs=FILE",
    .description =
        "Gives the errors and warnings that optimizing would. IN is a module, a shader's source, a folder of *.spv\n"
        "files, or - for stdin.",
    .flags = lint_flags,
    RUNS_JOBS,
};
