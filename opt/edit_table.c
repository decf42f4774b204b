#include "opt/edit_table.h"

#include "opt/edit.h"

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
