/* Every pass. pipeline.c lists them again, in the order that --list-passes shows. */
#ifndef OPT_PASSES_PASSES_H
#define OPT_PASSES_PASSES_H

#include "opt/pass.h"

extern const PassInfo pass_adce;
extern const PassInfo pass_inline;
extern const PassInfo pass_merge_return;
extern const PassInfo pass_scalar_replacement;
extern const PassInfo pass_simplify_cfg;
extern const PassInfo pass_ssa_rewrite;

#endif
