/* Gives each value the storage class, layout and image format of what it comes from. The reader accepts a module where
 * they disagree only for a pipeline that has this pass, which then runs first. No later pass could work on a module
 * that is half mended, so it ignores the limit on rewrites. */
#include "opt/edit/edit.h"
#include "opt/transforms/settle_types.h"

static void run(Pass *pass)
{
    for_each_defined_function(function, pass->module) {
        if (settle_types(pass, function))
            pass_step(pass);
    }
    pass->module->is_unlegalized = false;
}

const PassInfo pass_fix_storage_class = {
    .name = "fix-storage-class",
    .summary = "Give each value the storage class, layout and image format of its source",
    .run = run,
    .is_essential = true,
    .takes_unlegalized = true,
};
