#include "clients/manifest/variant.h"

#include "base/allocate.h"
#include "protocol/json_writer.h"

#include <stdlib.h>

/* The shader's own macros come first, and then the values of its axes. Gives NULL after the last. */
static const Assignment *next_assignment(const Variant *variant, bool is_spec_constant, size_t *index)
{
    const ManifestShader *shader = variant->shader;
    while (*index < shader->define_count + shader->axis_count) {
        size_t i = (*index)++;
        const Assignment *assignment =
            i < shader->define_count ? &shader->defines[i] : variant->values[i - shader->define_count];
        if (assignment->value && assignment->is_spec_constant == is_spec_constant)
            return assignment;
    }
    return NULL;
}

CompileOptions variant_compile_options(const Variant *variant)
{
    CompileOptions options = variant->shader->compile;
    size_t index = 0;
    for (const Assignment *define; (define = next_assignment(variant, false, &index));)
        string_list_add(&options.defines, format_string("%s=%s", define->name, define->value));
    return options;
}

char *variant_spec_constants(const Variant *variant)
{
    const char *shared = variant->shader->options.spec_constants;
    char *text = shared ? copy_string(shared) : NULL;
    size_t index = 0;
    for (const Assignment *constant; (constant = next_assignment(variant, true, &index));) {
        char *longer = format_string("%s%s%s=%s", text ? text : "", text ? "," : "", constant->name, constant->value);
        free(text);
        text = longer;
    }
    return text;
}

bool variants_compile_alike(const Variant *a, const Variant *b)
{
    if (a->shader != b->shader)
        return false;
    for (size_t i = 0; i < a->shader->axis_count; i++) {
        if (a->values[i] != b->values[i] && !a->values[i]->is_spec_constant)
            return false;
    }
    return true;
}

StringList shader_include_folders(const Compiler *compiler, const ManifestShader *shader)
{
    StringList folders = {0};
    for (size_t i = 0; i < compiler->include_folders.count; i++)
        string_list_add(&folders, copy_string(compiler->include_folders.strings[i]));
    for (size_t i = 0; i < shader->compile.include_folders.count; i++)
        string_list_add(&folders, copy_string(shader->compile.include_folders.strings[i]));
    return folders;
}

static void write_assignments(Buffer *out, const char *name, const Variant *variant, bool is_spec_constant)
{
    size_t index = 0;
    const Assignment *assignment = next_assignment(variant, is_spec_constant, &index);
    if (!assignment && is_spec_constant)
        return;
    json_open_object(out, name);
    for (; assignment; assignment = next_assignment(variant, is_spec_constant, &index))
        json_write_raw(out, assignment->name, assignment->json);
    json_close_object(out);
}

void json_write_variant_members(Buffer *out, const Variant *variant)
{
    json_write_text(out, "name", variant->name);
    json_write_text(out, "source", variant->shader->source);
    json_write_text(out, "entry", variant->shader->compile.entry_point);
    write_assignments(out, "defines", variant, false);
    write_assignments(out, "specConstants", variant, true);
}
