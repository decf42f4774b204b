/* Gives each derived pointer the storage class of the pointer that it comes from. HLSL front ends leave Function there,
 * since the language has no such notion. The reader accepts that only for a pipeline that has this pass. */
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"

static void run(Pass *pass)
{
    for_each_defined_function(function, pass->module) {
        cfg_analyze(function);
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                bool derives =
                    (is_access_chain(inst) || inst->op == SpvOpCopyObject) && inst->type->op == SpvOpTypePointer;
                if (derives && storage_class(inst) != storage_class(arg(inst, 0)) && pass_step(pass))
                    edit_retype(pass, inst,
                                type_pointer(pass->module, storage_class(arg(inst, 0)), pointee_type(inst)));
            }
        }
    }
    pass->module->is_unlegalized &= pass->rewrites == pass->rewrites_allowed;
}

const PassInfo pass_fix_storage_class = {
    .name = "fix-storage-class",
    .summary = "Give derived pointers the storage class of their base",
    .run = run,
    .is_essential = true,
    .takes_unlegalized = true,
};
