#include "spirv/ir/ir.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <stdio.h>
#include <string.h>

Module *ir_new_module(Job *job)
{
    Module *module = NEW(&job->arena, Module);
    module->job = job;
    module->arena = &job->arena;
    module->scratch = &job->scratch;
    vec_push(module->arena, module->insts, NULL);
    return module;
}

static inline void enroll(Module *module, Inst *inst, uint32_t op)
{
    inst->op = (uint16_t)op;
    inst->id = module->insts.count;
    inst->word_offset = NO_WORD_OFFSET;
    vec_push(module->arena, module->insts, inst);
}

Function *ir_new_function(Module *module)
{
    Function *function = NEW(module->arena, Function);
    enroll(module, &function->def, SpvOpFunction);
    function->def.flags = INST_GLOBAL;
    function->module = module;
    return function;
}

Block *ir_new_block(Module *module)
{
    /* Most blocks have at most two edges each way, so those arrays start out beside the block. */
    enum {
        USUAL_EDGES = 2
    };
    Block *block = arena_alloc(module->arena, sizeof(Block) + sizeof(Edge) * 2 * USUAL_EDGES);
    enroll(module, &block->label, SpvOpLabel);
    block->label.block = block;
    block->preds.items = (Edge *)(block + 1);
    block->succs.items = block->preds.items + USUAL_EDGES;
    block->preds.capacity = block->succs.capacity = USUAL_EDGES;
    return block;
}

/* The caller fills in the operands. */
static inline Inst *allocate_inst(Module *module, uint32_t op, Inst *type, uint32_t count)
{
    Inst *inst = arena_alloc_raw(module->arena, sizeof(Inst) + count * sizeof(Operand));
    /* Field by field, since GCC clears a struct of this size with a string instruction that is slow to start. */
    inst->flags = 0;
    inst->count = inst->capacity = count;
    inst->operands = (Operand *)(inst + 1);
    inst->type = type;
    inst->uses = NULL;
    inst->block = NULL;
    inst->next = inst->prev = NULL;
    inst->jump_pointer = NULL;
    inst->decorations = NULL;
    inst->records = NULL;
    inst->location = 0;
    enroll(module, inst, op);
    module->has_copies |= op == SpvOpCopyMemory || op == SpvOpCopyObject || (count == 1 && is_access_chain(inst));
    module->has_handles |= op >= SpvOpTypeImage && op <= SpvOpTypeSampledImage;
    return inst;
}

Inst *ir_new(Module *module, uint32_t op, Inst *type, uint32_t count)
{
    Inst *inst = allocate_inst(module, op, type, count);
    for_each_operand(operand, inst)
        *operand = (Operand){.user = inst};
    return inst;
}

static inline void link_use(Operand *operand)
{
    Inst *def = operand->def;
    if (!def || def->flags & INST_SHARED)
        return;
    operand->next_use = def->uses;
    operand->use_link = &def->uses;
    if (def->uses)
        def->uses->use_link = &operand->next_use;
    def->uses = operand;
}

static inline void unlink_use(Operand *operand)
{
    if (!operand->def || !operand->use_link)
        return;
    operand->def->flags &= (uint16_t)~INST_SETTLED;
    *operand->use_link = operand->next_use;
    if (operand->next_use)
        operand->next_use->use_link = operand->use_link;
    operand->use_link = NULL;
}

static inline void assign(Operand *operand, Arg value)
{
    operand->user->flags &= (uint16_t)~INST_SETTLED;
    *operand = (Operand){.def = value.def, .user = operand->user};
    if (value.def)
        link_use(operand);
    else
        operand->literal = value.literal;
}

/* Without a branch, which would be taken at random. */
static inline void init_operand(Operand *operand, Inst *user, Inst *def, uint32_t word)
{
    *operand = (Operand){.def = def, .user = user};
    operand->literal = word & -(uint32_t)!def;
}

