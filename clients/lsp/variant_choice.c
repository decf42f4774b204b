#include "clients/lsp/variant_choice.h"

#include "base/allocate.h"
#include "clients/compile/lexer.h"
#include "clients/lsp/positions.h"
#include "clients/manifest/variant.h"
#include "protocol/json_writer.h"

#include <stdlib.h>
#include <string.h>

/* In the manifest's order. */
static const Variant *variant_at(const VariantChoice *choice, size_t index)
{
    const ManifestShader *const *shader = choice->listed.shaders;
    while (index >= (*shader)->variant_count)
        index -= (*shader++)->variant_count;
    return &(*shader)->variants[index];
}

VariantChoice choose_variant(const Manifests *manifests, const char *path, const char *name, const LoneShader *lone)
{
    VariantChoice choice = {.path = path, .listed = listed_shaders(manifests, path)};
    if (choice.listed.count == 0) {
        choice.listed = (ListedShaders){allocate(sizeof(ManifestShader *)), 1};
        choice.listed.shaders[0] = &lone->shader;
    }
    choice.chosen = choice.listed.shaders[0]->variants;
    for (size_t i = 0; i < choice.listed.count; i++) {
        const ManifestShader *shader = choice.listed.shaders[i];
        choice.count += shader->variant_count;
        for (size_t j = 0; name && j < shader->variant_count; j++)
            choice.chosen = strcmp(shader->variants[j].name, name) == 0 ? &shader->variants[j] : choice.chosen;
    }
    return choice;
}

void variant_choice_free(VariantChoice *choice)
{
    free(choice->listed.shaders);
    *choice = (VariantChoice){0};
}

void add_variants(Sweep *sweep, const VariantChoice *choice)
{
    sweep_add(sweep, choice->chosen, 1);
    for (size_t i = 0; i < choice->listed.count; i++) {
        const ManifestShader *shader = choice->listed.shaders[i];
        size_t before =
            choice->chosen->shader == shader ? (size_t)(choice->chosen - shader->variants) : shader->variant_count;
        sweep_add(sweep, shader->variants, before);
        if (before < shader->variant_count)
            sweep_add(sweep, choice->chosen + 1, shader->variant_count - before - 1);
    }
}

StringList variant_include_folders(const Compiler *compiler, const VariantChoice *choice)
{
    StringList folders = shader_include_folders(compiler, choice->chosen->shader);
    for (size_t i = 0; i < choice->listed.count; i++) {
        const StringList *own = &choice->listed.shaders[i]->compile.include_folders;
        for (size_t j = 0; j < own->count; j++) {
            if (string_list_find(&folders, own->strings[j]) == folders.count)
                string_list_add(&folders, copy_string(own->strings[j]));
        }
    }
    return folders;
}

DiagnosticList diagnostics_of_variants(const Sweep *sweep)
{
    DiagnosticList list = diagnostics_copy(&sweep->faults.diagnostics);
    for (size_t i = 0; i < list.count; i++) {
        const Fault *fault = fault_at(&sweep->faults, i);
        Annotation *headline = &list.items[i].headline;
        if (list.items[i].severity == SEVERITY_REMARK ||
            fault->variant_count == sweep->started_count - sweep->running.length)
            continue;
        char *description = sweep_has_ended(sweep) ? describe_fault(&sweep->faults, fault) : NULL;
        headline->message =
            region_adopt(&list.memory, format_string("%s (%s%s)", headline->message, description ? "" : "in ",
                                                     description ? description : fault->first->name));
        free(description);
    }
    if (list.memory.failed)
        out_of_memory();
    return list;
}

/* Frees `title`. */
static void write_command(Buffer *out, const char *name, Buffer *title, const VariantChoice *choice,
                          const Variant *variant)
{
    json_open_object(out, name);
    json_write_buffer(out, "title", title);
    json_write_text(out, "command", SELECT_VARIANT_COMMAND);
    json_open_array(out, "arguments");
    json_write_text(out, NULL, choice->path);
    json_write_text(out, NULL, variant->name);
    json_close_array(out);
    json_close_object(out);
}

/* Clicking it goes on to the next variant. */
void write_variant_lens(Buffer *out, const VariantChoice *choice)
{
    if (choice->count < 2)
        return;
    size_t index = 0;
    while (variant_at(choice, index) != choice->chosen)
        index++;
    Buffer title = {0};
    buffer_printf(&title, "Counting %s (%zu of %zu variants)", choice->chosen->name, index + 1, choice->count);
    json_open_object(out, NULL);
    write_range(out, (EditorRange){0});
    write_command(out, "command", &title, choice, variant_at(choice, (index + 1) % choice->count));
    json_close_object(out);
}

/* The variant with this value that is most like the chosen one, or NULL if exclusions leave none. */
static const Variant *nearest_with(const Variant *chosen, size_t axis, const Assignment *value)
{
    const ManifestShader *shader = chosen->shader;
    const Variant *nearest = NULL;
    size_t least = SIZE_MAX;
    for (const Variant *variant = shader->variants; variant < shader->variants + shader->variant_count; variant++) {
        size_t distance = 0;
        for (size_t i = 0; variant->values[axis] == value && i < shader->axis_count; i++)
            distance += variant->values[i] != chosen->values[i];
        if (variant->values[axis] == value && distance < least) {
            nearest = variant;
            least = distance;
        }
    }
    return nearest;
}

static void write_axis_actions(Buffer *out, const VariantChoice *choice, size_t index)
{
    const Axis *axis = &choice->chosen->shader->axes[index];
    for (const Assignment *value = axis->values; value < axis->values + axis->value_count; value++) {
        const Variant *variant = nearest_with(choice->chosen, index, value);
        if (!variant || variant == choice->chosen)
            continue;
        Buffer title = {0};
        if (value->value)
            buffer_printf(&title, "Count with %s=%s", axis->name, value->value);
        else
            buffer_printf(&title, "Count without %s", axis->name);
        write_command(out, NULL, &title, choice, variant);
    }
}

void write_variant_actions(Buffer *out, const VariantChoice *choice, uint32_t line, Span text)
{
    if (choice->count < 2)
        return;
    const ManifestShader *own = choice->chosen->shader;
    for (size_t i = 0; i < own->axis_count; i++) {
        if (line == 1 || find_word(text, span_of(own->axes[i].name)).data)
            write_axis_actions(out, choice, i);
    }
    for (size_t i = 0; i < choice->listed.count; i++) {
        const ManifestShader *other = choice->listed.shaders[i];
        const char *entry_point = other->compile.entry_point;
        if (other != own && (line == 1 || (entry_point && find_word(text, span_of(entry_point)).data))) {
            Buffer title = {0};
            buffer_printf(&title, "Count %s", other->variants->name);
            write_command(out, NULL, &title, choice, other->variants);
        }
    }
}
