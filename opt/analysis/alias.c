#include "opt/analysis/alias.h"

#include "opt/analysis/pointers.h"

Aliases aliases_new(Pass *pass)
{
    return (Aliases){.pass = pass, .region_count = FIRST_VARIABLE_REGION};
}

static const Inst *without_arrays(const Inst *type)
{
    while (is_array_type(type))
        type = arg(type, 0);
    return type;
}

/* Memory that the host or another binding may reach by another name. */
static bool is_buffer_class(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return false;
    default:
        return true;
    }
}

static bool writes_buffer(const Inst *inst)
{
    /* A callee's own instructions are searched. */
    if (!(ir_traits(inst) & TRAIT_WRITES) || (inst->op == SpvOpFunctionCall && as_function(arg(inst, 0))->blocks.count))
        return false;
    if (inst->op == SpvOpStore || inst->op == SpvOpCopyMemory)
        return is_buffer_class(storage_class(arg(inst, 0)));
    for_each_operand(operand, inst) {
        const Inst *type = operand->def ? operand->def->type : NULL;
        if (!type)
            continue;
        /* A shader that is called with a payload may write any buffer. */
        uint32_t storage = is_pointer_type(type) ? storage_class(operand->def) : SpvStorageClassFunction;
        if (type->op == SpvOpTypeImage || (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
                                           storage != SpvStorageClassWorkgroup))
            return true;
    }
    return inst->op == SpvOpFunctionCall;
}

static bool module_writes_buffers(Aliases *aliases)
{
    if (aliases->searched_for_writes)
        return aliases->writes_buffers;
    aliases->searched_for_writes = true;
    for_each_function(function, aliases->pass->module) {
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                if (writes_buffer(inst))
                    return aliases->writes_buffers = true;
            }
        }
    }
    return false;
}

/* Demotion changes the first, reporting a hit the second, and tracing a ray may move the invocation. */
static bool is_changing_built_in(const Inst *variable)
{
    const Inst *built_in = find_decoration(variable, SpvDecorationBuiltIn);
    switch (built_in ? decoration_value(built_in) : SpvBuiltInMax) {
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSMIDNV:
        return true;
    default:
        return false;
    }
}

static bool is_read_only_class(const Inst *root)
{
    bool is_known = root->op == SpvOpVariable;
    switch (storage_class(root)) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return true;
    case SpvStorageClassInput:
        return is_known && !is_changing_built_in(root);
    case SpvStorageClassUniform:
        return is_known && find_decoration(without_arrays(pointee_type(root)), SpvDecorationBlock);
    default:
        return false;
    }
}

/* Compilers put a buffer's qualifiers either on the variable or on each member. */
static bool has_qualifier(const Inst *variable, uint32_t kind)
{
    const Inst *block = without_arrays(pointee_type(variable));
    uint32_t members = 0;
    for (const Inst *decoration = block->decorations; decoration; decoration = decoration->next)
        members += decorates_member(decoration) && decoration_kind(decoration) == kind;
    return (members && members == block->count) || find_decoration(variable, kind);
}

typedef struct Usage {
    bool is_stored;
    bool escapes;
} Usage;

static Usage usage_of(Arena *scratch, Inst *variable)
{
    Usage usage = {.escapes = find_decoration(variable, SpvDecorationLinkageAttributes) != NULL};
    ArenaMark mark = arena_mark(scratch);
    Uses uses = {0};
    collect_pointer_uses(scratch, variable, &uses);
    for_each(Operand, use, uses) {
        uint32_t op = use->user->op;
        if (op == SpvOpStore && operand_index(use) == 0)
            usage.is_stored = true;
        else if (op != SpvOpLoad && op != SpvOpEntryPoint && op != SpvOpArrayLength && !derives_pointer(use))
            usage.escapes = true;
    }
    arena_rewind(scratch, mark);
    return usage;
}

