/* Reads the debug instructions that describe the source, and repairs the faults that compilers leave in them. */
#include "debuginfo/lift/lifter.h"

#include "spirv/ir/types.h"

#include <string.h>

void lifter_note_fault(Lifter *lifter, const InputItem *item, const char *fault)
{
    if (lifter->repairs++)
        return;
    lifter->first_fault = fault;
    lifter->first_fault_offset = item->offset;
}

static Source *add_source(Lifter *lifter, Inst *file)
{
    Arena *arena = lifter->info->arena;
    Source *source = NEW(arena, Source);
    source->file = file;
    vec_push(arena, lifter->all_sources, source);
    table_add(arena, &lifter->sources_by_name, hash_text(file->text), lifter->all_sources.count);
    return source;
}

Source *lifter_source_for_file(Lifter *lifter, Inst *file)
{
    Source *source = map_get(&lifter->sources, file);
    if (source)
        return source;
    Probe probe = table_probe(hash_text(file->text));
    for (uint32_t place; !source && (place = table_next(&lifter->sources_by_name, &probe));) {
        if (strcmp(lifter->all_sources.items[place - 1]->file->text, file->text) == 0)
            source = lifter->all_sources.items[place - 1];
    }
    source = source ? source : add_source(lifter, file);
    map_set(lifter->info->arena, &lifter->sources, file, source);
    return source;
}

bool source_has_line(const Source *source, uint32_t line)
{
    return line && (!source->line_lengths.count || line <= source->line_lengths.count);
}

bool source_has_column(const Source *source, uint32_t line, uint32_t column)
{
    return !source->line_lengths.count ||
           (source_has_line(source, line) && column <= source->line_lengths.items[line - 1] + 1);
}

static void measure_lines(Arena *arena, Source *source, const char *text)
{
    if (!text || !*text)
        return;
    if (!source->line_lengths.count)
        vec_push(arena, source->line_lengths, 0);
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        vec_last(source->line_lengths) += (uint32_t)(end - text);
        vec_push(arena, source->line_lengths, 0);
    }
    vec_last(source->line_lengths) += (uint32_t)strlen(text);
}

/* A module keeps one dialect: that of its first debug instruction. */
static void choose_dialect(Lifter *lifter)
{
    DebugInfo *info = lifter->info;
    for (uint32_t i = 0; i < lifter->input->items.count && !info->import; i++) {
        const Inst *import = import_of(lifter, &lifter->input->items.items[i]);
        if (!import || import->set == SET_NON_SEMANTIC)
            continue;
        info->dialect = import->set == SET_OPENCL_DEBUG_INFO ? DIALECT_OPENCL : DIALECT_SHADER;
        info->import = ir_new_string(info->module, import->text);
        info->import->op = SpvOpExtInstImport;
        info->import->set = import->set;
    }
}

static DebugNode *make_node(Lifter *lifter, const InputItem *item)
{
    DebugInfo *info = lifter->info;
    uint32_t op = item_words(lifter->input, item)[4];
    uint32_t count = item_size(lifter->input, item) - FIRST_DEBUG_OPERAND_WORD;
    if (op == DEBUG_INFO_NONE)
        return info->none;
    if (op == DEBUG_EXPRESSION && !count)
        return info->empty_expression;
    const char *signature = debug_op_signature(op, info->dialect);
    if (!signature || count < strcspn(signature, "|")) {
        lifter_note_fault(lifter, item, signature ? "lacks operands" : "is of an unknown kind");
        return NULL;
    }
    /* Later versions add optional operands. Without them the module can say .100, the only one that RenderDoc reads. */
    uint32_t most = (uint32_t)strlen(signature) - (strchr(signature, '|') != NULL);
    DebugNode *node = node_new(info, op, count > most && !strchr(signature, '*') ? most : count);
    for (uint32_t i = 0; i < node->count; i++) {
        signature += *signature == '|';
        node->operands[i].role = (OperandKind)*signature;
        signature += signature[1] != '*';
    }
    node->looks_ahead = item->op == OP_EXT_INST_WITH_FORWARD_REFS;
    node->on_demand = op == DEBUG_EXPRESSION || op == DEBUG_OPERATION || op == DEBUG_INLINED_AT ||
                      op == DEBUG_INLINED_VARIABLE || op == DEBUG_SOURCE_CONTINUED;
    info->needs_101 |= node_needs_101(node);
    return node;
}

