#include "debuginfo/twin/twin_frames.h"

#include "debuginfo/model.h"
#include "debuginfo/query/frames.h"
#include "debuginfo/query/source_text.h"

typedef struct Position {
    uint32_t function;      /* the id of the OpFunction, or 0 outside functions */
    const InputItem *line;  /* an OpLine or a DebugLine */
    const InputItem *scope; /* a DebugScope */
} Position;

struct TwinPositions {
    const StoredModule *twin;
    VEC(Position) of_code;
    uint32_t *code_indexes;         /* by item */
    const char **names;             /* by id */
    const InputItem **descriptions; /* by the id of an OpFunction, its DebugFunction */
};

static uint32_t operand(const StoredModule *twin, const InputItem *item, uint32_t index)
{
    return stored_word(twin, item, FIRST_DEBUG_OPERAND_WORD + index);
}

static const InputItem *node_at(const StoredModule *twin, const InputItem *item, uint32_t index)
{
    return stored_definition(twin, operand(twin, item, index));
}

static uint32_t number_at(const StoredModule *twin, const InputItem *item, uint32_t index)
{
    if (stored_is_opencl(twin, item))
        return operand(twin, item, index);
    const InputItem *constant = node_at(twin, item, index);
    return constant && constant->op == SpvOpConstant ? stored_word(twin, constant, 3) : 0;
}

static void note_declaration(TwinPositions *positions, const InputItem *item)
{
    const StoredModule *twin = positions->twin;
    uint32_t op = stored_debug_op(twin, item);
    if (item->op == SpvOpName && stored_word(twin, item, 1) < twin->first_debug_id)
        positions->names[stored_word(twin, item, 1)] = stored_text(twin, item, 2);
    else if (op == DEBUG_FUNCTION_DEFINITION && operand(twin, item, 1) < twin->first_debug_id)
        positions->descriptions[operand(twin, item, 1)] = node_at(twin, item, 0);
    else if (op == DEBUG_FUNCTION && stored_is_opencl(twin, item) &&
             operand(twin, item, OPERAND_OPENCL_DEFINITION) < twin->first_debug_id)
        positions->descriptions[operand(twin, item, OPERAND_OPENCL_DEFINITION)] = item;
}

static void move(const StoredModule *twin, Position *position, const InputItem *item)
{
    uint32_t op = stored_debug_op(twin, item);
    if (item->op == SpvOpLine || op == DEBUG_LINE)
        position->line = item;
    else if (item->op == SpvOpNoLine || op == DEBUG_NO_LINE)
        position->line = NULL;
    else if (op == DEBUG_SCOPE || op == DEBUG_NO_SCOPE)
        position->scope = op == DEBUG_SCOPE ? item : NULL;
}

static bool belongs_to_whole_function(uint32_t op)
{
    return op == SpvOpFunction || op == SpvOpFunctionParameter || op == SpvOpVariable || op == OP_UNTYPED_VARIABLE ||
           op == SpvOpFunctionEnd;
}

/* No line or scope can stand before a label or a phi, so these wait for the code that they lead to. */
static void add_position(TwinPositions *positions, Words *waiting, uint32_t op, Position position)
{
    Arena *arena = &positions->twin->input->job->arena;
    if (belongs_to_whole_function(op)) {
        position = (Position){.function = position.function};
    } else if (op == SpvOpLabel || op == SpvOpPhi) {
        vec_push(arena, *waiting, positions->of_code.count);
    } else {
        while (waiting->count)
            positions->of_code.items[vec_pop(*waiting)] = position;
    }
    vec_push(arena, positions->of_code, position);
}

const TwinPositions *twin_positions(const StoredModule *twin)
{
    const Input *input = twin->input;
    Arena *arena = &input->job->arena;
    TwinPositions *positions = NEW(arena, TwinPositions);
    positions->twin = twin;
    positions->names = NEW_ARRAY(arena, const char *, twin->first_debug_id);
    positions->descriptions = NEW_ARRAY(arena, const InputItem *, twin->first_debug_id);
    positions->code_indexes = NEW_ARRAY(arena, uint32_t, input->items.count);
    Position position = {0};
    Words waiting = {0};
    bool has_block = false;
    for (uint32_t i = 0; i < input->items.count; i++) {
        const InputItem *item = &input->items.items[i];
        positions->code_indexes[i] = positions->of_code.count;
        if (item->is_debug) {
            note_declaration(positions, item);
            move(twin, &position, item);
            continue;
        }
        if (i < input->first_function)
            continue;
        /* A line before an OpFunction lasts into its first block. Otherwise a line or a scope ends with its block. */
        if (item->op == SpvOpFunction)
            position.function = twin->results[i];
        else if (item->op == SpvOpLabel && has_block)
            position = (Position){.function = position.function};
        has_block = item->op != SpvOpFunction && (has_block || item->op == SpvOpLabel);
        add_position(positions, &waiting, item->op, position);
        if (item->op == SpvOpFunctionEnd)
            position = (Position){0};
    }
    return positions;
}

uint32_t twin_code_index(const TwinPositions *positions, uint32_t item)
{
    return positions->code_indexes[item];
}

