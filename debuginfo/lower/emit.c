/* Writes the instructions of the debug sets, and OpLine. */
#include "debuginfo/lower/lowering.h"

#include "spirv/ir/types.h"

enum {
    USUAL_NESTING = 4,
    CACHED_NUMBERS = 1 << 16,
    MOST_CODE_OPERANDS = 3 + DEEPEST_PATH,
};

typedef enum NodeProgress {
    NODE_UNVISITED,
    NODE_VISITING,
    NODE_WRITTEN,
} NodeProgress;

static uint32_t emit_extended(Emitter *emitter, Section section, uint32_t op, uint32_t id, uint32_t debug_op,
                              const uint32_t *operands, uint32_t count)
{
    uint32_t *out = writer_emit(emitter->writer, section, op, 4 + count);
    out[0] = emitter->void_id;
    out[1] = id;
    out[2] = emitter->import_id;
    out[3] = debug_op;
    for (uint32_t i = 0; i < count; i++)
        out[4 + i] = operands[i];
    return id;
}

static void emit_in_code(Emitter *emitter, uint32_t debug_op, const uint32_t *operands, uint32_t count)
{
    emit_extended(emitter, SECTION_CODE, SpvOpExtInst, writer_new_id(emitter->writer), debug_op, operands, count);
}

static uint32_t constant_id(Emitter *emitter, uint32_t number)
{
    Words *cache = &emitter->number_ids;
    if (number < cache->capacity && cache->items[number])
        return cache->items[number];
    uint32_t id = writer_id(emitter->writer, constant_uint(emitter->info->module, number));
    if (number >= cache->capacity && number < CACHED_NUMBERS)
        cache->items = ir_grow_side_table(emitter->arena, cache->items, &cache->capacity, number, sizeof id);
    if (number < cache->capacity)
        cache->items[number] = id;
    return id;
}

static uint32_t number_word(Emitter *emitter, uint32_t number)
{
    return emitter->info->dialect == DIALECT_OPENCL ? number : constant_id(emitter, number);
}

static uint32_t reserved_id(Emitter *emitter, const DebugNode *node)
{
    uint32_t *id = &emitter->node_ids[node->index];
    if (!*id)
        *id = writer_new_id(emitter->writer);
    return *id;
}

static bool is_kept(const Emitter *emitter, const Inst *inst)
{
    return inst->flags & INST_GLOBAL && !(inst->flags & INST_STALE) && is_writable(emitter->salvager, inst);
}

/* Of a constant that is not kept. NULL if specializing could have changed it. */
static const Inst *final_value(const Emitter *emitter, Inst *inst)
{
    return opcode_traits(inst->op) & TRAIT_SPEC_CONSTANT ? emitter->default_of(emitter->info->module, inst) : inst;
}

/* Another number that is unknown is written as 0. As a length, that means an array that is sized at run time, and
 * OpenCL's dialect does not allow it at all. */
static bool has_known_length(const Emitter *emitter, Inst *length)
{
    const Inst *value = is_kept(emitter, length) ? length : final_value(emitter, length);
    uint64_t bits;
    return value && (emitter->info->dialect != DIALECT_OPENCL || (constant_bits(value, &bits) && bits));
}

/* What an operand comes to now that the code has changed: an instruction that is gone leaves the nearest harmless
 * thing. */
static void settle_operand(const Emitter *emitter, const DebugNode *node, NodeOperand *operand)
{
    DebugInfo *info = emitter->info;
    Inst *inst = operand->inst = current_value(operand->inst);
    if (operand->role == ROLE_CONSTANT && node->op == DEBUG_TYPE_ARRAY && info->unknown_length &&
        !has_known_length(emitter, inst)) {
        *operand = (NodeOperand){.node = info->unknown_length, .role = operand->role};
        return;
    }
    if (is_kept(emitter, inst))
        return;
    if (operand->role == ROLE_ANY) {
        *operand = (NodeOperand){.node = info->none, .role = ROLE_ANY};
        return;
    }
    const Inst *value = final_value(emitter, inst);
    uint32_t number = 0;
    if (value)
        constant_index(value, &number);
    operand->inst = constant_uint(info->module, number);
}

/* A method names its struct, as its parent and in its type, and the struct lists the method. */
static bool is_method(const NodeOperand *operand)
{
    return operand->role == ROLE_MEMBER && operand->node->op == DEBUG_FUNCTION;
}

static bool may_follow(const Emitter *emitter, const DebugNode *node, const NodeOperand *operand)
{
    if (is_method(operand))
        return true;
    if (node->looks_ahead)
        return operand->node->index > node->index && !operand->node->on_demand;
    return operand->role == ROLE_MEMBER && emitter->info->dialect == DIALECT_OPENCL;
}

/* The next node that must be written before this one, or NULL. A cycle is cut by changing the operand that closes it.
 */
