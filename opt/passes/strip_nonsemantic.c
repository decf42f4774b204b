/* Removes the instructions of NonSemantic.* sets, DebugPrintf among them, and the decorations that serve only HLSL
 * reflection, with their extensions. What was computed only for them is left to adce. */
#include "opt/edit/edit.h"

static bool is_reflection(const Inst *decoration)
{
    return is_reflection_kind(decoration_kind(decoration));
}

static void collect(Pass *pass, InstList list, Insts *found)
{
    for_each_in_list(inst, list) {
        if (is_extended(inst, SET_NON_SEMANTIC))
            vec_push(pass->scratch, *found, inst);
    }
}

/* Only other non-semantic instructions may use one, and they may do so in a circle. So they go all at once. */
static void remove_instructions(Pass *pass)
{
    Module *module = pass->module;
    Insts found = {0};
    collect(pass, module->globals, &found);
    for_each_function(function, module) {
        for_each_block(block, function)
            collect(pass, block->body, &found);
    }
    if ((!found.count && !module->trailers.count) || !pass_step(pass))
        return;
    for_each(Inst, trailer, module->trailers)
        edit_erase_trailer(pass, trailer);
    edit_drop_erased_functions(pass);
    while (found.count)
        edit_erase(pass, vec_pop(found));
}

static const char *const reflection_extensions[] = {"SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type",
                                                    "SPV_GOOGLE_decorate_string"};

/* Types sit in no list, so this visits all that was ever made, and in no order that may matter: it is one rewrite. */
static void remove_reflection(Pass *pass)
{
    if (!pass_step(pass))
        return;
    bool keeps_strings = false;
    for_each(Inst, inst, pass->module->insts) {
        if (!inst || is_erased(inst))
            continue;
        edit_remove_decorations(pass, inst, is_reflection);
        for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next)
            keeps_strings |= decoration->op == SpvOpDecorateString || decoration->op == SpvOpMemberDecorateString;
    }
    /* Before SPIR-V 1.4, it is these extensions that allow a decoration with a string. */
    for (size_t i = 0; !keeps_strings && i < COUNT_OF(reflection_extensions); i++)
        edit_remove_extension(pass, reflection_extensions[i]);
}

static void strip_nonsemantic(Pass *pass)
{
    remove_instructions(pass);
    remove_reflection(pass);
}

const PassInfo pass_strip_nonsemantic = {
    .name = "strip-nonsemantic",
    .summary = "Remove DebugPrintf, other non-semantic instructions, and HLSL reflection decorations",
    .run = strip_nonsemantic,
    .is_essential = true,
};