static bool is_block(uint32_t op)
{
    return op == DEBUG_LEXICAL_BLOCK || op == DEBUG_LEXICAL_BLOCK_DISCRIMINATOR;
}

static const char *file_of(const StoredModule *twin, const InputItem *source)
{
    return stored_debug_op(twin, source) == DEBUG_SOURCE ? stored_string(twin, operand(twin, source, 0)) : NULL;
}

static Frame frame_in(const StoredModule *twin, const InputItem *scope, uint32_t line)
{
    uint32_t op = stored_debug_op(twin, scope);
    Frame frame = {.file = file_of(twin, node_at(twin, scope, is_block(op) ? 0 : OPERAND_SOURCE)), .line = line};
    /* The count ends a cycle, which only a damaged twin has. */
    for (uint32_t steps = 0; is_block(op) && steps < twin->input->first_function; steps++) {
        scope = node_at(twin, scope, op == DEBUG_LEXICAL_BLOCK ? 3 : 2);
        op = stored_debug_op(twin, scope);
    }
    if (op == DEBUG_FUNCTION)
        frame.function = stored_string(twin, operand(twin, scope, OPERAND_NAME));
    return frame;
}

static Frame at_line(const StoredModule *twin, Frame frame, const InputItem *line)
{
    Frame located = {frame.function, stored_string(twin, stored_word(twin, line, 1)), stored_word(twin, line, 2),
                     stored_word(twin, line, 3)};
    if (line->op != SpvOpLine)
        located = (Frame){frame.function, file_of(twin, node_at(twin, line, 0)), number_at(twin, line, 1),
                          number_at(twin, line, 3)};
    return located.line ? located : frame;
}

Frames twin_frames(const TwinPositions *positions, uint32_t index)
{
    const StoredModule *twin = positions->twin;
    Arena *arena = &twin->input->job->arena;
    Position position = index < positions->of_code.count ? positions->of_code.items[index] : (Position){0};
    if (!position.function)
        return (Frames){0};
    const InputItem *scope =
        position.scope ? node_at(twin, position.scope, 0) : positions->descriptions[position.function];
    Frame innermost = frame_in(twin, scope, 0);

    VEC(Frame) frames = {0};
    vec_push(arena, frames, position.line ? at_line(twin, innermost, position.line) : innermost);
    /* Each call is declared after the one that it was inlined through. */
    const InputItem *inner = position.scope;
    for (const InputItem *call = node_at(twin, inner, 1);
         stored_debug_op(twin, call) == DEBUG_INLINED_AT && call < inner; inner = call, call = node_at(twin, call, 2))
        vec_push(arena, frames, frame_in(twin, node_at(twin, call, 1), number_at(twin, call, 0)));
    return debug_present_frames(arena, frames.items, frames.count, positions->names[position.function]);
}

static const char *text_in(const StoredModule *twin, const InputItem *item)
{
    if (item->op == SpvOpSource || item->op == SpvOpSourceContinued)
        return stored_text(twin, item, item->op == SpvOpSource ? SOURCE_TEXT_WORD : 1);
    return stored_string(twin, operand(twin, item, stored_debug_op(twin, item) == DEBUG_SOURCE ? 1 : 0));
}

/* A source's text goes on in the instructions after it, up to the next source. */
static SourceText read_text(const StoredModule *twin, const InputItem *source)
{
    Arena *arena = &twin->input->job->arena;
    const InputItem *end = twin->input->items.items + twin->input->first_function;
    bool is_core = source->op == SpvOpSource;
    SourceText text = {0};
    source_text_append(arena, &text, text_in(twin, source));
    for (const InputItem *item = source + 1; item < end; item++) {
        uint32_t op = is_core ? item->op : stored_debug_op(twin, item);
        if (op == (is_core ? SpvOpSource : DEBUG_SOURCE))
            break;
        if (op == (is_core ? SpvOpSourceContinued : DEBUG_SOURCE_CONTINUED))
            source_text_append(arena, &text, text_in(twin, item));
    }
    source_text_index(arena, &text);
    return text;
}

static const InputItem *source_of(const StoredModule *twin, const InputItem *line)
{
    if (line->op != SpvOpLine)
        return stored_debug_op(twin, node_at(twin, line, 0)) == DEBUG_SOURCE ? node_at(twin, line, 0) : NULL;
    for (uint32_t i = 0; i < twin->input->first_function; i++) {
        const InputItem *item = &twin->input->items.items[i];
        if (item->op == SpvOpSource && stored_word(twin, item, SOURCE_FILE_WORD) == stored_word(twin, line, 1))
            return item;
    }
    return NULL;
}

const char *twin_source_line(const TwinPositions *positions, uint32_t index)
{
    const StoredModule *twin = positions->twin;
    const InputItem *line = index < positions->of_code.count ? positions->of_code.items[index].line : NULL;
    const InputItem *source = line ? source_of(twin, line) : NULL;
    if (!source)
        return NULL;
    SourceText text = read_text(twin, source);
    return source_text_line(&twin->input->job->arena, &text, at_line(twin, (Frame){0}, line).line);
}
