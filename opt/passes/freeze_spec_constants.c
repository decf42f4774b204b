/* Fixes every spec constant at its default, and folds what is computed from them. */
#include "opt/transforms/spec_constants.h"

static Inst *choose_default(Pass *pass, Inst *spec, void *context)
{
    (void)context;
    return spec_default(pass->module, spec);
}

static void run(Pass *pass)
{
    resolve_spec_constants(pass, choose_default, NULL);
}

const PassInfo pass_freeze_spec_constants = {
    .name = "freeze-spec-constants",
    .summary = "Fix every spec constant at its default",
    .run = run,
    .is_essential = true,
};
