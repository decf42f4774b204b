#include "opt/presets.h"

#define PROMOTE "scalar-replacement,ssa-rewrite,"

/* Constants are folded before anything dead is swept, so that a debugger can still show them. */
#define PROPAGATE "sccp,simplify,adce,simplify-cfg,"

#define FIRST_ROUND "private-to-local,copy-propagate-arrays," PROMOTE PROPAGATE

/* Unrolling makes indexes constant, so that more variables can leave memory. */
#define SECOND_ROUND "copy-propagate-arrays," PROMOTE "sccp,gvn,simplify,dead-components,adce,simplify-cfg,simplify,"

#define TRIM "trim-interface,trim-capabilities"

const Preset presets[] = {
    {"O", "fold-spec-constants,inline," FIRST_ROUND "unroll," SECOND_ROUND "licm," TRIM},
    {"Os", "fold-spec-constants,inline{budget=1}," FIRST_ROUND "unroll{hinted=0}," SECOND_ROUND TRIM},
    /* Every variable stays in memory and every store stays, so each value is there and each line can be stopped at. */
    {"Og", "gvn{stores=0}"},
    {"legalize-hlsl", "fix-storage-class,inline{budget=65536},inline{opaque-only=1,budget=65536}," FIRST_ROUND
                      "unroll{unhinted=0}," SECOND_ROUND PROMOTE
                      "flatten-resource-arrays,descriptor-scalar-replacement{arrays=0},adce," TRIM},
    {0},
};