static DebugNode *next_dependency(Emitter *emitter, DebugNode *node, uint32_t *at)
{
    DebugInfo *info = emitter->info;
    for (; *at < node->count; ++*at) {
        NodeOperand *operand = &node->operands[*at];
        if (operand->inst)
            settle_operand(emitter, node, operand);
        if (!operand->node || may_follow(emitter, node, operand))
            continue;
        if (emitter->node_progress[operand->node->index] == NODE_VISITING && !node->looks_ahead)
            operand->node = operand->role == ROLE_TYPE ? info->unknown_type : info->none;
        if (emitter->node_progress[operand->node->index] == NODE_UNVISITED)
            return operand->node;
    }
    return NULL;
}

typedef struct NodeVisit {
    DebugNode *node;
    uint32_t at;
} NodeVisit;

typedef VEC(NodeVisit) NodeVisits;

/* Nodes that it names but that are not written yet go on `later`. */
static void write_node(Emitter *emitter, const DebugNode *node, NodeVisits *later)
{
    Arena *scratch = emitter->info->module->scratch;
    uint32_t *words = arena_alloc_raw(scratch, node->count * sizeof *words);
    bool looks_ahead = false;
    for (uint32_t i = 0; i < node->count; i++) {
        const NodeOperand *operand = &node->operands[i];
        if (operand->node && emitter->node_progress[operand->node->index] != NODE_WRITTEN) {
            looks_ahead = node->looks_ahead || emitter->info->dialect == DIALECT_SHADER;
            vec_push(scratch, *later, (NodeVisit){operand->node, 0});
        }
        if (operand->node)
            words[i] = reserved_id(emitter, operand->node);
        else
            words[i] =
                operand->inst ? writer_id(emitter->writer, operand->inst) : number_word(emitter, operand->number);
    }
    if (looks_ahead)
        writer_allow_forward_references(emitter->writer);
    emit_extended(emitter, SECTION_GLOBALS, looks_ahead ? OP_EXT_INST_WITH_FORWARD_REFS : SpvOpExtInst,
                  reserved_id(emitter, node), node->op, words, node->count);
    emitter->node_progress[node->index] = NODE_WRITTEN;
    emitter->needs_101 |= node_needs_101(node);
}

/* Depth first, so that a node comes after those that it names. */
static void write_tree(Emitter *emitter, DebugNode *root)
{
    Arena *scratch = emitter->info->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    NodeVisit room[USUAL_NESTING] = {{root, 0}};
    NodeVisits stack = {room, 1, USUAL_NESTING};
    NodeVisits later = {0};
    for (uint32_t next = 0; stack.count || next < later.count;) {
        if (!stack.count)
            vec_push(scratch, stack, later.items[next++]);
        NodeVisit *visit = &vec_last(stack);
        DebugNode *node = visit->node;
        if (emitter->node_progress[node->index] == NODE_WRITTEN) {
            stack.count--;
            continue;
        }
        emitter->node_progress[node->index] = NODE_VISITING;
        DebugNode *dependency = next_dependency(emitter, node, &visit->at);
        if (dependency) {
            vec_push(scratch, stack, (NodeVisit){dependency, 0});
            continue;
        }
        write_node(emitter, node, &later);
        for (const DebugNode *more = node->op == DEBUG_SOURCE ? node->source->continuation : NULL; more;
             more = more->continuation)
            write_node(emitter, more, &later);
    }
    arena_rewind(scratch, mark);
}

static inline uint32_t node_id(Emitter *emitter, DebugNode *node)
{
    if (emitter->node_progress[node->index] != NODE_WRITTEN)
        write_tree(emitter, node);
    return emitter->node_ids[node->index];
}

void emit_begin(Emitter *emitter)
{
    DebugInfo *info = emitter->info;
    if (info->dialect == DIALECT_NONE)
        return;
    nodes_add_unknown_length(info);
    emitter->node_ids = NEW_ARRAY(emitter->arena, uint32_t, info->nodes.count);
    emitter->node_progress = NEW_ARRAY(emitter->arena, uint8_t, info->nodes.count);
    emitter->call_ids = NEW_ARRAY(emitter->arena, uint32_t, info->call_count);
    emitter->import_id = writer_id(emitter->writer, info->import);
    emitter->void_id = writer_id(emitter->writer, type_void(info->module));
}

void emit_nodes(Emitter *emitter, DebugDetail detail)
{
    for_each(DebugNode, node, emitter->info->nodes) {
        bool serves_lines =
            node->op == DEBUG_SOURCE || node->op == DEBUG_COMPILATION_UNIT || node->op >= DEBUG_BUILD_IDENTIFIER;
        if (!node->on_demand && (detail == DETAIL_FULL || (serves_lines && !node_is_type(node))))
            node_id(emitter, node);
    }
}

