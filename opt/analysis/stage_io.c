#include "opt/analysis/stage_io.h"

#include "opt/analysis/pointers.h"

enum {
    DEEPEST_TYPE = 16,
    NO_BUILT_IN = SpvBuiltInMax,
};

const OptionalBuiltIn optional_built_ins[OPTIONAL_BUILT_INS] = {
    {"PointSize", SpvBuiltInPointSize},
    {"ClipDistance", SpvBuiltInClipDistance},
    {"CullDistance", SpvBuiltInCullDistance},
};

bool is_vertex_processing(uint32_t model)
{
    return model == SpvExecutionModelVertex || model == SpvExecutionModelTessellationControl ||
           model == SpvExecutionModelTessellationEvaluation || model == SpvExecutionModelGeometry;
}

static bool is_arrayed_in(uint32_t model, const Inst *variable)
{
    bool is_input = storage_class(variable) == SpvStorageClassInput;
    switch (model) {
    case SpvExecutionModelTessellationControl:
        return !pointer_has_decoration(variable, SpvDecorationPatch);
    case SpvExecutionModelTessellationEvaluation:
        return is_input && !pointer_has_decoration(variable, SpvDecorationPatch);
    case SpvExecutionModelGeometry:
        return is_input;
    case SpvExecutionModelFragment:
        return is_input && pointer_has_decoration(variable, SpvDecorationPerVertexKHR);
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return !pointer_has_decoration(variable, SpvDecorationPerTaskNV);
    default:
        return false;
    }
}

bool describe_listed_variable(const Operand *listing, uint32_t storage, StageVariable *described)
{
    Inst *variable = listing->def;
    if (!variable || variable->op != SpvOpVariable || storage_class(variable) != storage || !pointee_type(variable))
        return false;
    uint32_t model = literal(listing->user, 0);
    Inst *type = pointee_type(variable);
    bool is_arrayed = type->op == SpvOpTypeArray && is_arrayed_in(model, variable);
    *described = (StageVariable){variable, model, is_arrayed, is_arrayed ? arg(type, 0) : type};
    return true;
}

bool describe_stage_variable(Inst *global, uint32_t storage, StageVariable *described)
{
    const Operand *listing = NULL;
    for_each_use(use, global) {
        if (use->user->op != SpvOpEntryPoint)
            continue;
        if (listing && literal(listing->user, 0) != literal(use->user, 0))
            return false;
        listing = use;
    }
    return listing && describe_listed_variable(listing, storage, described);
}

static uint32_t saturate(uint64_t count)
{
    return count < MOST_LOCATIONS ? (uint32_t)count : MOST_LOCATIONS;
}

/* Each call counts at least one location, so saturating also bounds the time. */
static uint32_t count_locations(const Inst *type, uint32_t depth) // NOLINT(misc-no-recursion): DEEPEST_TYPE bounds it
{
    if (type->op == SpvOpTypeVector)
        return part_count(type) > 2 && arg(type, 0)->op != SpvOpTypeBool && scalar_width(arg(type, 0)) == 64 ? 2 : 1;
    if (!is_aggregate_type(type) && type->op != SpvOpTypeMatrix)
        return 1;
    if (!part_count(type) || depth == DEEPEST_TYPE)
        return MOST_LOCATIONS;
    if (type->op != SpvOpTypeStruct)
        return saturate((uint64_t)part_count(type) * count_locations(arg(type, 0), depth + 1));
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->count && count < MOST_LOCATIONS; i++)
        count += count_locations(arg(type, i), depth + 1);
    return saturate(count);
}

uint32_t location_count(const Inst *type)
{
    return count_locations(type, 0);
}

void footprint_add_locations(Footprint *footprint, uint32_t first, uint32_t count)
{
    uint32_t end = saturate((uint64_t)first + count);
    for (uint32_t location = first; location < end; location++)
        footprint->locations[location / 64] |= UINT64_C(1) << location % 64;
    footprint->has_other |= end == MOST_LOCATIONS;
}

void footprint_add_built_in(Footprint *footprint, uint32_t built_in)
{
    for (uint32_t i = 0; i < OPTIONAL_BUILT_INS; i++) {
        if (optional_built_ins[i].built_in == built_in) {
            footprint->built_ins |= 1U << i;
            return;
        }
    }
    footprint->has_other = true;
}

void footprint_add(Footprint *footprint, const Footprint *more)
{
    for (size_t i = 0; i < COUNT_OF(more->locations); i++)
        footprint->locations[i] |= more->locations[i];
    footprint->built_ins |= more->built_ins;
    footprint->has_other |= more->has_other;
}

bool footprint_has_location(const Footprint *footprint, uint32_t location)
{
    return location < MOST_LOCATIONS && footprint->locations[location / 64] >> location % 64 & 1;
}

bool footprints_overlap(const Footprint *a, const Footprint *b)
{
    for (size_t i = 0; i < COUNT_OF(a->locations); i++) {
        if (a->locations[i] & b->locations[i])
            return true;
    }
    return a->built_ins & b->built_ins || (a->has_other && b->has_other);
}

