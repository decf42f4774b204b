#include "protocol/answer/diagnostics.h"

#include "opt/lints/silence.h"

#include <stdlib.h>
#include <string.h>

const char *severity_name(Severity severity)
{
    static const char *const names[] = {
        [SEVERITY_ERROR] = "error",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_REMARK] = "remark",
    };
    return names[severity];
}

Annotation diagnostics_annotation(DiagnosticList *list, Span message)
{
    return (Annotation){.message = region_copy_as_utf8(&list->memory, message), .word_offset = NO_WORD_OFFSET};
}

void diagnostics_add(DiagnosticList *list, OwnedDiagnostic diagnostic)
{
    if (list->count == list->capacity) {
        OwnedDiagnostic *grown = realloc(list->items, (2 * list->capacity + 1) * sizeof *grown);
        list->memory.failed |= !grown;
        if (!grown)
            return;
        list->items = grown;
        list->capacity = 2 * list->capacity + 1;
    }
    list->items[list->count++] = diagnostic;
}

static Annotation copy_annotation(MemoryRegion *memory, Annotation annotation)
{
    const char **texts[] = {&annotation.message, &annotation.function, &annotation.file, &annotation.source_line,
                            &annotation.instruction};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = region_copy_text(memory, *texts[i]);
    return annotation;
}

static Annotations copy_annotations(MemoryRegion *memory, Annotations annotations)
{
    Annotations copy = {annotations.count > 0 ? region_allocate(memory, annotations.count, sizeof(Annotation)) : NULL,
                        0};
    for (; copy.items && copy.count < annotations.count; copy.count++)
        copy.items[copy.count] = copy_annotation(memory, annotations.items[copy.count]);
    return copy;
}

void diagnostics_add_copy(DiagnosticList *list, const OwnedDiagnostic *diagnostic)
{
    MemoryRegion *memory = &list->memory;
    diagnostics_add(list, (OwnedDiagnostic){diagnostic->severity, region_copy_text(memory, diagnostic->code),
                                            copy_annotation(memory, diagnostic->headline),
                                            copy_annotations(memory, diagnostic->inlined_at),
                                            copy_annotations(memory, diagnostic->notes)});
}

DiagnosticList diagnostics_copy(const DiagnosticList *list)
{
    DiagnosticList copy = {.memory.failed = list->memory.failed};
    for (size_t i = 0; i < list->count; i++)
        diagnostics_add_copy(&copy, &list->items[i]);
    return copy;
}

void diagnostics_add_error(DiagnosticList *list, const char *code, const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    list->memory.failed |= message.failed;
    Annotation annotation = diagnostics_annotation(list, buffer_span(&message));
    diagnostics_add(list, (OwnedDiagnostic){SEVERITY_ERROR, code, .headline = annotation});
    buffer_free(&message);
}

void diagnostics_add_note(DiagnosticList *list, OwnedDiagnostic *diagnostic, Annotation note)
{
    Annotations old = diagnostic->notes;
    Annotation *notes = region_allocate(&list->memory, old.count + 1, sizeof *notes);
    if (!notes)
        return;
    if (old.count > 0)
        memcpy(notes, old.items, old.count * sizeof *notes);
    notes[old.count] = note;
    diagnostic->notes = (Annotations){notes, old.count + 1};
}

void diagnostics_merge(DiagnosticList *list, DiagnosticList *other)
{
    for (size_t i = 0; i < other->count; i++)
        diagnostics_add(list, other->items[i]);
    region_merge(&list->memory, &other->memory);
    diagnostics_free(other);
}

void diagnostics_visit_places(DiagnosticList *list,
                              void (*visit)(void *context, Annotation *place, MemoryRegion *memory), void *context)
{
    for (size_t i = 0; i < list->count; i++) {
        OwnedDiagnostic *diagnostic = &list->items[i];
        visit(context, &diagnostic->headline, &list->memory);
        for (size_t j = 0; j < diagnostic->notes.count; j++)
            visit(context, &diagnostic->notes.items[j], &list->memory);
        for (size_t j = 0; j < diagnostic->inlined_at.count; j++)
            visit(context, &diagnostic->inlined_at.items[j], &list->memory);
    }
}

const OwnedDiagnostic *diagnostics_first_error(const DiagnosticList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].severity == SEVERITY_ERROR)
            return &list->items[i];
    }
    return NULL;
}

void diagnostics_drop_silenced(DiagnosticList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const OwnedDiagnostic *diagnostic = &list->items[i];
        if (!is_silenced(diagnostic->severity, diagnostic->code, diagnostic->headline.source_line))
            list->items[kept++] = *diagnostic;
    }
    list->count = kept;
}

void diagnostics_free(DiagnosticList *list)
{
    free(list->items);
    region_free(&list->memory);
    *list = (DiagnosticList){0};
}
