/* Building and removing phis. */
#ifndef OPT_TRANSFORMS_PHIS_H
#define OPT_TRANSFORMS_PHIS_H

#include "opt/context/pass.h"
#include "spirv/ir/reaching.h"

/* Gives the value that reaches a block, out of several definitions of one thing. A phi is made only when a question
 * needs it, so the result is pruned SSA without a liveness analysis. */
typedef struct PhiBuilder {
    Pass *pass;
    Reaching reaching;
    Inst *initial; /* the value where no definition reaches */
    Insts phis;    /* those made for the current thing */
} PhiBuilder;

void phi_builder_init(PhiBuilder *builder, Pass *pass, Function *function);

/* For each thing: begin, call reaching_define() and reaching_solve() on `reaching`, ask, and finish. */
void phi_builder_begin(PhiBuilder *builder, Inst *initial);
Inst *phi_builder_value_on_entry(PhiBuilder *builder, const Block *block);
Inst *phi_builder_value_on_exit(PhiBuilder *builder, const Block *block);
void phi_builder_finish(PhiBuilder *builder);

/* The one value that the phi can have, or NULL. The function must be analyzed. */
Inst *trivial_phi_value(const Inst *phi);

/* Returns whether there were any. */
bool remove_trivial_phis(Pass *pass, Function *function);

/* After edges were added along which some definitions do not run, carries each of those to its uses through phis. */
void repair_dominance(Pass *pass, Function *function);

/* Whether this is an image, sampler or sampled image that can be fetched again wherever it is needed. */
bool is_image_handle(const Inst *inst);

/* Computes each image handle again in each other block that uses it. SPIR-V demands that of OpSampledImage, and drivers
 * expect it of loads. */
void localize_image_handles(Pass *pass, Function *function);

#endif
