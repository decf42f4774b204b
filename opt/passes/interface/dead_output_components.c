/* Cuts from each output the last elements or members, if no code names them. The next stage must not declare them
 * either, which dead-input-components sees to. */
#include "opt/transforms/unused_tail.h"

static void run(Pass *pass)
{
    for_each_global(global, pass->module) {
        StageVariable output;
        if (describe_stage_variable(global, SpvStorageClassOutput, &output))
            cut_unused_tail(pass, &output);
    }
}

const PassInfo pass_dead_output_components = {
    .name = "dead-output-components",
    .summary = "Cut the unwritten last elements and members from outputs",
    .run = run,
    .is_essential = true,
};