static bool is_numeric(OperandKind role)
{
    return role == ROLE_NUMBER || role == ROLE_LINE || role == ROLE_COLUMN;
}

static bool is_integer_constant(const Inst *inst)
{
    return inst && opcode_traits(inst->op) & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT) && inst->type &&
           inst->type->op == SpvOpTypeInt;
}

static bool fits_role(const NodeOperand *operand)
{
    const DebugNode *node = operand->node;
    const Inst *inst = operand->inst;
    switch (operand->role) {
    case ROLE_STRING:
    case ROLE_FILE:
        return inst && inst->op == SpvOpString;
    case ROLE_NUMBER:
    case ROLE_LINE:
    case ROLE_COLUMN:
        return is_integer_constant(inst);
    case ROLE_CONSTANT:
        return is_integer_constant(inst) ||
               (node && (node->op == DEBUG_LOCAL_VARIABLE || node->op == DEBUG_GLOBAL_VARIABLE));
    case ROLE_TYPE:
        return node && node_is_type(node);
    case ROLE_SOURCE:
        return node && node->op == DEBUG_SOURCE;
    case ROLE_SCOPE:
        return node && node_is_scope(node);
    case ROLE_MEMBER:
        return node &&
               (node->op == DEBUG_TYPE_MEMBER || node->op == DEBUG_FUNCTION || node->op == DEBUG_TYPE_INHERITANCE);
    case ROLE_DECLARATION:
        return node && node->op == DEBUG_FUNCTION_DECLARATION;
    default:
        return node ? node->op != DEBUG_SOURCE_CONTINUED
                    : inst && inst->flags & INST_GLOBAL && inst->op != SpvOpExtInstImport &&
                          inst->op != SpvOpDecorationGroup;
    }
}

static DebugNode *first_node(const DebugInfo *info, uint32_t op)
{
    for_each(DebugNode, node, info->nodes) {
        if (node->op == op)
            return node;
    }
    return NULL;
}

/* The source or compilation unit that a broken reference falls back on. */
static DebugNode *fallback_source(Lifter *lifter)
{
    DebugInfo *info = lifter->info;
    DebugNode *source = lifter->fallback_source ? lifter->fallback_source : first_node(info, DEBUG_SOURCE);
    if (!source) {
        source = node_new(info, DEBUG_SOURCE, 1);
        source->operands[0] = (NodeOperand){.inst = ir_new_string(info->module, ""), .role = ROLE_STRING};
    }
    return lifter->fallback_source = source;
}

static DebugNode *fallback_unit(Lifter *lifter)
{
    DebugInfo *info = lifter->info;
    DebugNode *unit = lifter->fallback_unit ? lifter->fallback_unit : first_node(info, DEBUG_COMPILATION_UNIT);
    if (!unit) {
        unit = node_new(info, DEBUG_COMPILATION_UNIT, 4);
        unit->operands[0] = (NodeOperand){.number = 1, .role = ROLE_NUMBER};
        unit->operands[1] = (NodeOperand){.number = 4, .role = ROLE_NUMBER};
        unit->operands[2] = (NodeOperand){.node = fallback_source(lifter), .role = ROLE_SOURCE};
        unit->operands[3] = (NodeOperand){.role = ROLE_NUMBER};
    }
    return lifter->fallback_unit = unit;
}

/* The type of kind `op` that stands for an unknown one: a function of nothing, or a vector. */
static DebugNode *unknown_type_of_kind(DebugInfo *info, DebugNode **made, uint32_t op)
{
    if (*made)
        return *made;
    DebugNode *type = *made = node_new(info, op, 2);
    type->on_demand = true;
    if (op == DEBUG_TYPE_FUNCTION) {
        type->operands[0] = (NodeOperand){.role = ROLE_NUMBER};
        type->operands[1] = (NodeOperand){.inst = type_void(info->module), .role = ROLE_ANY};
    } else {
        type->operands[0] = (NodeOperand){.node = info->unknown_type, .role = ROLE_TYPE};
        type->operands[1] = (NodeOperand){.number = 1, .role = ROLE_NUMBER};
    }
    return type;
}

