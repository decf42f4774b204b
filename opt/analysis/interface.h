#ifndef OPT_ANALYSIS_INTERFACE_H
#define OPT_ANALYSIS_INTERFACE_H

#include "opt/context/pass.h"

/* Whether a global means something to the application or to other stages even if no code uses it. */
bool matters_unused(const Pass *pass, const Inst *global);

#endif
