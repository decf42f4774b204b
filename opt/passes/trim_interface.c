/* Takes out of each entry point's interface the variables that its code cannot reach. Outputs and payloads stay, since
 * other stages are matched against them. adce removes a variable that is then unused.
 *
 * It also adds what the code reaches and the interface lacks. DXC lists the payload of a function that traces a ray
 * with the last entry point, whichever calls it. */
#include "opt/analysis/interface.h"
#include "opt/edit/edit.h"
#include "opt/reports/remarks.h"

typedef struct Reach {
    Pass *pass;
    IdNumbers stamps; /* of the last entry point that reached each function and variable */
    uint32_t stamp;
    Insts pending;
    Insts variables; /* that the entry point reaches */
} Reach;

static void note_operands(Reach *reach, const Inst *inst)
{
    for_each_operand(operand, inst) {
        Inst *def = operand->def;
        if (!def || !(def->flags & INST_GLOBAL) || def->flags & INST_SHARED ||
            number_get(&reach->stamps, def) == reach->stamp)
            continue;
        number_set(reach->pass->scratch, &reach->stamps, def, reach->stamp);
        vec_push(reach->pass->scratch, reach->pending, def);
    }
}

static void note_function(Reach *reach, const Function *function)
{
    for_each_variable(variable, function)
        note_operands(reach, variable);
    for_each_block(block, function) {
        for_each_phi(phi, block)
            note_operands(reach, phi);
        for_each_inst(inst, block)
            note_operands(reach, inst);
    }
}

static void find_reached(Reach *reach, const Inst *entry)
{
    reach->stamp++;
    reach->variables.count = 0;
    vec_push(reach->pass->scratch, reach->pending, arg(entry, 1));
    while (reach->pending.count) {
        Inst *inst = vec_pop(reach->pending);
        if (inst->op == SpvOpFunction)
            note_function(reach, as_function(inst));
        else
            note_operands(reach, inst);
        if (is_variable(inst))
            vec_push(reach->pass->scratch, reach->variables, inst);
    }
}

static void remove_unreached(const Reach *reach, Inst *entry)
{
    for (uint32_t i = entry->count; arg(entry, --i);) {
        const Inst *variable = arg(entry, i);
        Pass *pass = reach->pass;
        if (number_get(&reach->stamps, variable) == reach->stamp || matters_unused(pass, variable) || !pass_step(pass))
            continue;
        if (storage_class(variable) == SpvStorageClassInput)
            remark_done(pass, variable, "input-removed", "input %s removed from the interface of %s",
                        remark_name(pass, variable), remark_name(pass, arg(entry, 1)));
        edit_remove_from_interface(pass, &entry->operands[i]);
    }
}

static void add_unlisted(Reach *reach, Inst *entry)
{
    Pass *pass = reach->pass;
    for (uint32_t i = entry->count; arg(entry, --i);)
        number_set(pass->scratch, &reach->stamps, arg(entry, i), 0);
    for_each(Inst, variable, reach->variables) {
        bool belongs = pass->module->version >= SPIRV_VERSION(1, 4) ||
                       storage_class(variable) == SpvStorageClassInput ||
                       storage_class(variable) == SpvStorageClassOutput;
        if (belongs && number_get(&reach->stamps, variable) && pass_step(pass))
            edit_add_to_interface(pass, entry, variable);
    }
}

static void run(Pass *pass)
{
    Reach reach = {.pass = pass};
    for_each(Inst, entry, pass->module->entry_points) {
        find_reached(&reach, entry);
        if (!pass->options->preserve_interface)
            remove_unreached(&reach, entry);
        add_unlisted(&reach, entry);
    }
}

const PassInfo pass_trim_interface = {
    .name = "trim-interface",
    .summary = "Remove from each entry point's interface the variables that it does not use",
    .run = run,
};
