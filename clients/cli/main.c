/* spvopt: reads the command line, plans the jobs, and runs them here or on a daemon. */
#include "base/allocate.h"
#include "base/io/audience.h"
#include "base/os/interruption.h"
#include "base/os/process.h"
#include "clients/bazel/worker.h"
#include "clients/cli/status.h"
#include "clients/flags/help.h"
#include "clients/flags/response_files.h"
#include "clients/lsp/lsp.h"
#include "clients/optimize/local.h"
#include "clients/optimize/remote.h"
#include "clients/output/messages.h"
#include "clients/report/report.h"
#include "clients/symbols/symbolize.h"
#include "clients/watch/watch.h"
#include "opt/optimize.h"

#include <stdio.h>
#include <string.h>

static ExitStatus usage_error(const Problem *problem)
{
    print_error("%s", problem->text);
    return STATUS_USAGE_OR_IO;
}

static ExitStatus carry_out(const Plan *plan, const Arguments *arguments)
{
    Run run;
    run_begin(&run, plan, arguments);
    if (plan->job_count == 0)
        return run_end(&run);
    if (arguments->endpoint.text)
        run_remotely(&run, arguments);
    else
        run_locally(&run, arguments->parallelism);
    return run_end(&run);
}

static ExitStatus plan_and_run(const Arguments *arguments)
{
    Plan plan;
    Problem problem;
    ExitStatus status = plan_make(&plan, arguments, &problem) ? carry_out(&plan, arguments) : usage_error(&problem);
    plan_free(&plan);
    return status;
}

static ExitStatus act(const Arguments *arguments)
{
    switch (arguments->action) {
    case ACTION_RUN:
        return plan_and_run(arguments);
    case ACTION_LIST_WARNINGS:
        print_warnings();
        break;
    case ACTION_LIST_PASSES:
        print_passes();
        break;
    case ACTION_LIST_SPIRV_OPT_FLAGS:
        print_spirv_opt_flags();
        break;
    case ACTION_SHOW_HELP:
        print_help();
        break;
    case ACTION_SHOW_VERSION:
        printf("spvopt %s (build %s)\n", optimizer_version(), optimizer_build_id());
        break;
    }
    return fflush(stdout) == 0 ? STATUS_DONE : STATUS_USAGE_OR_IO;
}

static int run_command(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "report") == 0)
        return (int)report_command(argv + 1);
    if (argc > 1 && strcmp(argv[1], "symbolize") == 0)
        return (int)symbolize_command(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "status") == 0)
        return (int)status_command(argv + 1);
    if (argc > 1 && strcmp(argv[1], "watch") == 0)
        return (int)watch_command(argv + 1);
    if (argc > 1 && strcmp(argv[1], "lsp") == 0)
        return (int)lsp_command(argv + 1);
    if (argc > 1 && strcmp(argv[1], "help") == 0)
        return (int)act(&(Arguments){.action = ACTION_SHOW_HELP});

    Arguments arguments;
    Problem problem;
    ExitStatus status = arguments_read(&arguments, argc, argv, &problem) ? act(&arguments) : usage_error(&problem);
    arguments_free(&arguments);
    return (int)status;
}

int main(int argc, char **argv)
{
    (void)argc;
    os_fill_standard_streams();
    os_survive_failed_writes();
    audience_begin();
    interruption_begin();
    use_allocator_for_json();
    if (is_bazel_worker(argv))
        return (int)bazel_worker_command(argv);

    ExpandedLine line;
    Problem problem;
    int status = expand_response_files(&line, argv, &problem) ? run_command((int)line.count, line.words)
                                                              : (int)usage_error(&problem);
    expanded_line_free(&line);
    return status;
}
