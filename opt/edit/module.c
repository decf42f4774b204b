#include "opt/edit/edit.h"

#include <string.h>

Inst *edit_add_table(Pass *pass, Inst *contents)
{
    Module *module = pass->module;
    Inst *table = edit_add_variable(pass, NULL, type_pointer(module, SpvStorageClassPrivate, contents->type), contents);
    if (module->version >= SPIRV_VERSION(1, 4)) {
        for_each(Inst, entry, module->entry_points)
            ir_append_operand(module, entry, ID(table));
    }
    return table;
}

void edit_add_to_interface(Pass *pass, Inst *entry, Inst *variable)
{
    ir_append_operand(pass->module, entry, ID(variable));
}

void edit_remove_from_interface(Pass *pass, Operand *use)
{
    (void)pass;
    ir_swap_remove_operand(use->user, operand_index(use));
}

void edit_replace_in_interfaces(Pass *pass, Inst *variable, Insts replacements)
{
    for (Operand *use = variable->uses; use;) {
        Inst *entry = use->user;
        if (entry->op != SpvOpEntryPoint) {
            use = use->next_use;
            continue;
        }
        edit_remove_from_interface(pass, use);
        for_each(Inst, replacement, replacements)
            edit_add_to_interface(pass, entry, replacement);
        use = variable->uses;
    }
}

void edit_remove_extension(Pass *pass, const char *name)
{
    Insts *extensions = &pass->module->extensions;
    uint32_t kept = 0;
    for_each(Inst, extension, *extensions) {
        if (strcmp(extension->text, name) != 0)
            extensions->items[kept++] = extension;
    }
    extensions->count = kept;
}

void edit_set_capabilities(Pass *pass, Words capabilities)
{
    pass->module->capabilities = capabilities;
}