/* The part of a variable that a pointer is known to be within. */
typedef struct Slice {
    Inst *pointer;
    const Inst *type;
    uint32_t first_location; /* MOST_LOCATIONS if it is not known */
    uint32_t built_in;
    bool lacks_vertex; /* the next index chooses the vertex */
    bool is_final;     /* no further index tells more */
} Slice;

static uint32_t value_or(const Inst *decoration, uint32_t otherwise)
{
    return decoration ? decoration_value(decoration) : otherwise;
}

static Slice whole_slice(const StageVariable *described)
{
    Inst *variable = described->variable;
    return (Slice){
        .pointer = variable,
        .type = described->type,
        .first_location = saturate(value_or(find_decoration(variable, SpvDecorationLocation), MOST_LOCATIONS)),
        .built_in = value_or(find_decoration(variable, SpvDecorationBuiltIn), NO_BUILT_IN),
        .lacks_vertex = described->is_arrayed,
    };
}

/* `next` is where the member goes if it has no Location of its own, and becomes the same for the one after it. */
static Slice member_slice(const Inst *type, uint32_t member, uint32_t *next)
{
    Slice slice = {
        .type = arg(type, member),
        .first_location = saturate(value_or(find_member_decoration(type, member, SpvDecorationLocation), *next)),
        .built_in = value_or(find_member_decoration(type, member, SpvDecorationBuiltIn), NO_BUILT_IN),
    };
    *next = saturate(slice.first_location + location_count(slice.type));
    return slice;
}

/* Whether a constant index into this type leads to locations of its own. */
static bool has_located_part(const Inst *type, uint32_t index)
{
    if (type->op == SpvOpTypeVector || index >= part_count(type) || index >= MOST_LOCATIONS)
        return false;
    return type->op == SpvOpTypeStruct || location_count(arg(type, 0)) < MOST_LOCATIONS;
}

static void take_index(Slice *slice, const Inst *operand)
{
    const Inst *type = slice->type;
    uint32_t index;
    if (slice->lacks_vertex) {
        slice->lacks_vertex = false;
    } else if (slice->is_final || slice->built_in != NO_BUILT_IN || !constant_index(operand, &index) ||
               !has_located_part(type, index)) {
        slice->is_final = true;
    } else if (type->op == SpvOpTypeStruct) {
        uint32_t next = slice->first_location;
        for (uint32_t member = 0; member <= index; member++)
            *slice = member_slice(type, member, &next);
    } else {
        slice->type = arg(type, 0);
        slice->first_location = saturate(slice->first_location + (uint64_t)index * location_count(slice->type));
    }
}

static void add_run(Footprint *footprint, const Slice *slice)
{
    if (slice->built_in != NO_BUILT_IN)
        footprint_add_built_in(footprint, slice->built_in);
    else
        footprint_add_locations(footprint, slice->first_location, location_count(slice->type));
}

/* Only the members of a block can have places of their own. */
static Footprint footprint_of(const Slice *slice)
{
    Footprint footprint = {0};
    const Inst *type = slice->type;
    if (type->op != SpvOpTypeStruct || slice->built_in != NO_BUILT_IN || type->count > MOST_LOCATIONS) {
        add_run(&footprint, slice);
        return footprint;
    }
    uint32_t next = slice->first_location;
    for (uint32_t member = 0; member < type->count; member++) {
        Slice part = member_slice(type, member, &next);
        add_run(&footprint, &part);
    }
    return footprint;
}

/* A member that follows one of unknown size has no known place, and then it stands for the whole variable. */
static Footprint footprint_within(const Slice *slice, const Footprint *whole)
{
    Footprint footprint = footprint_of(slice);
    if (slice->built_in == NO_BUILT_IN && slice->first_location == MOST_LOCATIONS && footprint.has_other)
        footprint_add(&footprint, whole);
    return footprint;
}

Footprint footprint_of_variable(const StageVariable *described)
{
    Slice whole = whole_slice(described);
    return footprint_of(&whole);
}

void collect_stage_accesses(Arena *arena, const StageVariable *described, StageAccesses *accesses)
{
    Footprint whole = footprint_of_variable(described);
    VEC(Slice) pending = {0};
    vec_push(arena, pending, whole_slice(described));
    while (pending.count) {
        Slice slice = vec_pop(pending);
        Footprint footprint = footprint_within(&slice, &whole);
        for_each_use(use, slice.pointer) {
            if (derives_pointer(use)) {
                Slice part = slice;
                for (uint32_t i = 1; i < use->user->count; i++)
                    take_index(&part, arg(use->user, i));
                part.pointer = use->user;
                vec_push(arena, pending, part);
            } else if (use->user->op != SpvOpEntryPoint) {
                vec_push(arena, *accesses, (StageAccess){use, footprint});
            }
        }
    }
}
