/* Vulkan's rules for an entry point's inputs and outputs: each is a built-in, or has components of its own. */
#include "spirv/validate/validator.h"

enum {
    TRACKED_LOCATIONS = 256, /* more than any device has */
    COMPONENTS = 4,
    SPACES = 5, /* inputs and outputs, each also per patch, and the outputs with Index 1 */
};

typedef struct Interface {
    const Validator *v;
    const Inst *entry;
    const Inst *variable;
    uint8_t *taken; /* of the variable's space: a mask of components for each location */
    uint8_t spaces[SPACES][TRACKED_LOCATIONS];
} Interface;

static void claim(const Interface *interface, const Inst *type, uint64_t location, const Inst *component_decoration)
{
    const Validator *v = interface->v;
    const Inst *element = without_arrays(v, type);
    const Inst *scalar = component_type(element);
    uint32_t first = component_decoration ? decoration_value(component_decoration) : 0;
    uint32_t components = COMPONENTS;
    bool is_number = scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeFloat;
    if (is_number)
        components = component_count(element) * (scalar_width(scalar) == 64 ? 2 : 1);
    if (component_decoration)
        REQUIRE(v, component_decoration, is_number && first < COMPONENTS && first + components <= COMPONENTS,
                "bad-location", "%s does not fit in a location from Component %u on", describe_type(v, element), first);
    uint32_t count = type_facts(v, type)->locations;
    for (uint32_t i = 0; i < count && location + i < TRACKED_LOCATIONS; i++) {
        /* A long vector of doubles fills one location and starts the next. */
        uint32_t here = components <= COMPONENTS ? components : i % 2 && components < 8 ? 2 : COMPONENTS;
        uint32_t mask = is_number ? ((1U << here) - 1) << first : 1;
        REQUIRE(v, interface->variable, !(interface->taken[location + i] & mask), "location-overlap",
                "another %s of the entry point already uses its components of Location %u",
                storage_class(interface->variable) == SpvStorageClassInput ? "input" : "output",
                (uint32_t)location + i);
        interface->taken[location + i] |= (uint8_t)mask;
    }
}

/* Whether the variable has an outer array with an element for each vertex or primitive. */
static bool is_arrayed(const Interface *interface, bool is_input, bool is_patch)
{
    switch (entry_stage(interface->entry)) {
    case STAGE_CONTROL:
        return !is_patch;
    case STAGE_EVALUATION:
        return is_input && !is_patch;
    case STAGE_GEOMETRY:
        return is_input;
    case STAGE_FRAGMENT:
        return is_input && find_decoration(interface->variable, SpvDecorationPerVertexKHR);
    default:
        return false;
    }
}

static void check_locations(Interface *interface, const Inst *type)
{
    const Validator *v = interface->v;
    const Inst *variable = interface->variable;
    bool is_input = storage_class(variable) == SpvStorageClassInput;
    bool is_patch = find_decoration(variable, SpvDecorationPatch);
    const Inst *index = find_decoration(variable, SpvDecorationIndex);
    const Inst *location = find_decoration(variable, SpvDecorationLocation);
    const Inst *stream = find_decoration(variable, SpvDecorationStream);
    if (stream && decoration_value(stream))
        return;
    interface->taken = interface->spaces[index && decoration_value(index) ? SPACES - 1 : is_input + 2 * is_patch];
    if (is_array_type(type) && is_arrayed(interface, is_input, is_patch))
        type = arg(type, 0);
    if (location) {
        claim(interface, type, decoration_value(location), find_decoration(variable, SpvDecorationComponent));
        return;
    }
    REQUIRE(v, variable, type->op == SpvOpTypeStruct && find_decoration(type, SpvDecorationBlock), "missing-decoration",
            "in Vulkan, an input or output needs a Location or a BuiltIn");
    const Member *members = members_of(v, type);
    for (uint32_t i = 0; i < type->count; i++) {
        REQUIRE(v, variable, members[i].location, "missing-decoration", "neither it nor its member %u has a Location",
                i);
        claim(interface, arg(type, i), decoration_value(members[i].location), members[i].component);
    }
}

static void check_interpolation(const Interface *interface, const Inst *type)
{
    const Validator *v = interface->v;
    const Inst *variable = interface->variable;
    uint32_t stage = entry_stage(interface->entry);
    bool is_input = storage_class(variable) == SpvStorageClassInput;
    bool is_flat = find_decoration(variable, SpvDecorationFlat);
    if (stage == (is_input ? STAGE_VERTEX : STAGE_FRAGMENT))
        REQUIRE(v, variable,
                !is_flat && !find_decoration(variable, SpvDecorationNoPerspective) &&
                    !find_decoration(variable, SpvDecorationCentroid) &&
                    !find_decoration(variable, SpvDecorationSample),
                "bad-interface", "vertex inputs and fragment outputs are not interpolated");
    const Inst *scalar = component_type(type);
    if (stage == STAGE_FRAGMENT && is_input && (scalar->op == SpvOpTypeInt || is_numeric(type, SpvOpTypeFloat, 64, 1)))
        REQUIRE(v, variable, is_flat, "missing-decoration", "a fragment input of type %s must be Flat",
                describe_type(v, type));
}

static void check_interface_variable(Interface *interface)
{
    const Validator *v = interface->v;
    const Inst *variable = interface->variable;
    const Inst *type = pointee_type(variable);
    const Inst *block = without_arrays(v, type);
    const Inst *built_in = find_decoration(variable, SpvDecorationBuiltIn);
    bool is_interface =
        storage_class(variable) == SpvStorageClassInput || storage_class(variable) == SpvStorageClassOutput;
    if (is_interface)
        check_interpolation(interface, type);
    if (built_in) {
        check_built_in(v, built_in, type, variable, interface->entry);
    } else if (block->op == SpvOpTypeStruct && block->count && members_of(v, block)[0].built_in) {
        for (uint32_t i = 0; i < block->count; i++)
            check_built_in(v, members_of(v, block)[i].built_in, arg(block, i), variable, interface->entry);
    } else if (is_interface && entry_stage(interface->entry) & (STAGES_BEFORE_RASTER | STAGE_FRAGMENT)) {
        check_locations(interface, type);
    }
}

void check_interface(const Validator *v, const Inst *entry)
{
    Interface interface = {.v = v, .entry = entry};
    ArenaMark mark = arena_mark(v->scratch);
    Table seen = {0}; /* before SPIR-V 1.4, a variable may be listed twice */
    for (uint32_t i = 2; i < entry->count; i++) {
        const Inst *variable = interface.variable = arg(entry, i);
        if (!variable || variable->op != SpvOpVariable)
            continue;
        Probe probe = table_probe(variable->id);
        if (table_next(&seen, &probe))
            continue;
        table_add(v->scratch, &seen, variable->id, 1);
        check_interface_variable(&interface);
    }
    arena_rewind(v->scratch, mark);
}
