/* What legalization could not mend is an error, never an output. */
#ifndef OPT_LEGALITY_H
#define OPT_LEGALITY_H

#include "base/span.h"
#include "spirv/ir/ir.h"

/* Fails the job at the first instruction that does what HLSL allows and Vulkan does not, and names the cure. */
void check_legality(const Module *module, bool allows_image_offsets);

/* The net under that: reads `written`, the binary of `module`, back through the validator. The culprit of a failure is
 * the module's own instruction, so that it has a place in the source. */
void validate_legalized(Module *module, Span written, const char *target_env);

#endif
