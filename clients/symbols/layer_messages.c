/* A check that ran on the GPU reads:
 *
 *     Stage = Compute.  Global invocation ID (x, y, z) = (0, 0, 0)
 *     ...
 *     Shader Module (NAME)(0xe000000000e) (internal ID 1)
 *     SPIR-V Instruction: OpStore %36 %33
 *
 * A check of the module itself starts with the call, as in "vkCreateShaderModule(): ", and has no label before the
 * instruction. */
#include "clients/symbols/layer_messages.h"

#include "base/digest.h"
#include "clients/symbols/twins.h"

#include <ctype.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_LINES = 8,
    LONGEST_NAME = 1024,
};

static const char stage_label[] = "Stage = ";
static const char instruction_label[] = "SPIR-V Instruction: ";
static const ModuleClues no_clues = {.execution_model = ANY_EXECUTION_MODEL};

static const struct {
    const char *name;
    SpvExecutionModel model;
} stages[] = {
    {"Vertex.", SpvExecutionModelVertex},
    {"Tessellation Control.", SpvExecutionModelTessellationControl},
    {"Tessellation Eval.", SpvExecutionModelTessellationEvaluation},
    {"Geometry.", SpvExecutionModelGeometry},
    {"Fragment.", SpvExecutionModelFragment},
    {"Compute.", SpvExecutionModelGLCompute},
    {"Ray Generation.", SpvExecutionModelRayGenerationKHR},
    {"Intersection.", SpvExecutionModelIntersectionKHR},
    {"Any Hit.", SpvExecutionModelAnyHitKHR},
    {"Closest Hit.", SpvExecutionModelClosestHitKHR},
    {"Miss.", SpvExecutionModelMissKHR},
    {"Callable.", SpvExecutionModelCallableKHR},
    {"TaskEXT.", SpvExecutionModelTaskEXT},
    {"MeshEXT.", SpvExecutionModelMeshEXT},
    {"TaskNV.", SpvExecutionModelTaskNV},
    {"MeshNV.", SpvExecutionModelMeshNV},
};

static size_t word_length(Span text)
{
    size_t length = 0;
    while (length < text.size && length < LONGEST_NAME && isalnum((unsigned char)text.data[length]))
        length++;
    return length;
}

static void read_stage(MessageScanner *scanner, Span name)
{
    scanner->clues = no_clues;
    scanner->clue_lines = MESSAGE_LINES;
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (span_starts_with(name, stages[i].name))
            scanner->clues.execution_model = stages[i].model;
    }
}

/* Takes what follows "Shader Module ". A name is in brackets, and runs up to the handle. */
static Span module_name(Span text)
{
    text.size = text.size < LONGEST_NAME ? text.size : LONGEST_NAME;
    for (size_t end = 1; span_starts_with(text, "(") && end < text.size; end++) {
        if (span_starts_with(span_after(text, end), ")(0x"))
            return (Span){text.data + 1, end - 1};
    }
    return span_of("");
}

/* The log may come from another system, so either slash ends a folder. */
static void read_twin_name(ModuleClues *clues, Span path)
{
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    (void)snprintf(clues->twin_name, sizeof clues->twin_name, "%.*s", (int)(path.size - start), path.data + start);
    if (!is_twin_name(clues->twin_name))
        *clues->twin_name = '\0';
}

static void read_module_name(MessageScanner *scanner, Span name)
{
    if (!scanner->clue_lines)
        read_stage(scanner, span_of(""));
    ModuleClues *clues = &scanner->clues;
    read_twin_name(clues, name);
    *clues->code_hash = '\0';
    while (name.size > 0 && !*clues->twin_name && !*clues->code_hash) {
        Span word = {name.data, word_length(name)};
        if (is_hash(word))
            (void)snprintf(clues->code_hash, sizeof clues->code_hash, "%.*s", (int)word.size, word.data);
        name = span_after(name, word.size > 0 ? word.size : 1);
    }
}

static size_t read_instruction(MessageScanner *scanner, Span text, bool is_labelled)
{
    Quote quote;
    text.size =
        text.size < LONGEST_PHRASE - sizeof instruction_label ? text.size : LONGEST_PHRASE - sizeof instruction_label;
    Mention mention = {{text.data, quote_parse(text, &quote)},
                       is_labelled && scanner->clue_lines ? scanner->clues : no_clues,
                       is_labelled};
    /* Prose names opcodes too. */
    if (!mention.text.size || (!is_labelled && !memchr(mention.text.data, '%', mention.text.size)))
        return 0;
    scanner->found(scanner->context, &mention);
    return mention.text.size;
}

/* Returns the length of what it has dealt with, or 0. */
static size_t read_phrase(MessageScanner *scanner, Span text)
{
    if (span_starts_with(text, instruction_label)) {
        size_t length = read_instruction(scanner, span_after(text, strlen(instruction_label)), true);
        scanner->clue_lines = 0;
        return strlen(instruction_label) + length;
    }
    if (span_starts_with(text, stage_label)) {
        read_stage(scanner, span_after(text, strlen(stage_label)));
    } else if (span_starts_with(text, "Shader Module ") || span_starts_with(text, "Shader Object ")) {
        read_module_name(scanner, module_name(span_after(text, strlen("Shader Module "))));
    } else if (span_starts_with(text, "vk")) {
        size_t length = word_length(text);
        if (span_starts_with(span_after(text, length), "():")) {
            scanner->message_lines = MESSAGE_LINES;
            scanner->clue_lines = 0;
        }
        return length;
    } else if (scanner->message_lines) {
        return read_instruction(scanner, text, false);
    }
    return 0;
}

size_t scan_text(MessageScanner *scanner, Span text, size_t limit)
{
    size_t at = 0;
    while (at < limit) {
        char first = text.data[at];
        bool may_start = first == 'S' || first == 'v' || first == '%' || first == 'O';
        size_t length = may_start ? read_phrase(scanner, span_after(text, at)) : 0;
        at += length > 0 ? length : 1;
    }
    return at;
}

void scan_line_end(MessageScanner *scanner)
{
    scanner->clue_lines -= scanner->clue_lines > 0;
    scanner->message_lines -= scanner->message_lines > 0;
}
