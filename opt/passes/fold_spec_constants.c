/* Folds each OpSpecConstantOp and OpSpecConstantComposite whose value no specialization can change. Never reads a
 * default. */
#include "opt/transforms/spec_constants.h"

static Inst *leave_open(Pass *pass, Inst *spec, void *context)
{
    (void)pass;
    (void)spec;
    (void)context;
    return NULL;
}

static void run(Pass *pass)
{
    resolve_spec_constants(pass, leave_open, NULL);
}

const PassInfo pass_fold_spec_constants = {
    .name = "fold-spec-constants",
    .summary = "Fold the spec constants that are computed from known values",
    .run = run,
};