/* Any type may be DebugInfoNone, but in some places spirv-val insists on a type of one kind. */
static DebugNode *stand_in_type(Lifter *lifter, const DebugNode *node, const DebugNode *given)
{
    DebugInfo *info = lifter->info;
    if (node->op == DEBUG_FUNCTION || node->op == DEBUG_FUNCTION_DECLARATION)
        return unknown_type_of_kind(info, &lifter->unknown_function_type, DEBUG_TYPE_FUNCTION);
    if (node->op == DEBUG_TYPE_MATRIX)
        return unknown_type_of_kind(info, &lifter->unknown_vector_type, DEBUG_TYPE_VECTOR);
    bool takes_none = info->dialect == DIALECT_SHADER && node->op != DEBUG_TYPE_VECTOR && node->op != DEBUG_TYPEDEF &&
                      !node_needs_101(node);
    return given == info->none && takes_none ? info->none : info->unknown_type;
}

static NodeOperand stand_in(Lifter *lifter, const DebugNode *node, NodeOperand given)
{
    DebugInfo *info = lifter->info;
    OperandKind role = given.role;
    NodeOperand operand = {.role = role};
    if (role == ROLE_FILE && given.node && given.node->op == DEBUG_SOURCE && node_text(given.node, 0))
        operand.inst = given.node->operands[0].inst;
    else if (role == ROLE_STRING || role == ROLE_FILE)
        operand.inst = ir_new_string(info->module, "");
    else if (role == ROLE_CONSTANT)
        operand.inst = constant_uint(info->module, 0);
    else if (role == ROLE_TYPE)
        operand.node = stand_in_type(lifter, node, given.node);
    else if (role == ROLE_SOURCE)
        operand.node = fallback_source(lifter);
    else if (role == ROLE_SCOPE)
        operand.node = fallback_unit(lifter);
    else if (!is_numeric(role))
        operand.node = info->none;
    return operand;
}

/* DebugInfoNone is the set's own way to say so. */
static bool is_said_to_be_unknown(const DebugInfo *info, NodeOperand operand)
{
    return operand.node == info->none &&
           (operand.role == ROLE_TYPE || operand.role == ROLE_CONSTANT || operand.role == ROLE_DECLARATION);
}

static bool may_look_ahead(const DebugInfo *info, const DebugNode *node, OperandKind role)
{
    return node->looks_ahead || (role == ROLE_MEMBER && info->dialect == DIALECT_OPENCL);
}

static void read_operands(Lifter *lifter, const InputItem *item, DebugNode *node)
{
    DebugInfo *info = lifter->info;
    const uint32_t *words = item_words(lifter->input, item) + FIRST_DEBUG_OPERAND_WORD;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        NodeOperand operand = {.role = node->operands[i].role};
        if (is_numeric(operand.role) && info->dialect == DIALECT_OPENCL) {
            operand.number = words[i];
            /* llvm-spirv writes this for a pointer whose address space it does not know. */
            if (node->op == DEBUG_TYPE_POINTER && i == 1 && operand.number == UINT32_MAX) {
                lifter_note_fault(lifter, item, "has no storage class");
                operand.number = SpvStorageClassFunction;
            }
            node->operands[kept++] = operand;
            continue;
        }
        operand.inst = lifter_inst(lifter, words[i]);
        operand.node = operand.inst ? NULL : lifter_node(lifter, words[i]);
        if (!fits_role(&operand)) {
            if (!is_said_to_be_unknown(info, operand))
                lifter_note_fault(lifter, item, "has an operand that is missing or of the wrong kind");
            /* llvm-spirv follows an array's lengths with its lower bounds, which are not further dimensions. */
            bool is_lower_bound = node->op == DEBUG_TYPE_ARRAY && info->dialect == DIALECT_OPENCL && i > 1;
            if (operand.role == ROLE_MEMBER || operand.role == ROLE_DECLARATION || is_lower_bound)
                continue;
            operand = stand_in(lifter, node, operand);
        } else if (operand.node && operand.node->index >= node->index && !may_look_ahead(info, node, operand.role)) {
            lifter_note_fault(lifter, item, "refers forward");
        }
        node->operands[kept++] = operand;
    }
    node->count = kept;
}

static DebugNode *aliased_type(const DebugNode *alias)
{
    return node_operand(alias, alias->op == DEBUG_TYPEDEF ? OPERAND_TYPE : 0);
}

