/* Resources: images, samplers, acceleration structures and logical pointers. HLSL treats them as values. Vulkan wants
 * each use to name one descriptor or variable, so it lets none be stored or chosen at run time. */
#ifndef OPT_ANALYSIS_RESOURCES_H
#define OPT_ANALYSIS_RESOURCES_H

#include "opt/context/pass.h"

/* False where the module's capabilities make values of the type ordinary ones. */
bool is_resource_type(const Module *module, const Inst *type);

/* Whether the type is a resource, or an aggregate with one inside. */
bool holds_resource(const Module *module, const Inst *type);

/* Whether it is a struct that holds one, or an array of such. */
bool is_struct_of_resources(const Module *module, const Inst *type);

/* Whether `inst` gives a resource from its operands alone, and so gives the same one wherever it is repeated. */
bool derives_resource(const Module *module, const Inst *inst);

/* Whether `inst` is a phi or select of resources. */
bool chooses_resource(const Module *module, const Inst *inst);

/* Whether `inst` stands for a resource under another type. settle_types() makes and removes these. */
bool casts_resource(const Module *module, const Inst *inst);

/* The first instruction that `is_wanted` takes, among the resources that `user` uses and those they derive from. */
Inst *find_in_derivation(const Module *module, const Inst *user, bool (*is_wanted)(const Module *, const Inst *));

/* Whether each argument has the very type of its parameter, as it need not before legalization. */
bool arguments_fit(const Inst *call);

/* The operand that must be the address of an input or an image, for interpolation or an atomic; or NULL. */
Operand *address_operand(const Inst *inst);

/* The Offset operand of an image instruction, or NULL. `mask` receives the place of its image operands. */
Operand *image_offset(const Inst *inst, uint32_t *mask);

/* The same, where Vulkan wants ConstOffset: in all but a gather. */
Operand *illegal_image_offset(const Inst *inst);

#endif
