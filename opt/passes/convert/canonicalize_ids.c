/* Has the module written with ids that follow from its content, so that similar modules compress well together. Passes
 * know no ids, so this one may stand anywhere in a pipeline, and spirv/binary/canonical_ids.c does the work. */
#include "opt/edit/conversions.h"

static void run(Pass *pass)
{
    if (pass_step(pass))
        edit_use_canonical_ids(pass);
}

const PassInfo pass_canonicalize_ids = {
    .name = "canonicalize-ids",
    .summary = "Number ids by content, so that similar modules compress well together",
    .run = run,
};
