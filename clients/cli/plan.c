#include "clients/cli/plan.h"

#include "clients/cli/conflicts.h"
#include "clients/cli/files.h"
#include "clients/cli/jobs_file.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

/* A search of one input folder. Paths in it are relative to that folder. */
typedef struct Walk {
    Plan *plan;
    const Arguments *arguments;
    const char *root;
    char *canonical_output;
    StringPool folders; /* those found so far, which is also the list of those to visit */
} Walk;

void plan_add(Plan *plan, Job job)
{
    if (plan->job_count == plan->capacity) {
        plan->capacity = plan->capacity * 2 + 1;
        plan->jobs = reallocate(plan->jobs, plan->capacity * sizeof(Job));
    }
    plan->jobs[plan->job_count++] = job;
}

static void add_into_folder(Plan *plan, const Arguments *arguments, const char *input, const char *name)
{
    const char *output = string_pool_keep(&plan->strings, path_join(arguments->output, name));
    plan_add(plan, (Job){.input = input, .output = output, .options = arguments->options});
}

static bool ends_with(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static bool is_module_name(const char *name)
{
    return ends_with(name, ".spv") && !ends_with(name, ".dbg.spv");
}

/* A link to a folder is not one, or the walk could go round in circles. */
static bool is_real_folder(const char *path, uv_dirent_type_t type)
{
    if (type != UV_DIRENT_UNKNOWN)
        return type == UV_DIRENT_DIR;
    uv_fs_t request;
    bool is_folder = uv_fs_lstat(NULL, &request, path, NULL) == 0 && S_ISDIR(request.statbuf.st_mode);
    uv_fs_req_cleanup(&request);
    return is_folder;
}

/* With the output inside the input, a second run would otherwise take the first one's results as inputs. */
static bool is_output_folder(const Walk *walk, const char *path)
{
    char *canonical = path_canonical(path);
    bool same = strcmp(canonical, walk->canonical_output) == 0;
    free(canonical);
    return same;
}

static void visit_entry(Walk *walk, const char *folder, const uv_dirent_t *entry)
{
    char *relative = path_join(folder, entry->name);
    char *path = path_join(walk->root, relative);
    if (is_real_folder(path, entry->type)) {
        if (!is_output_folder(walk, path))
            string_pool_keep(&walk->folders, copy_string(relative));
    } else if (is_module_name(entry->name) && (entry->type == UV_DIRENT_FILE || !path_is_special(path))) {
        add_into_folder(walk->plan, walk->arguments, string_pool_keep(&walk->plan->strings, copy_string(path)),
                        relative);
    }
    free(path);
    free(relative);
}

static bool visit_folder(Walk *walk, const char *folder, Problem *problem)
{
    char *path = path_join(walk->root, folder);
    uv_fs_t request;
    int status = uv_fs_scandir(NULL, &request, path, 0, NULL);
    if (status < 0)
        refuse(problem, "cannot read the folder %s: %s", path, uv_strerror(status));
    for (uv_dirent_t entry; status >= 0 && uv_fs_scandir_next(&request, &entry) == 0;)
        visit_entry(walk, folder, &entry);
    uv_fs_req_cleanup(&request);
    free(path);
    return status >= 0;
}

static int compare_inputs(const void *left, const void *right)
{
    return strcmp(((const Job *)left)->input, ((const Job *)right)->input);
}

static bool add_tree(Plan *plan, const Arguments *arguments, const char *root, Problem *problem)
{
    size_t first = plan->job_count;
    Walk walk = {plan, arguments, root, path_canonical(arguments->output), {0}};
    string_pool_keep(&walk.folders, copy_string(""));
    bool readable = true;
    for (size_t i = 0; readable && i < walk.folders.count; i++)
        readable = visit_folder(&walk, walk.folders.strings[i], problem);
    string_pool_free(&walk.folders);
    free(walk.canonical_output);

    if (!readable)
        return false;
    if (plan->job_count == first)
        return refuse(problem, "there is no *.spv file under %s", root);
    qsort(plan->jobs + first, plan->job_count - first, sizeof(Job), compare_inputs);
    return true;
}

static bool is_input_folder(const char *input)
{
    return !path_is_stdin(input) && path_is_folder(input);
}

static bool add_inputs_into_folder(Plan *plan, const Arguments *arguments, Problem *problem)
{
    plan->makes_folders = true;
    for (size_t i = 0; i < arguments->input_count; i++) {
        const char *input = arguments->inputs[i];
        if (path_is_stdin(input))
            return refuse(problem, "stdin has no name to take in the folder %s; give -o a file", arguments->output);
        if (!is_input_folder(input))
            add_into_folder(plan, arguments, input, path_last_part(input));
        else if (!add_tree(plan, arguments, input, problem))
            return false;
    }
    return true;
}

static bool add_inputs(Plan *plan, const Arguments *arguments, Problem *problem)
{
    const char *output = arguments->output;
    bool to_stdout = path_is_stdout(output);
    if (!to_stdout && (ends_with(output, "/") || path_is_folder(output)))
        return add_inputs_into_folder(plan, arguments, problem);

    if (arguments->input_count == 1 && !is_input_folder(arguments->inputs[0])) {
        plan_add(plan, (Job){.input = arguments->inputs[0], .output = output, .options = arguments->options});
        return true;
    }
    if (to_stdout)
        return refuse(problem, "only one module can go to stdout; give -o a folder");
    return refuse(problem, "several modules cannot share the output %s; to name a folder, write -o %s/", output,
                  output);
}

bool plan_make(Plan *plan, const Arguments *arguments, Problem *problem)
{
    *plan = (Plan){0};
    bool listed =
        arguments->jobs_file ? jobs_file_read(plan, arguments, problem) : add_inputs(plan, arguments, problem);
    return listed && check_for_conflicts(plan, arguments, problem);
}

void plan_free(Plan *plan)
{
    free(plan->jobs);
    string_pool_free(&plan->strings);
}