static uint32_t call_id(Emitter *emitter, const InlinedCall *innermost)
{
    if (emitter->call_ids[innermost->index])
        return emitter->call_ids[innermost->index];
    Arena *scratch = emitter->info->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    VEC(const InlinedCall *) unwritten = {0};
    for (const InlinedCall *call = innermost; call && !emitter->call_ids[call->index]; call = call->caller->call)
        vec_push(scratch, unwritten, call);
    while (unwritten.count) {
        const InlinedCall *call = vec_pop(unwritten);
        const InlinedCall *outer = call->caller->call;
        uint32_t operands[3];
        operands[0] = number_word(emitter, call->line);
        operands[1] = node_id(emitter, call->caller->scope->node);
        operands[2] = outer ? emitter->call_ids[outer->index] : 0;
        emitter->call_ids[call->index] =
            emit_extended(emitter, SECTION_GLOBALS, SpvOpExtInst, writer_new_id(emitter->writer), DEBUG_INLINED_AT,
                          operands, outer ? 3 : 2);
    }
    arena_rewind(scratch, mark);
    return emitter->call_ids[innermost->index];
}

void emit_scope(Emitter *emitter, const Site *site)
{
    if (site == emitter->site)
        return;
    emitter->site = site;
    if (!site) {
        emit_in_code(emitter, DEBUG_NO_SCOPE, NULL, 0);
        return;
    }
    uint32_t operands[2] = {node_id(emitter, site->scope->node), 0};
    if (site->call)
        operands[1] = call_id(emitter, site->call);
    emit_in_code(emitter, DEBUG_SCOPE, operands, site->call ? 2 : 1);
}

static void emit_core_line(Emitter *emitter, const Location *location)
{
    uint32_t file = writer_id(emitter->writer, location->source->file);
    uint32_t *out = writer_emit(emitter->writer, SECTION_CODE, SpvOpLine, 3);
    out[0] = file;
    out[1] = location->line;
    out[2] = location->column;
}

void emit_line(Emitter *emitter, const Location *location)
{
    bool shader_dialect = emitter->info->dialect == DIALECT_SHADER;
    /* RenderDoc lets a line leak into the next block, so in its dialect each block says where it is, even if nowhere.
     */
    bool must_restate = emitter->at_block_start && shader_dialect;
    if (same_line(location, &emitter->line) && !must_restate)
        return;
    bool is_core = location->source && !(shader_dialect && location->source->node);
    if (emitter->line.source && emitter->line_is_core && !is_core)
        writer_emit(emitter->writer, SECTION_CODE, SpvOpNoLine, 0);
    if ((!location->source || is_core) && (must_restate || (emitter->line.source && !emitter->line_is_core)))
        emit_in_code(emitter, DEBUG_NO_LINE, NULL, 0);
    if (is_core) {
        emit_core_line(emitter, location);
    } else if (location->source) {
        uint32_t operands[] = {node_id(emitter, location->source->node), location->line, location->line_end,
                               location->column, location->column_end};
        for (size_t i = 1; i < COUNT_OF(operands); i++)
            operands[i] = constant_id(emitter, operands[i]);
        emit_in_code(emitter, DEBUG_LINE, operands, COUNT_OF(operands));
    }
    emitter->line = *location;
    emitter->line_is_core = is_core;
    emitter->at_block_start = false;
}

void emit_function_line(Emitter *emitter, const Function *function)
{
    const Location *location = location_of(emitter->info, function->def.location);
    emitter->line = (Location){0};
    if (location->source && emitter->info->dialect != DIALECT_SHADER && function->blocks.count)
        emit_line(emitter, location);
}

void emit_definition(Emitter *emitter, Function *function)
{
    Scope *scope = map_get(&emitter->info->definitions, &function->def);
    if (!scope || emitter->info->dialect != DIALECT_SHADER)
        return;
    emit_scope(emitter, site_for(emitter->info, scope, NULL));
    uint32_t operands[2] = {node_id(emitter, scope->node), writer_real_id(emitter->writer, &function->def)};
    emit_in_code(emitter, DEBUG_FUNCTION_DEFINITION, operands, 2);
}

void emit_fact(Emitter *emitter, const Variable *variable, IndexPath path, const Fact *fact)
{
    DebugInfo *info = emitter->info;
    Inst *value = fact ? fact->value : NULL;
    bool is_address = value && fact->is_address;
    bool declares = is_address && (value->op == SpvOpVariable || value->op == SpvOpFunctionParameter) &&
                    (!path.depth || info->dialect == DIALECT_SHADER);
    DebugNode *expression = is_address && !declares ? info->deref_expression : value ? fact->expression : NULL;
    uint32_t operands[MOST_CODE_OPERANDS];
    operands[0] = node_id(emitter, variable->node);
    operands[1] = value ? writer_id(emitter->writer, value) : node_id(emitter, info->none);
    operands[2] = node_id(emitter, expression ? expression : info->empty_expression);
    for (uint32_t i = 0; i < path.depth; i++)
        operands[3 + i] = constant_id(emitter, path.indexes[i]);
    emit_in_code(emitter, declares ? DEBUG_DECLARE : DEBUG_VALUE, operands, 3 + path.depth);
}
