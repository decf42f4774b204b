/* Each instruction has a hash of its content, with no name or id in it. A global asks for the id that its hash gives.
 * Code is cut into runs at places that the hashes choose, as rsync cuts a file. A run's first instruction asks
 * likewise, and the others follow it, since consecutive ids compress best. Whatever finds its id taken gets the next
 * free one. */
#include "spirv/binary/canonical_ids.h"

#include "spirv/ir/decorations.h"

enum {
    FIRST_FUNCTION_ID = 255, /* also the mark that may_have_canonical_ids() looks for */
    FIRST_GLOBAL_ID = 256,
    GLOBAL_IDS = 1 << 12,
    FEWEST_CODE_IDS = 1 << 14,
    MOST_CODE_IDS = 1 << 20,
    MEAN_RUN = 8, /* shorter runs suit variants of one shader, and longer ones unrelated shaders */
};

typedef struct Chooser {
    Arena *scratch;
    IdNumbers hashes;
    Words skips; /* by id: 0 if it is free, or else a higher id below which all from this one on are taken */
} Chooser;

/* What is defined later, as a phi's operand may be, counts only by its opcode. */
static uint32_t hash_of(const Chooser *chooser, const Inst *inst)
{
    uint32_t hash = number_get(&chooser->hashes, inst);
    return hash ? hash : inst->op;
}

/* A value of the code counts by its opcode too, so that a difference does not spread to all that follows from it. */
static uint32_t hash_operands(const Chooser *chooser, const Inst *inst)
{
    uint32_t hash = hash_mix(inst->op, inst->type ? hash_of(chooser, inst->type) : 0);
    for_each_operand(operand, inst) {
        const Inst *def = operand->def;
        hash = hash_mix(hash, !def ? operand->literal : def->flags & INST_GLOBAL ? hash_of(chooser, def) : def->op);
    }
    return hash;
}

static uint32_t hash_content(const Chooser *chooser, const Inst *inst)
{
    if (inst->op == SpvOpString || inst->op == SpvOpExtInstImport)
        return hash_text(inst->text);
    uint32_t decorations = 0;
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next)
        decorations += hash_operands(chooser, decoration);
    return hash_mix(hash_operands(chooser, inst), decorations);
}

static uint32_t *skip_at(Chooser *chooser, uint32_t id)
{
    Words *skips = &chooser->skips;
    if (id >= skips->capacity)
        skips->items = ir_grow_side_table(chooser->scratch, skips->items, &skips->capacity, id, sizeof id);
    return &skips->items[id];
}

/* The first free id from `wanted` on. Shortening the paths keeps many equal wishes cheap. */
static uint32_t take_id(Chooser *chooser, uint32_t wanted)
{
    uint32_t id = wanted;
    while (*skip_at(chooser, id))
        id = *skip_at(chooser, id);
    while (wanted != id) {
        uint32_t *skip = skip_at(chooser, wanted);
        wanted = *skip;
        *skip = id + 1;
    }
    *skip_at(chooser, id) = id + 1;
    return id;
}

static bool is_declaration(const Inst *inst)
{
    return inst->flags & INST_GLOBAL && inst->op != SpvOpFunction;
}

static void choose_for_code(Chooser *chooser, Insts real, uint32_t *ids, uint32_t first_id)
{
    uint32_t range = FEWEST_CODE_IDS;
    while (range / 4 < real.count && range < MOST_CODE_IDS)
        range *= 2;
    uint32_t last_id = first_id;
    uint32_t window = 0; /* old hashes are shifted out of it */
    for (uint32_t i = 0; i < real.count; i++) {
        if (ids[i])
            continue;
        window = (window << 8) + hash_of(chooser, real.items[i]);
        uint32_t hash = hash_mix(0, window);
        bool starts_run = (hash >> 24) % MEAN_RUN == 0;
        last_id = ids[i] = take_id(chooser, starts_run ? first_id + hash % range : last_id);
    }
}

const uint32_t *choose_canonical_ids(Module *module, Insts real)
{
    uint32_t *ids = NEW_ARRAY(module->arena, uint32_t, real.count);
    ArenaMark mark = arena_mark(module->scratch);
    Chooser chooser = {.scratch = module->scratch};
    take_id(&chooser, FIRST_FUNCTION_ID);
    /* A twin's reader counts on a string having a lower id than the instruction that uses it. */
    uint32_t first_id = FIRST_GLOBAL_ID;
    for (uint32_t i = 0; i < real.count; i++) {
        Inst *inst = real.items[i];
        number_set(chooser.scratch, &chooser.hashes, inst, hash_content(&chooser, inst));
        if (inst->op == SpvOpString)
            ids[i] = take_id(&chooser, 1);
        else if (inst->op == SpvOpFunction && as_function(inst) == module->functions.items[0])
            ids[i] = FIRST_FUNCTION_ID;
        first_id = ids[i] < first_id ? first_id : ids[i] + 1;
    }
    for (uint32_t i = 0; i < real.count; i++) {
        if (!ids[i] && is_declaration(real.items[i]))
            ids[i] = take_id(&chooser, first_id + hash_of(&chooser, real.items[i]) % GLOBAL_IDS);
    }
    choose_for_code(&chooser, real, ids, first_id + GLOBAL_IDS);
    arena_rewind(module->scratch, mark);
    return ids;
}

bool may_have_canonical_ids(const Input *input)
{
    return input->first_function == input->items.count ||
           input_find(input, FIRST_FUNCTION_ID) == &input->items.items[input->first_function];
}
