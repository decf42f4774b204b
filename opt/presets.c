#include "opt/presets.h"

const Preset presets[] = {
    {"O", "inline,scalar-replacement,ssa-rewrite,adce,simplify-cfg"},
    {0},
};