/* Whether only pointers derived from `root` lead to its memory. Workgroup blocks all lie over each other. */
static bool is_distinct_object(const Inst *root)
{
    if (root->op != SpvOpVariable)
        return false;
    if (is_buffer_class(storage_class(root)))
        return has_qualifier(root, SpvDecorationRestrict);
    return !find_decoration(root, SpvDecorationAliased) &&
           (storage_class(root) != SpvStorageClassWorkgroup ||
            !find_decoration(without_arrays(pointee_type(root)), SpvDecorationBlock));
}

static void isolate(Aliases *aliases, Inst *variable, Memory *memory)
{
    Usage usage = usage_of(aliases->pass->scratch, variable);
    if (usage.escapes)
        return;
    memory->region = aliases->region_count++;
    uint32_t storage = storage_class(variable);
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) {
        memory->exposure = storage == SpvStorageClassFunction ? EXPOSED_TO_NOTHING : EXPOSED_TO_CALLS;
        memory->is_read_only = !usage.is_stored;
    }
}

static Memory classify(Aliases *aliases, Inst *root)
{
    const Module *module = aliases->pass->module;
    uint32_t storage = storage_class(root);
    Memory memory = {.exposure = EXPOSED_TO_EFFECTS, .is_buffer = is_buffer_class(storage)};
    memory.region = memory.is_buffer || !module->structured ? REGION_BUFFERS : REGION_ESCAPED;
    /* A logical pointer of unknown origin does not show the decorations of its variable. */
    bool hides_variable = root->op != SpvOpVariable && storage != SpvStorageClassPhysicalStorageBuffer;
    memory.is_coherent = hides_variable && module->has_volatile;
    memory.is_distinct = is_distinct_object(root);
    memory.is_read_only = !memory.is_coherent && is_read_only_class(root);
    if (memory.is_read_only)
        return memory;
    if (memory.is_buffer && module->structured)
        memory.is_coherent |= hides_variable || pointer_has_decoration(root, SpvDecorationCoherent);
    else
        memory.is_coherent |= find_decoration(root, SpvDecorationCoherent) != NULL;
    if (memory.is_distinct)
        isolate(aliases, root, &memory);
    if (memory.is_buffer && root->op == SpvOpVariable && has_qualifier(root, SpvDecorationNonWritable))
        memory.is_read_only = !memory.is_coherent && (memory.is_distinct || !module_writes_buffers(aliases));
    return memory;
}

const Memory *memory_of(Aliases *aliases, Inst *pointer)
{
    Inst *root = pointer_root(pointer);
    Memory *known = map_get(&aliases->memories, root);
    if (!known) {
        Memory memory = classify(aliases, root);
        known = arena_copy(aliases->pass->scratch, &memory, sizeof memory);
        map_set(aliases->pass->scratch, &aliases->memories, root, known);
    }
    return known;
}

bool is_read_only_load(Aliases *aliases, const Inst *inst)
{
    return inst->op == SpvOpLoad && memory_of(aliases, arg(inst, 0))->is_read_only && !is_pinned_access(inst);
}

static bool is_read_only_interface(Aliases *aliases, Inst *variable)
{
    uint32_t storage = storage_class(variable);
    if (may_be_shown(storage) || storage == SpvStorageClassUniformConstant ||
        (aliases->pass->module->has_volatile && pointer_has_decoration(variable, SpvDecorationVolatile)))
        return false;
    if (storage != SpvStorageClassHitAttributeKHR)
        return memory_of(aliases, variable)->is_read_only;
    /* Only an intersection shader writes the attributes of a hit. */
    for_each(Inst, entry, aliases->pass->module->entry_points) {
        if (literal(entry, 0) == SpvExecutionModelIntersectionKHR)
            return false;
    }
    return true;
}

