#include "opt/analysis/memory_ssa.h"

#include "opt/analysis/pointers.h"

enum {
    FIRST_REGION_CHAIN = EXPOSED_TO_EFFECTS + 1,
};

static Access *new_access(MemorySsa *ssa, Inst *inst)
{
    Access *access = NEW(ssa->aliases->pass->scratch, Access);
    access->inst = inst;
    access->number = ++ssa->access_count;
    return access;
}

static void add_to_chain(MemorySsa *ssa, uint32_t chain, Access *access)
{
    Arena *scratch = ssa->aliases->pass->scratch;
    while (ssa->chains.count <= chain)
        vec_push(scratch, ssa->chains, (Accesses){0});
    if (!ssa->chains.items[chain].count)
        vec_push(scratch, ssa->chains_in_use, chain);
    vec_push(scratch, ssa->chains.items[chain], access);
}

static void add_load_or_store(MemorySsa *ssa, Inst *inst, uint32_t unnamed_reads)
{
    const Memory *memory = memory_of(ssa->aliases, arg(inst, 0));
    if (inst->op == SpvOpLoad && memory->is_read_only)
        return;
    Access *access = new_access(ssa, inst);
    access->unnamed_reads = unnamed_reads;
    access->is_plain = !memory->is_coherent && is_plain_access(&inst->operands[0]);
    map_set(ssa->aliases->pass->scratch, &ssa->accesses, inst, access);
    add_to_chain(ssa, FIRST_REGION_CHAIN + memory->region, access);
    if (memory->exposure != EXPOSED_TO_NOTHING)
        add_to_chain(ssa, memory->exposure, access);
}

static void collect(MemorySsa *ssa, Block *block)
{
    uint32_t unnamed_reads = 0;
    for_each_inst(inst, block) {
        if (inst->op == SpvOpLoad || inst->op == SpvOpStore) {
            add_load_or_store(ssa, inst, unnamed_reads);
        } else if (inst->op == SpvOpImageWrite) {
            add_to_chain(ssa, FIRST_REGION_CHAIN + REGION_BUFFERS, new_access(ssa, inst));
        } else if (ir_traits(inst) & (TRAIT_READS | TRAIT_WRITES)) {
            unnamed_reads++;
            for (Exposure exposure = EXPOSED_TO_CALLS; exposure <= EXPOSED_TO_EFFECTS; exposure++) {
                if (disturbs(inst, exposure))
                    add_to_chain(ssa, exposure, new_access(ssa, inst));
            }
        }
    }
}

static bool is_link(const Access *access, bool of_region)
{
    return access->inst->op != SpvOpLoad && (of_region || access->inst->op != SpvOpStore);
}

static Access *link_on_entry(MemorySsa *ssa, const Block *block, Access *initial)
{
    Reach *reach = reaching_at_entry(&ssa->reaching, block);
    if (!reach)
        return initial;
    if (reach->block != block && reach->at_exit)
        return reach->at_exit;
    if (!reach->at_entry)
        reach->at_entry = new_access(ssa, NULL);
    return reach->at_entry;
}

static void link_chain(MemorySsa *ssa, Accesses chain, bool of_region)
{
    reaching_reset(&ssa->reaching);
    for_each(Access, access, chain) {
        if (is_link(access, of_region))
            reaching_define(&ssa->reaching, access->inst->block, access);
    }
    reaching_solve(&ssa->reaching);
    Access *initial = new_access(ssa, NULL);
    Access *last = NULL;
    const Block *block = NULL;
    for_each(Access, access, chain) {
        if (access->inst->block != block) {
            block = access->inst->block;
            last = link_on_entry(ssa, block, initial);
        }
        *(of_region ? &access->previous : &access->disturbance) = last;
        if (is_link(access, of_region))
            last = access;
    }
}

void memory_ssa_build(MemorySsa *ssa, Function *function)
{
    for_each_block(block, function)
        collect(ssa, block);
    if (ssa->chains_in_use.count)
        reaching_init(&ssa->reaching, ssa->aliases->pass->scratch, function);
    while (ssa->chains_in_use.count) {
        uint32_t chain = vec_pop(ssa->chains_in_use);
        link_chain(ssa, ssa->chains.items[chain], chain >= FIRST_REGION_CHAIN);
        ssa->chains.items[chain].count = 0;
    }
}
