/* Gives each function a single return. The inliner does the same for its callees, through merge_returns(). */
#include "opt/transforms/structure.h"

static void run(Pass *pass)
{
    for_each_defined_function(function, pass->module) {
        if (has_early_return(function) && can_merge_returns(function) && pass_step(pass))
            merge_returns(pass, function);
    }
}

const PassInfo pass_merge_return = {
    .name = "merge-return",
    .summary = "Give each function a single return",
    .run = run,
};
