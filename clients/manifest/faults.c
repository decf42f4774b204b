#include "clients/manifest/faults.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_VALUES_NAMED = 3, /* of one axis; a longer list says little */
    MOST_AXES_NAMED = 6,
};

static size_t pointer_count(const Buffer *pointers)
{
    return pointers->size / sizeof(void *);
}

static void *pointer_at(const Buffer *pointers, size_t index)
{
    return ((void *const *)pointers->data)[index];
}

static void add_pointer(Buffer *pointers, const void *pointer)
{
    buffer_append(pointers, (Span){(const char *)&pointer, sizeof pointer});
    require_memory(pointers->failed ? NULL : pointers->data);
}

static void add_to_set(Buffer *set, const void *pointer)
{
    for (size_t i = pointer_count(set); i-- > 0;) {
        if (pointer_at(set, i) == pointer)
            return;
    }
    add_pointer(set, pointer);
}

/* What has a file is one fault even if many shaders include that file. Offsets and ids differ between variants. */
static Digest key_of(const Variant *variant, const OwnedDiagnostic *diagnostic)
{
    const Annotation *place = &diagnostic->headline;
    bool is_of_the_compiler = strcmp(diagnostic->code, "compiler-failed") == 0;
    const char *file = place->file ? place->file : is_of_the_compiler ? "" : variant->shader->source;
    char *text = format_string("%d %s %u %u %s\n%s", diagnostic->severity, diagnostic->code, place->line, place->column,
                               file, place->message);
    Digest key = digest_of(span_of(text));
    free(text);
    return key;
}

static Fault *fault_for(Faults *faults, const Variant *variant, const OwnedDiagnostic *diagnostic)
{
    Digest key = key_of(variant, diagnostic);
    Fault *fault = index_find(&faults->index, &key);
    if (!fault) {
        fault = allocate(sizeof *fault);
        *fault = (Fault){.entry.key = key, .number = faults->diagnostics.count};
        index_add(&faults->index, &fault->entry, fault);
        add_pointer(&faults->faults, fault);
        diagnostics_add_copy(&faults->diagnostics, diagnostic);
        if (faults->diagnostics.memory.failed)
            out_of_memory();
        faults->diagnostics.items[fault->number].headline.word_offset = NO_WORD_OFFSET;
    }
    return fault;
}

size_t faults_add(Faults *faults, const Variant *variant, const DiagnosticList *list)
{
    size_t known = faults_count(faults);
    for (size_t i = 0; i < list->count; i++) {
        Fault *fault = fault_for(faults, variant, &list->items[i]);
        if (fault->latest == variant)
            continue;
        fault->latest = variant;
        fault->variant_count++;
        if (!fault->first || variant < fault->first)
            fault->first = variant;
        add_to_set(&fault->shaders, variant->shader);
        for (size_t j = 0; j < variant->shader->axis_count; j++)
            add_to_set(&fault->values, variant->values[j]);
    }
    return faults_count(faults) - known;
}

size_t faults_count(const Faults *faults)
{
    return pointer_count(&faults->faults);
}

const Fault *fault_at(const Faults *faults, size_t index)
{
    return pointer_at(&faults->faults, index);
}

static bool set_has_value(const Buffer *set, const Assignment *wanted)
{
    for (size_t i = 0; i < pointer_count(set); i++) {
        const Assignment *known = pointer_at(set, i);
        if (strcmp(known->name, wanted->name) == 0 &&
            (known->value && wanted->value ? strcmp(known->value, wanted->value) == 0 : known->value == wanted->value))
            return true;
    }
    return false;
}

static const Axis *axis_named(const ManifestShader *shader, const char *name)
{
    for (size_t i = 0; i < shader->axis_count; i++) {
        if (strcmp(shader->axes[i].name, name) == 0)
            return &shader->axes[i];
    }
    return NULL;
}

/* The values of the axis that the fault's variants have. None if some have no such axis, or if they have all its
 * values, since neither tells anything. */
static Buffer telling_values(const Fault *fault, const char *name)
{
    Buffer values = {0};
    bool spares_some = false;
    for (size_t i = 0; i < pointer_count(&fault->shaders); i++) {
        const Axis *axis = axis_named(pointer_at(&fault->shaders, i), name);
        if (!axis) {
            spares_some = false;
            break;
        }
        for (const Assignment *value = axis->values; value < axis->values + axis->value_count; value++) {
            if (!set_has_value(&fault->values, value))
                spares_some = true;
            else if (!set_has_value(&values, value))
                add_pointer(&values, value);
        }
    }
    if (!spares_some || pointer_count(&values) > MOST_VALUES_NAMED)
        buffer_free(&values);
    return values;
}

static void append_values(Buffer *out, const Buffer *values)
{
    for (size_t i = 0; i < pointer_count(values); i++) {
        const Assignment *value = pointer_at(values, i);
        const char *unset = value->is_spec_constant ? "open" : "undefined";
        if (i == 0)
            buffer_printf(out, "%s%s", value->name, value->value ? "=" : " ");
        buffer_printf(out, "%s%s", i > 0 ? " or " : "", value->value ? value->value : unset);
    }
}

/* Axes with one value tell the most, so they come first. Returns how many were named. */
static size_t append_shared_values(Buffer *out, const Fault *fault)
{
    const ManifestShader *shader = fault->first->shader;
    size_t named = 0;
    for (size_t count = 1; count <= MOST_VALUES_NAMED; count++) {
        for (size_t i = 0; i < shader->axis_count && named < MOST_AXES_NAMED; i++) {
            Buffer values = telling_values(fault, shader->axes[i].name);
            if (pointer_count(&values) == count) {
                buffer_append_text(out, named++ > 0 ? ", " : fault->variant_count > 1 ? ", all with " : ", with ");
                append_values(out, &values);
            }
            buffer_free(&values);
        }
    }
    return named;
}

char *describe_fault(const Faults *faults, const Fault *fault)
{
    size_t shader_count = pointer_count(&fault->shaders);
    size_t total = 0;
    for (size_t i = 0; i < shader_count; i++)
        total += ((const ManifestShader *)pointer_at(&fault->shaders, i))->variant_count;
    if (total == 1)
        return NULL;
    Buffer text = {0};
    buffer_printf(&text, "%s in ",
                  faults->diagnostics.items[fault->number].severity == SEVERITY_ERROR ? "fails" : "occurs");
    if (fault->variant_count == total)
        buffer_printf(&text, "all %zu variants", total);
    else
        buffer_printf(&text, "%zu of %zu variants", fault->variant_count, total);
    if (shader_count > 1)
        buffer_printf(&text, " of %zu shaders", shader_count);
    if (fault->variant_count < total && append_shared_values(&text, fault) == 0)
        buffer_printf(&text, ", such as %s", fault->first->name);
    return require_memory(text.failed ? NULL : text.data);
}

void faults_free(Faults *faults)
{
    for (size_t i = 0; i < faults_count(faults); i++) {
        Fault *fault = pointer_at(&faults->faults, i);
        index_remove(&faults->index, &fault->entry);
        buffer_free(&fault->shaders);
        buffer_free(&fault->values);
        free(fault);
    }
    buffer_free(&faults->faults);
    diagnostics_free(&faults->diagnostics);
}