Insts read_only_interface(Module *module)
{
    ArenaMark mark = arena_mark(module->scratch);
    Pass pass = {.module = module, .scratch = module->scratch};
    Aliases aliases = aliases_new(&pass);
    Insts variables = {0};
    for_each_global(global, module) {
        if (global->op == SpvOpVariable && is_read_only_interface(&aliases, global))
            vec_push(module->arena, variables, global);
    }
    arena_rewind(module->scratch, mark);
    return variables;
}

bool disturbs(const Inst *inst, Exposure exposure)
{
    if (exposure == EXPOSED_TO_NOTHING || (ir_traits(inst) & (TRAIT_WRITES | TRAIT_TERMINATOR)) != TRAIT_WRITES)
        return false;
    if (exposure == EXPOSED_TO_EFFECTS)
        return true;
    for_each_operand(operand, inst) {
        if (operand->def && operand->def->op == SpvOpFunction)
            return true;
    }
    return false;
}

AccessPath path_of(Inst *pointer)
{
    AccessPath path;
    path.depth = 0;
    for (path.root = pointer; is_access_chain(path.root) || path.root->op == SpvOpCopyObject;) {
        if (path.depth + path.root->count - 1 > LONGEST_PATH)
            break;
        path.depth += path.root->count - 1;
        path.root = arg(path.root, 0);
    }
    for (uint32_t at = path.depth; pointer != path.root; pointer = arg(pointer, 0)) {
        for (uint32_t i = pointer->count; i-- > 1;)
            path.indexes[--at] = arg(pointer, i);
    }
    return path;
}

static Overlap index_overlap(const Inst *first, const Inst *second)
{
    uint32_t a;
    uint32_t b;
    if (constant_index(first, &a) && constant_index(second, &b))
        return a == b ? OVERLAP_COVERS : OVERLAP_NONE;
    return first == second && first->op != SpvOpUndef ? OVERLAP_COVERS : OVERLAP_UNKNOWN;
}

static bool roots_are_apart(Aliases *aliases, Inst *first, Inst *second)
{
    if (first->op == SpvOpVariable && second->op == SpvOpVariable)
        return memory_of(aliases, first)->is_distinct || memory_of(aliases, second)->is_distinct;
    uint32_t a = storage_class(first);
    uint32_t b = storage_class(second);
    return a != b && !is_buffer_class(a) && !is_buffer_class(b);
}

Overlap path_overlap(Aliases *aliases, const AccessPath *first, const AccessPath *second)
{
    if (first->root != second->root)
        return roots_are_apart(aliases, first->root, second->root) ? OVERLAP_NONE : OVERLAP_UNKNOWN;
    /* Two elements of an array of descriptors may be one buffer, at any offset. */
    const Inst *type = pointee_type(first->root);
    bool selects_buffer = !type || (type != without_arrays(type) && memory_of(aliases, first->root)->is_buffer &&
                                    find_decoration(type, SpvDecorationArrayStride) == NULL);
    Overlap overlap = first->depth <= second->depth ? OVERLAP_COVERS : OVERLAP_UNKNOWN;
    for (uint32_t i = 0; i < first->depth && i < second->depth; i++) {
        Overlap step = index_overlap(first->indexes[i], second->indexes[i]);
        if (step != OVERLAP_COVERS && selects_buffer)
            return OVERLAP_UNKNOWN;
        if (step == OVERLAP_NONE)
            return OVERLAP_NONE;
        if (step == OVERLAP_UNKNOWN)
            overlap = OVERLAP_UNKNOWN;
        if (selects_buffer && type && type != without_arrays(type)) {
            type = arg(type, 0);
            selects_buffer = type != without_arrays(type);
        }
    }
    return overlap;
}

Inst *fixed_initializer(const Inst *root)
{
    if (root->op != SpvOpVariable || root->count < 2)
        return NULL;
    return storage_class(root) == SpvStorageClassPrivate || storage_class(root) == SpvStorageClassFunction
               ? arg(root, 1)
               : NULL;
}
