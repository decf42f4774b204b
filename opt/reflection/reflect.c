#include "opt/reflection/reflector.h"

const Reflection *reflect_module(Module *module, const Input *input, const DebugInfo *debug, ReflectOptions options)
{
    Arena *arena = module->arena;
    Reflector reflector = {.module = module, .input = input, .debug = debug, .arena = arena, .options = options};
    evaluate_spec_constants(&reflector);

    Reflection *reflection = NEW(arena, Reflection);
    reflection->entry_points = reflect_entry_points(&reflector);
    reflection->entry_point_count = module->entry_points.count;
    reflection->items = reflect_items(&reflector);
    ReflectedType *types = NEW_ARRAY(arena, ReflectedType, reflector.types.count);
    for_each(ReflectedType, type, reflector.types)
        types[reflection->type_count++] = *type;
    reflection->types = types;
    hash_layout(arena, reflection);
    return reflection;
}
