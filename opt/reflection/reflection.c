#include "opt/reflection/reflection.h"

const char *item_kind_name(ItemKind kind)
{
    static const char *const names[] = {
        [ITEM_INPUT] = "inputs",
        [ITEM_OUTPUT] = "outputs",
        [ITEM_SUBPASS_INPUT] = "subpass_inputs",
        [ITEM_COMBINED_IMAGE] = "textures",
        [ITEM_SEPARATE_IMAGE] = "separate_images",
        [ITEM_SAMPLER] = "separate_samplers",
        [ITEM_STORAGE_IMAGE] = "images",
        [ITEM_STORAGE_BUFFER] = "ssbos",
        [ITEM_UNIFORM_BUFFER] = "ubos",
        [ITEM_ACCELERATION_STRUCTURE] = "acceleration_structures",
        [ITEM_ATOMIC_COUNTER] = "counters",
        [ITEM_UNIFORM] = "uniforms",
        [ITEM_PUSH_CONSTANTS] = "push_constants",
        [ITEM_SHADER_RECORD] = "shader_record_buffers",
        [ITEM_KERNEL_ARGUMENT] = "kernel_arguments",
        [ITEM_SPEC_CONSTANT] = "specialization_constants",
        [ITEM_MEMBER] = NULL,
    };
    return names[kind];
}

const char *attribute_name(Attribute attribute)
{
    static const char *const names[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_SET] = "set",
        [ATTRIBUTE_BINDING] = "binding",
        [ATTRIBUTE_LOCATION] = "location",
        [ATTRIBUTE_COMPONENT] = "component",
        [ATTRIBUTE_INDEX] = "index",
        [ATTRIBUTE_SPEC_ID] = "id",
        [ATTRIBUTE_OFFSET] = "offset",
        [ATTRIBUTE_MATRIX_STRIDE] = "matrix_stride",
        [ATTRIBUTE_ATTACHMENT_INDEX] = "input_attachment_index",
        [ATTRIBUTE_XFB_BUFFER] = "xfb_buffer",
        [ATTRIBUTE_XFB_STRIDE] = "xfb_stride",
    };
    return names[attribute];
}

const char *qualifier_name(Qualifier qualifier)
{
    static const char *const names[QUALIFIER_COUNT] = {
        [QUALIFIER_ROW_MAJOR] = "row_major",         [QUALIFIER_PATCH] = "patch",
        [QUALIFIER_PER_PRIMITIVE] = "per_primitive", [QUALIFIER_READ_ONLY] = "readonly",
        [QUALIFIER_WRITE_ONLY] = "writeonly",        [QUALIFIER_RESTRICT] = "restrict",
        [QUALIFIER_COHERENT] = "coherent",           [QUALIFIER_VOLATILE] = "volatile",
    };
    return names[qualifier];
}

ReflectedItem item_of_kind(ItemKind kind)
{
    ReflectedItem item = {.kind = kind, .name = "", .block_size = NOT_GIVEN};
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        item.attributes[attribute] = NOT_GIVEN;
    return item;
}