/* spirv-val takes only a basic type under a typedef or a qualifier. */
static bool is_refused_alias(const DebugNode *node)
{
    return node && (node->op == DEBUG_TYPEDEF || node->op == DEBUG_TYPE_QUALIFIER) &&
           aliased_type(node)->op != DEBUG_TYPE_BASIC;
}

/* Whatever names such an alias names the type under it instead. */
static void see_through_aliases(Lifter *lifter, const InputItem *item, DebugNode *node)
{
    enum {
        DEEPEST_ALIAS = 64
    };
    if (is_refused_alias(node)) {
        lifter_note_fault(lifter, item, "renames or qualifies a type that is not basic");
        node->on_demand = true;
        return;
    }
    for (NodeOperand *operand = node->operands; operand != node->operands + node->count; operand++) {
        for (uint32_t depth = 0; is_refused_alias(operand->node); depth++)
            operand->node = depth < DEEPEST_ALIAS ? aliased_type(operand->node) : lifter->info->unknown_type;
    }
}

/* glslang's long vectors and OpenCL's have more components than spirv-val takes. An array has the same operands. */
static void describe_long_vector(Lifter *lifter, const InputItem *item, DebugNode *node)
{
    enum {
        LONGEST_VECTOR = 4
    };
    if (node->op != DEBUG_TYPE_VECTOR || node_number(node, 1) <= LONGEST_VECTOR)
        return;
    lifter_note_fault(lifter, item, "is a vector of more than four components");
    node->op = DEBUG_TYPE_ARRAY;
    node->operands[1] =
        (NodeOperand){.inst = constant_uint(lifter->info->module, node_number(node, 1)), .role = ROLE_CONSTANT};
}

static void read_sources(Lifter *lifter)
{
    DebugInfo *info = lifter->info;
    Source *source = NULL;
    DebugNode **tail = NULL;
    for_each(DebugNode, node, info->nodes) {
        if (node->op == DEBUG_SOURCE) {
            /* llvm-spirv puts the file's checksum where its text belongs. */
            if (node->count > 1 && strncmp(node_text(node, 1), "//__CSK_", strlen("//__CSK_")) == 0)
                node->count = 1;
            source = node->source = add_source(lifter, node->operands[0].inst);
            source->node = node;
            tail = &source->continuation;
            measure_lines(info->arena, source, node_text(node, 1));
        } else if (node->op == DEBUG_SOURCE_CONTINUED && source) {
            *tail = node;
            tail = &node->continuation;
            measure_lines(info->arena, source, node_text(node, 0));
        }
    }
    /* A final line break starts no line. */
    for_each(Source, each, lifter->all_sources)
        each->line_lengths.count -= each->line_lengths.count && !vec_last(each->line_lengths);
}

/* Line 0 is how a declaration says that it has none. One past the end becomes the last that the source has. */
static void check_position(Lifter *lifter, const InputItem *item, DebugNode *node)
{
    const Source *source = NULL;
    for (uint32_t i = 0; i + 1 < node->count; i++) {
        if (node->operands[i].role == ROLE_SOURCE)
            source = node_operand(node, i)->source;
        if (node->operands[i].role != ROLE_LINE || !source || !source->line_lengths.count)
            continue;
        uint32_t line = node_number(node, i);
        if (!line)
            continue;
        if (!source_has_line(source, line)) {
            lifter_note_fault(lifter, item, "names a line that its source does not have");
            line = source->line_lengths.count;
            node->operands[i] = (NodeOperand){.number = line, .role = ROLE_LINE};
        }
        if (!source_has_column(source, line, node_number(node, i + 1))) {
            lifter_note_fault(lifter, item, "names a column past the end of its line");
            node->operands[i + 1] = (NodeOperand){.role = ROLE_COLUMN};
        }
    }
}

static NodeOperand *parent_operand(DebugNode *node)
{
    if (node->op == DEBUG_LEXICAL_BLOCK)
        return &node->operands[3];
    return node->op == DEBUG_LEXICAL_BLOCK_DISCRIMINATOR ? &node->operands[2] : NULL;
}