Inst *ir_make_unlinked(Module *module, uint32_t op, Inst *type, Args args)
{
    Inst *inst = allocate_inst(module, op, type, args.count);
    for (uint32_t i = 0; i < args.count; i++)
        init_operand(&inst->operands[i], inst, args.items[i].def, args.items[i].literal);
    return inst;
}

Inst *ir_make(Module *module, uint32_t op, Inst *type, Args args)
{
    Inst *inst = ir_make_unlinked(module, op, type, args);
    ir_link_operands(inst);
    return inst;
}

Inst *ir_new_string(Module *module, const char *text)
{
    Inst *string = ir_new(module, SpvOpString, NULL, 0);
    string->text = text;
    string->flags = INST_GLOBAL | INST_SHARED;
    return string;
}

/* The caller fills in the operands. */
static inline Inst *allocate_clone(Module *module, const Inst *inst)
{
    Inst *copy = allocate_inst(module, inst->op, inst->type, inst->count);
    copy->flags = inst->flags & (uint16_t) ~(INST_SETTLED | INST_QUEUED);
    copy->block = inst->block;
    copy->decorations = inst->decorations;
    copy->location = inst->location;
    copy->word_offset = inst->word_offset;
    return copy;
}

Inst *ir_clone_unlinked(Module *module, const Inst *inst)
{
    Inst *copy = allocate_clone(module, inst);
    for (uint32_t i = 0; i < inst->count; i++)
        init_operand(&copy->operands[i], copy, arg(inst, i), literal(inst, i));
    return copy;
}

Inst *ir_clone_through(Module *module, const Inst *inst, const IdMap *substitutes)
{
    Inst *copy = allocate_clone(module, inst);
    Operand *out = copy->operands;
    for_each_operand(operand, inst) {
        Inst *def = operand->def;
        init_operand(out, copy, def, operand->literal);
        if (def && !(def->flags & INST_SHARED)) {
            Inst *substitute = map_get(substitutes, def);
            out->def = substitute ? substitute : def;
            link_use(out);
        }
        out++;
    }
    return copy;
}

void ir_link_operands(Inst *inst)
{
    for_each_operand(operand, inst)
        link_use(operand);
}

void ir_unlink_operands(Inst *inst)
{
    for_each_operand(operand, inst)
        unlink_use(operand);
}

void ir_relink_operands(Inst *inst)
{
    for_each_operand(operand, inst) {
        unlink_use(operand);
        link_use(operand);
    }
}

void ir_set_operand(Operand *operand, Inst *def)
{
    unlink_use(operand);
    assign(operand, ID(def));
}

/* Keeps the operand's place among its definition's uses. */
static void move_operand(Operand *to, const Operand *from)
{
    *to = *from;
    if (!to->def || !to->use_link)
        return;
    *to->use_link = to;
    if (to->next_use)
        to->next_use->use_link = &to->next_use;
}

void ir_append_operand(Module *module, Inst *inst, Arg value)
{
    if (inst->count == inst->capacity) {
        inst->capacity = inst->capacity * 2 + 2;
        Operand *grown = arena_alloc_raw(module->arena, inst->capacity * sizeof(Operand));
        for (uint32_t i = 0; i < inst->count; i++)
            move_operand(&grown[i], &inst->operands[i]);
        inst->operands = grown;
    }
    Operand *operand = &inst->operands[inst->count++];
    operand->user = inst;
    assign(operand, value);
}

void ir_swap_remove_operand(Inst *inst, uint32_t index)
{
    unlink_use(&inst->operands[index]);
    inst->flags &= (uint16_t)~INST_SETTLED;
    if (index != --inst->count)
        move_operand(&inst->operands[index], &inst->operands[inst->count]);
}

void ir_replace_uses(Inst *old, Inst *replacement)
{
    for_each_use(use, old)
        assign(use, ID(replacement));
    old->uses = NULL;
}

