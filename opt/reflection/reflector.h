/* What the files of this folder share. */
#ifndef OPT_REFLECTION_REFLECTOR_H
#define OPT_REFLECTION_REFLECTOR_H

#include "opt/reflection/reflect.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

/* A pointer whose target is described later, since it may be the very type that holds the pointer. */
typedef struct PendingPointer {
    TypeUse *use;
    Inst *target;
} PendingPointer;

typedef struct Reflector {
    Module *module;
    const Input *input;
    const DebugInfo *debug;
    Arena *arena;
    ReflectOptions options;
    IdMap constants; /* constants.c's own */

    /* types.c's own. */
    VEC(ReflectedType *) types;
    IdMap described;
    VEC(PendingPointer) pointers;

    /* variables.c's own. */
    VEC(ReflectedItem *) items;
    IdMap heirs;
    IdMap owners;
    IdNumbers reached;
    uint32_t parts_left;
    uint32_t language; /* of the source */
} Reflector;

/* constants.c. The first must run before the others. */
void evaluate_spec_constants(Reflector *reflector);
ReflectedSize extent_of(const Reflector *reflector, Inst *constant);
DefaultValue default_value_of(const Inst *spec);
const ReflectedEntryPoint *reflect_entry_points(Reflector *reflector);

/* type_names.c. Of a type that is no struct, array or typed pointer. */
const char *glsl_type_name(Arena *arena, const Inst *type);
const char *glsl_format_name(const Inst *image); /* NULL if the shader leaves it open */

/* types.c */
const char *reflected_name(const Reflector *reflector, const char *name); /* cut to a length that is cheap to repeat */
void note_decoration(ReflectedItem *item, const Inst *decoration);
void reflect_type(Reflector *reflector, Inst *type, TypeUse *use); /* `use` must stay where it is */
void describe_pointer_targets(Reflector *reflector);

typedef struct StructFacts {
    uint32_t size;       /* NOT_GIVEN if it has no layout */
    uint32_t qualifiers; /* those that all its members have */
    bool is_block;
    bool is_buffer_block;
    bool has_built_in;
} StructFacts;

/* Neither describes the type. A struct's size is known only once it has been described. */
Inst *element_of(Reflector *reflector, Inst *type); /* what is inside all of its arrays */
StructFacts struct_facts(Reflector *reflector, Inst *type);

/* variables.c */
ReflectedItems reflect_items(Reflector *reflector);

/* layout_hash.c */
void hash_layout(Arena *arena, Reflection *reflection);

#endif