/* Links a block to its parents, as far as one that is linked already. A block that is its own ancestor is cut loose. */
static void link_scope(Lifter *lifter, Scope *start)
{
    Scope *outer = start;
    for (; !outer->function; outer = outer->parent) {
        NodeOperand *parent = parent_operand(outer->node);
        outer->function = start;
        if (parent && parent->node->scope->function == start)
            parent->node = fallback_unit(lifter);
        bool nested = parent && parent->node->op != DEBUG_COMPILATION_UNIT && parent->node->op != DEBUG_TYPE_COMPOSITE;
        if (!nested) {
            outer->function = outer;
            break;
        }
        outer->parent = parent->node->scope;
    }
    uint32_t depth = outer->depth;
    for (const Scope *scope = start; scope != outer; scope = scope->parent)
        depth++;
    for (Scope *scope = start; scope != outer; scope = scope->parent) {
        scope->function = outer->function;
        scope->depth = depth--;
    }
}

static void read_scopes(Lifter *lifter)
{
    DebugInfo *info = lifter->info;
    for_each(DebugNode, node, info->nodes) {
        if (!node_is_scope(node))
            continue;
        node->scope = NEW(info->arena, Scope);
        node->scope->node = node;
        vec_push(info->arena, info->scopes, node->scope);
    }
    for_each(Scope, scope, info->scopes)
        link_scope(lifter, scope);
}

static void interpret(DebugInfo *info, DebugNode *node)
{
    const DebugNode *other;
    Inst *inst;
    switch (node->op) {
    case DEBUG_LOCAL_VARIABLE:
        node->variable = NEW(info->arena, Variable);
        *node->variable = (Variable){.node = node, .scope = node_operand(node, OPERAND_PARENT)->scope};
        break;
    case DEBUG_INLINED_VARIABLE:
        other = node_operand(node, 0);
        node->variable = other && other->op == DEBUG_LOCAL_VARIABLE ? other->variable : NULL;
        break;
    case DEBUG_INLINED_AT:
        other = node_operand(node, 2);
        node->call = call_new(
            info, node_number(node, 0),
            site_for(info, node_operand(node, 1)->scope, other && other->op == DEBUG_INLINED_AT ? other->call : NULL));
        break;
    case DEBUG_GLOBAL_VARIABLE:
        inst = node->operands[OPERAND_GLOBAL_STORAGE].inst;
        if (inst && inst->op == SpvOpVariable &&
            (storage_class(inst) == SpvStorageClassPrivate || storage_class(inst) == SpvStorageClassOutput ||
             storage_class(inst) == SpvStorageClassWorkgroup))
            map_set(info->arena, &info->descriptions, inst, node);
        break;
    case DEBUG_FUNCTION:
        inst = info->dialect == DIALECT_OPENCL ? node->operands[OPERAND_OPENCL_DEFINITION].inst : NULL;
        if (inst)
            map_set(info->arena, &info->definitions, inst, node->scope);
        break;
    default:
        break;
    }
}

void lift_nodes(Lifter *lifter)
{
    DebugInfo *info = lifter->info;
    const Input *input = lifter->input;
    choose_dialect(lifter);
    if (info->dialect == DIALECT_NONE)
        return;
    nodes_add_placeholders(info);
    lifter->nodes = NEW_ARRAY(info->module->scratch, DebugNode *, input->items.count);
    Words places = {0};
    for (uint32_t i = 0; i < input->items.count; i++) {
        const InputItem *item = &input->items.items[i];
        if (!item->is_debug || !import_of(lifter, item) || debug_op_is_in_code(item_words(input, item)[4]))
            continue;
        if (lifter_in_dialect(lifter, item))
            lifter->nodes[i] = make_node(lifter, item);
        else
            lifter_note_fault(lifter, item, "belongs to a second instruction set");
        if (lifter->nodes[i] && lifter->nodes[i]->count)
            vec_push(info->module->scratch, places, i);
    }
    for (uint32_t i = 0; i < places.count; i++)
        read_operands(lifter, &input->items.items[places.items[i]], lifter->nodes[places.items[i]]);
    read_sources(lifter);
    for (uint32_t i = 0; i < places.count; i++) {
        const InputItem *item = &input->items.items[places.items[i]];
        check_position(lifter, item, lifter->nodes[places.items[i]]);
        describe_long_vector(lifter, item, lifter->nodes[places.items[i]]);
        if (info->dialect == DIALECT_OPENCL)
            see_through_aliases(lifter, item, lifter->nodes[places.items[i]]);
    }
    read_scopes(lifter);
    for_each(DebugNode, node, info->nodes)
        interpret(info, node);
}
