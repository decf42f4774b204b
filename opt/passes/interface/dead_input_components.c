/* Cuts from each input the last elements or members, if nothing reads them. Only a vertex shader's inputs by default:
 * any other stage would no longer match the one before it, until dead-output-components has run there. */
#include "opt/analysis/interface.h"
#include "opt/transforms/unused_tail.h"

enum {
    SETTING_ALL_STAGES,
};

static void run(Pass *pass)
{
    for_each_global(global, pass->module) {
        StageVariable input;
        if (describe_stage_variable(global, SpvStorageClassInput, &input) && !matters_unused(pass, global) &&
            (input.model == SpvExecutionModelVertex || pass->settings[SETTING_ALL_STAGES]))
            cut_unused_tail(pass, &input);
    }
}

const PassInfo pass_dead_input_components = {
    .name = "dead-input-components",
    .summary = "Cut the unread last elements and members from inputs",
    .run = run,
    .settings = {[SETTING_ALL_STAGES] = {"all-stages", 0}},
    .is_essential = true,
};
