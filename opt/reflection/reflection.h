/* A module's interface: all that an engine binds or fills. docs/reference/reflection.md says what each part means.
 *
 * It lists what the shader declares, in the form that the output has or would have had. So what the optimizer removed
 * is still here, marked unused, and neither the passes nor an edit of code alone change the layout. */
#ifndef OPT_REFLECTION_REFLECTION_H
#define OPT_REFLECTION_REFLECTION_H

#include "base/sha256.h"

#include <stdint.h>

/* A number that the module does not give. */
#define NOT_GIVEN UINT32_MAX

typedef enum ItemKind {
    ITEM_INPUT,
    ITEM_OUTPUT,
    ITEM_SUBPASS_INPUT,
    ITEM_COMBINED_IMAGE,
    ITEM_SEPARATE_IMAGE,
    ITEM_SAMPLER,
    ITEM_STORAGE_IMAGE,
    ITEM_STORAGE_BUFFER,
    ITEM_UNIFORM_BUFFER,
    ITEM_ACCELERATION_STRUCTURE,
    ITEM_ATOMIC_COUNTER,
    ITEM_UNIFORM, /* OpenGL's loose uniforms, and any resource that has no kind of its own */
    ITEM_PUSH_CONSTANTS,
    ITEM_SHADER_RECORD,
    ITEM_KERNEL_ARGUMENT,
    ITEM_SPEC_CONSTANT,
    ITEM_MEMBER,
} ItemKind;

/* Those before ATTRIBUTE_OFFSET say where a variable is. */
typedef enum Attribute {
    ATTRIBUTE_SET,
    ATTRIBUTE_BINDING,
    ATTRIBUTE_LOCATION,
    ATTRIBUTE_COMPONENT,
    ATTRIBUTE_INDEX, /* of a blend source, or of a kernel's argument */
    ATTRIBUTE_SPEC_ID,
    ATTRIBUTE_OFFSET,
    ATTRIBUTE_MATRIX_STRIDE,
    ATTRIBUTE_ATTACHMENT_INDEX,
    ATTRIBUTE_XFB_BUFFER,
    ATTRIBUTE_XFB_STRIDE,
    ATTRIBUTE_COUNT,
} Attribute;

/* Those before QUALIFIER_READ_ONLY are part of the layout. */
typedef enum Qualifier {
    QUALIFIER_ROW_MAJOR,
    QUALIFIER_PATCH,
    QUALIFIER_PER_PRIMITIVE,
    QUALIFIER_READ_ONLY,
    QUALIFIER_WRITE_ONLY,
    QUALIFIER_RESTRICT,
    QUALIFIER_COHERENT,
    QUALIFIER_VOLATILE,
    QUALIFIER_COUNT,
} Qualifier;

/* The length of an array, or one side of a workgroup. */
typedef struct ReflectedSize {
    uint32_t value;   /* with spec constants at their defaults; 0 for a runtime array */
    uint32_t spec_id; /* if it is open: the spec constant that it equals, or NOT_GIVEN if it is computed from some */
    bool is_open;
    uint32_t formula; /* a hash of how an open one is computed. It is in the layout hash, and not in the JSON form */
} ReflectedSize;

typedef struct Dimension {
    ReflectedSize length;
    uint32_t stride; /* or NOT_GIVEN */
} Dimension;

enum {
    MOST_INLINE_DIMENSIONS = 4,
};

/* Arrays around a base type, or a pointer to one. What is too complex for that is a chain of aliases. */
typedef struct TypeUse {
    const char *name; /* of the base as GLSL spells it; NULL if the base is one of the reflection's types */
    uint32_t index;   /* of that one. Unless this is a pointer, it comes before any type that holds this use */
    bool is_pointer;
    uint32_t pointer_stride; /* between the targets that it can be indexed to; 0 if it cannot */
    uint32_t dimension_count;
    Dimension dimensions[MOST_INLINE_DIMENSIONS]; /* outermost first */
} TypeUse;

typedef enum ValueKind {
    VALUE_NONE, /* also of a float that is not finite, or whose format is unknown */
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_FLOAT,
} ValueKind;

typedef struct DefaultValue {
    ValueKind kind;
    bool is_negative;   /* of an integer */
    uint64_t magnitude; /* of an integer or a boolean */
    double number;      /* of a float */
} DefaultValue;

/* A variable, a spec constant, or a member of a struct. */
typedef struct ReflectedItem {
    ItemKind kind;
    const char *name;          /* empty if it has none. A block has its type's */
    const char *instance_name; /* of a block's variable; else NULL */
    TypeUse type;
    uint32_t attributes[ATTRIBUTE_COUNT];
    uint32_t qualifiers;          /* a bit for each */
    const char *descriptor_type;  /* of a resource: Vulkan's name in lower case, such as "storage_image"; else NULL */
    const char *format;           /* of a storage image, or NULL */
    uint32_t block_size;          /* without the elements of a runtime array; or NOT_GIVEN */
    DefaultValue default_value;   /* of a spec constant */
    const uint32_t *entry_points; /* the indexes of those that an input, output or argument belongs to */
    uint32_t entry_point_count;
    bool is_used; /* by the output's code. A member never is */
} ReflectedItem;

typedef struct ReflectedItems {
    const ReflectedItem *items;
    uint32_t count;
} ReflectedItems;

typedef struct ReflectedType {
    const char *name;
    bool is_alias;
    TypeUse aliased;
    ReflectedItems members;
} ReflectedType;

typedef struct ReflectedEntryPoint {
    const char *name;
    const char *stage; /* such as "frag" */
    bool has_workgroup_size;
    ReflectedSize workgroup_size[3];
} ReflectedEntryPoint;

typedef struct Reflection {
    const ReflectedEntryPoint *entry_points;
    uint32_t entry_point_count;
    const ReflectedType *types;
    uint32_t type_count;
    ReflectedItems items; /* by kind, and then by where they are */
    char layout_hash[HASH_TEXT_SIZE];
} Reflection;

/* The names that the JSON form and messages use. A member's kind has none. */
const char *item_kind_name(ItemKind kind);
const char *attribute_name(Attribute attribute);
const char *qualifier_name(Qualifier qualifier);

/* One with no name, type or attribute. */
ReflectedItem item_of_kind(ItemKind kind);

static inline bool has_qualifier(const ReflectedItem *item, Qualifier qualifier)
{
    return item->qualifiers >> qualifier & 1;
}

static inline int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

#endif
