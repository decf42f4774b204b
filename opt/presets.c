#include "opt/presets.h"

/* Each stage leaves the next one less to look at, and something new to see. */
#define PROMOTE "scalar-replacement,ssa-rewrite,"
#define PROPAGATE "sccp,simplify,"
#define FINISH "gvn,simplify,dead-components,adce,simplify-cfg,simplify,"
#define TRIM "trim-interface,trim-capabilities"

/* Unrolling makes indexes constant, and so a second round of variables can leave memory. */
#define OPTIMIZE(inline, unroll)                                                                                       \
    inline ",private-to-local," PROMOTE PROPAGATE "simplify-cfg," unroll ",copy-propagate-arrays," PROMOTE PROPAGATE   \
           "adce,simplify-cfg," FINISH

const Preset presets[] = {
    {"O", OPTIMIZE("inline", "unroll") TRIM},
    {"Os", OPTIMIZE("inline{budget=1}", "unroll{hinted=0}") TRIM},
    /* Every variable stays in memory and every store stays, so each value is there and each line can be stopped at. */
    {"Og", "gvn{stores=0}"},
    {"legalize-hlsl", "fix-storage-class," OPTIMIZE("inline{budget=65536}", "unroll{unhinted=0}") PROMOTE
     "descriptor-scalar-replacement{arrays=0},adce," TRIM},
    {0},
};
