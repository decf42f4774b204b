#include "opt/presets.h"

#include <stddef.h>

#define PROMOTE "scalar-replacement,ssa-rewrite,"

/* A function that is tidied before it is inlined is tidied once, and its copies are half the size. */
#define BEFORE_INLINING "copy-propagate-arrays," PROMOTE "gvn,"

/* Constants are folded before anything dead is swept, so that a debugger can still show them. */
#define FIRST_ROUND(tidy) "private-to-local,copy-propagate-arrays," PROMOTE "sccp,simplify,adce," tidy ","

/* Unrolling makes indexes constant, so that more variables can leave memory. */
#define SECOND_ROUND(tidy) "copy-propagate-arrays," PROMOTE "sccp,gvn,simplify,dead-components,adce," tidy ",simplify,"

/* What more simplify-cfg could remove is free to a driver, and would take lines from the debugger. */
#define GENTLE "simplify-cfg{flatten=1,arms=0}"
#define THOROUGH "simplify-cfg"

/* Whatever still holds a resource is really chosen at run time. */
#define RESOLVE_RESOURCES                                                                                              \
    "copy-propagate-arrays," PROMOTE "expand-indexes{descriptors=0},scalar-replacement,ssa-rewrite{resources=1},"      \
    "simplify,resolve-resources,adce,fix-storage-class,trace-addresses,simplify,"

#define TRIM "trim-interface,trim-capabilities"

// clang-format off
const Preset presets[] = {
    {"O", BEFORE_INLINING "fold-spec-constants,sccp,inline," FIRST_ROUND(GENTLE) "unroll{selective=1}," SECOND_ROUND(GENTLE)
          "licm{selective=1}," TRIM, .opening = BEFORE_INLINING},

    /* A function's true size shows only once it has been simplified, so the inliner has a second look. */
    {"Os", "fold-spec-constants,inline{budget=1}," FIRST_ROUND(THOROUGH) "gvn,inline{budget=1}," FIRST_ROUND(THOROUGH)
           "unroll{hinted=0}," SECOND_ROUND(THOROUGH) TRIM, .legalizes = false},

    /* Every variable stays in memory and every store stays, so each value is there and each line can be stopped at. */
    {"Og", "gvn{stores=0}", .legalizes = false},

    {"legalize-hlsl", "fix-storage-class,inline{budget=65536,legalize=1},spread-volatile-semantics,trace-addresses," FIRST_ROUND(GENTLE)
                      "unroll{unhinted=0,selective=1}," SECOND_ROUND(GENTLE) RESOLVE_RESOURCES
                      "flatten-resource-arrays,descriptor-scalar-replacement{arrays=0},flatten-resource-arrays,split-interface-variables{illegal-only=1},place-interlocks,adce," TRIM,
                      .legalizes = true},
    {0},
};
// clang-format on
