#include "clients/optimize/plan.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/compile/batch.h"
#include "clients/symbols/twins.h"

#include <stdlib.h>

void plan_add(RunPlan *plan, PlannedJob job)
{
    if (plan->job_count == plan->capacity) {
        plan->capacity = plan->capacity * 2 + 1;
        plan->jobs = reallocate(plan->jobs, plan->capacity * sizeof(PlannedJob));
    }
    plan->jobs[plan->job_count++] = job;
}

static void add_file(RunPlan *plan, const Arguments *arguments, const char *input, const char *name)
{
    char *module_name = format_string("%s%s", name, is_source_file(input) ? ".spv" : "");
    const char *output =
        arguments->output ? string_list_add(&plan->strings, path_join(arguments->output, module_name)) : NULL;
    free(module_name);
    plan_add(plan, (PlannedJob){.input = input, .output = output, .options = arguments->options});
}

static bool is_module_name(const char *name)
{
    return path_ends_with(name, ".spv") && !is_twin_name(name);
}

static bool add_tree(RunPlan *plan, const Arguments *arguments, const char *root, Problem *problem)
{
    StringList names = {0};
    /* With the output inside the input, a second run would otherwise take the first one's results as inputs. */
    bool found = find_files(root, arguments->output, is_module_name, &names, problem) &&
                 (names.count > 0 || refuse(problem, "there is no *.spv file under %s", root));
    for (size_t i = 0; found && i < names.count; i++) {
        const char *input = string_list_add(&plan->strings, path_join(root, names.strings[i]));
        add_file(plan, arguments, input, names.strings[i]);
    }
    string_list_free(&names);
    return found;
}

static bool is_input_folder(const char *input)
{
    return !path_is_stdin(input) && path_is_folder(input);
}

static bool add_files_and_trees(RunPlan *plan, const Arguments *arguments, Problem *problem)
{
    plan->makes_folders = true;
    for (size_t i = 0; i < arguments->input_count; i++) {
        const char *input = arguments->inputs[i];
        if (path_is_stdin(input) && arguments->output)
            return refuse(problem, "stdin has no name to take in the folder %s; give -o a file", arguments->output);
        if (!is_input_folder(input))
            add_file(plan, arguments, input, path_last_part(input));
        else if (!add_tree(plan, arguments, input, problem))
            return false;
    }
    return true;
}

static bool add_inputs(RunPlan *plan, const Arguments *arguments, Problem *problem)
{
    const char *output = arguments->output;
    if (!output)
        return add_files_and_trees(plan, arguments, problem);
    bool to_stdout = path_is_stdout(output);
    if (!to_stdout && (path_ends_with(output, "/") || path_is_folder(output)))
        return add_files_and_trees(plan, arguments, problem);

    if (arguments->input_count == 1 && !is_input_folder(arguments->inputs[0])) {
        plan_add(plan, (PlannedJob){.input = arguments->inputs[0], .output = output, .options = arguments->options});
        return true;
    }
    if (to_stdout)
        return refuse(problem, "only one module can go to stdout; give -o a folder");
    return refuse(problem, "several modules cannot share the output %s; to name a folder, write -o %s/", output,
                  output);
}

static bool place_twins(RunPlan *plan, Problem *problem)
{
    for (PlannedJob *job = plan->jobs; job != plan->jobs + plan->job_count; job++) {
        if (job->options.debug_info != DEBUG_INFO_SPLIT || plan->symbols)
            continue;
        if (path_is_stdout(job->output) || path_is_special(job->output))
            return refuse(problem, "a debug twin cannot go beside the output %s; add --symbols=DIR", job->output);
        job->twin = string_list_add(&plan->strings, twin_path_beside(job->output));
    }
    return true;
}

bool plan_make(RunPlan *plan, const Arguments *arguments, Problem *problem)
{
    *plan =
        (RunPlan){.operation = arguments->operation, .jobs_file = arguments->jobs_file, .symbols = arguments->symbols};
    bool listed =
        arguments->jobs_file ? jobs_file_read(plan, arguments, problem) : add_inputs(plan, arguments, problem);
    return listed && place_twins(plan, problem) && check_for_conflicts(plan, arguments, problem);
}

void plan_free(RunPlan *plan)
{
    free(plan->jobs);
    string_list_free(&plan->strings);
}