void list_insert(InstList *list, Inst *before, Inst *inst)
{
    inst->next = before;
    inst->prev = before ? before->prev : list->last;
    *(inst->prev ? &inst->prev->next : &list->first) = inst;
    *(before ? &before->prev : &list->last) = inst;
}

void list_remove(InstList *list, Inst *inst)
{
    *(inst->prev ? &inst->prev->next : &list->first) = inst->next;
    *(inst->next ? &inst->next->prev : &list->last) = inst->prev;
}

static InstList *list_for(Block *block, const Inst *inst)
{
    if (inst->op == SpvOpPhi)
        return &block->phis;
    return is_variable(inst) ? &block->function->variables : &block->body;
}

void ir_append(Block *block, Inst *inst)
{
    inst->block = block;
    list_insert(list_for(block, inst), NULL, inst);
}

void ir_add_global(Module *module, Inst *inst)
{
    inst->flags |= INST_GLOBAL;
    list_insert(&module->globals, NULL, inst);
}

void ir_detach(Module *module, Inst *inst)
{
    list_remove(inst->block ? list_for(inst->block, inst) : &module->globals, inst);
}

void ir_erase(Module *module, Inst *inst, Inst *replacement)
{
    ir_detach(module, inst);
    ir_unlink_operands(inst);
    inst->flags |= INST_ERASED;
    inst->replacement = replacement;
    module->erased++;
}

static uint32_t glsl_traits(uint32_t number)
{
    switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp:
        return TRAIT_WRITES;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
        return TRAIT_READS | TRAIT_CONVERGENT;
    default:
        return TRAIT_SPECULATABLE;
    }
}

/* OpenCL.std reaches memory only through pointer operands. */
static uint32_t opencl_traits(const Inst *inst)
{
    for_each_operand(operand, inst) {
        const Inst *type = operand->def ? operand->def->type : NULL;
        if (type && (type->op == SpvOpTypePointer || type->op == OP_TYPE_UNTYPED_POINTER))
            return TRAIT_READS | TRAIT_WRITES;
    }
    return 0;
}

uint32_t ir_extended_traits(const Inst *inst)
{
    uint32_t effects = TRAITS_MAY_DO_ANYTHING;
    if (arg(inst, 0)->set == SET_GLSL)
        effects = glsl_traits(literal(inst, 1));
    else if (arg(inst, 0)->set == SET_OPENCL)
        effects = opencl_traits(inst);
    return effects | TRAIT_HAS_TYPE | TRAIT_HAS_RESULT;
}

bool ir_has_capability(const Module *module, uint32_t capability)
{
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        if (module->capabilities.items[i] == capability)
            return true;
    }
    return false;
}

bool ir_enables_capability(const Module *module, uint32_t capability)
{
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        if (capability_implies(module->capabilities.items[i], capability))
            return true;
    }
    return false;
}

void ir_reject(const Module *module, const Inst *inst, const char *code, const char *format, ...)
{
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    Job *job = module->job;
    job->culprit = inst;
    job_fail(job, FAILURE_INVALID, code, inst->word_offset, "%s: %s", opcode_name(inst->op), problem);
}

void *ir_grow_side_table(Arena *arena, void *items, uint32_t *capacity, uint32_t id, size_t item_size)
{
    enum {
        SLACK = 256
    };
    size_t used = *capacity * item_size;
    char *grown = arena_grow(arena, items, capacity, (size_t)id + id / 16 + SLACK, item_size);
    memset(grown + used, 0, *capacity * item_size - used);
    return grown;
}

IdPage *map_add_page(Arena *arena, IdMap *map, const Inst *inst)
{
    uint32_t index = inst->id / IDS_PER_PAGE;
    if (index >= map->capacity)
        map->pages = ir_grow_side_table(arena, map->pages, &map->capacity, index, sizeof(IdPage *));
    return map->pages[index] = NEW(arena, IdPage);
}
