#include "opt/warnings.h"

#include "base/spelling.h"
#include "opt/lints/silence.h"

#include <assert.h>
#include <string.h>

/* These follow the lints, which have a table of their own. */
static const CodeDescription other_codes[] = {
    {"array-not-split", SEVERITY_WARNING, "An array of resources that was to be split keeps one binding"},
    {"compile-warning", SEVERITY_WARNING, "The compiler of a source gave a warning"},
    {"debug-info-dropped", SEVERITY_WARNING, "Debug info was dropped to stay within SPIR-V's limit on ids"},
    {"early-capability", SEVERITY_WARNING, "A capability is newer than the module's version of SPIR-V"},
    {"missing-twin", SEVERITY_WARNING, "A module that was to be split has no debug info for a twin"},
    {"unknown-spec-id", SEVERITY_WARNING, "A value was given for a spec constant that the module lacks"},
    {"unknown-to-grammar", SEVERITY_WARNING, "The module uses something that this build's grammar lacks"},
    {"unknown-version", SEVERITY_WARNING, "The module's version of SPIR-V is newer than this build"},
    {"unsupported-instruction", SEVERITY_WARNING, "The module has an instruction that cannot be taken apart"},
    {"inlined", SEVERITY_REMARK, "A call was replaced by a copy of its callee"},
    {"not-inlined", SEVERITY_REMARK, "Why a call stays"},
    {"unrolled", SEVERITY_REMARK, "A loop was unrolled fully"},
    {"not-unrolled", SEVERITY_REMARK, "Why a loop stays"},
    {"stays-in-memory", SEVERITY_REMARK, "Why a variable was not promoted to values"},
    {"optimized-away", SEVERITY_REMARK, "A debugger shows a variable's value nowhere"},
    {"debug-info-abridged", SEVERITY_REMARK, "A variable is shown less, since its debug info would outgrow the code"},
    {"debug-info-repaired", SEVERITY_REMARK, "Faulty debug instructions were repaired or dropped"},
    {"binding-removed", SEVERITY_REMARK, "An unused resource was removed"},
    {"input-removed", SEVERITY_REMARK, "An unread input was removed"},
    {"spec-constant-removed", SEVERITY_REMARK, "An unused spec constant was removed"},
    {"capability-removed", SEVERITY_REMARK, "A capability is no longer needed"},
    {"pass-statistics", SEVERITY_REMARK, "The instructions before and after each pass"},
    {"rewrite-limit", SEVERITY_REMARK, "Which pass made the last rewrite that the limit allows"},
    {"live-inputs", SEVERITY_REMARK, "The inputs that a stage reads, as options for the stage before it"},
};

enum {
    CODE_COUNT = LINT_COUNT + sizeof other_codes / sizeof *other_codes,
};
static_assert((int)CODE_COUNT <= (int)MOST_CODES, "each code needs a level");

static const char *const level_names[] = {
    [LEVEL_OFF] = "off",
    [LEVEL_ON] = "on",
    [LEVEL_WARNING] = "warning",
    [LEVEL_ERROR] = "error",
};

static CodeDescription code_at(size_t index)
{
    if (index >= LINT_COUNT)
        return other_codes[index - LINT_COUNT];
    const LintInfo *lint = &lint_table[index];
    return (CodeDescription){lint->code, SEVERITY_WARNING, lint->summary};
}

bool optimizer_describe_code(size_t index, CodeDescription *description)
{
    if (index < CODE_COUNT)
        *description = code_at(index);
    return index < CODE_COUNT;
}

/* CODE_COUNT if there is none. */
static size_t find_code(Span code)
{
    size_t index = 0;
    while (index < CODE_COUNT && !span_equals(code, code_at(index).code))
        index++;
    return index;
}

static WarningLevel read_level(Job *job, const char *item, size_t code_length, size_t length)
{
    for (WarningLevel level = LEVEL_OFF; level <= LEVEL_ERROR && code_length < length; level++) {
        if (span_equals((Span){item + code_length + 1, length - code_length - 1}, level_names[level]))
            return level;
    }
    job_fail(job, FAILURE_OPTIONS, "bad-options", NO_WORD_OFFSET,
             "a warning is set by CODE=off, CODE=on, CODE=warning or CODE=error, not by \"%.*s\"", (int)length, item);
}

static _Noreturn void refuse_code(Job *job, Span code)
{
    Suggestion suggestion = {.typed = code};
    for (size_t i = 0; i < CODE_COUNT; i++)
        suggestion_consider(&suggestion, span_of(code_at(i).code));
    job_fail(job, FAILURE_OPTIONS, "bad-options", NO_WORD_OFFSET, "unknown warning code \"%.*s\"%s", (int)code.size,
             code.data, suggestion_question(&suggestion, "; spvopt --list-warnings shows the codes"));
}

WarningLevels warning_levels_parse(Job *job, const Options *options)
{
    WarningLevels levels = {.are_errors = options->warnings_as_errors};
    WarningLevel level_of_all = LEVEL_UNSET;
    for (const char *item = options->warnings; item && *item;) {
        size_t length = strcspn(item, ",");
        Span code = {item, strcspn(item, ",=")};
        size_t index = find_code(code);
        if (index == CODE_COUNT && !span_equals(code, "all"))
            refuse_code(job, code);
        *(index < CODE_COUNT ? &levels.of_code[index] : &level_of_all) = read_level(job, item, code.size, length);
        item += length + (item[length] == ',');
    }
    /* The reader makes this remark whatever the options, so that naming it is enough to see it or to make it an error.
     */
    WarningLevel *repairs = &levels.of_code[find_code(span_of("debug-info-repaired"))];
    if (!*repairs && !options->remarks)
        *repairs = LEVEL_OFF;
    for (size_t i = 0; i < CODE_COUNT; i++) {
        if (!levels.of_code[i] && code_at(i).severity == SEVERITY_WARNING)
            levels.of_code[i] = level_of_all;
        if (!levels.of_code[i])
            levels.of_code[i] = LEVEL_ON;
    }
    return levels;
}

LintOptions warning_levels_for_lints(const WarningLevels *levels)
{
    LintOptions options;
    for (size_t lint = 0; lint < LINT_COUNT; lint++)
        options.is_on[lint] = levels->of_code[lint] != LEVEL_OFF;
    return options;
}

bool optimizer_apply_level(const Options *options, Diagnostic *warning)
{
    WarningLevels levels = warning_levels_parse(NULL, options); /* only bad options need a job */
    return warning_levels_apply(&levels, warning, 1) == 1;
}

size_t warning_levels_apply(const WarningLevels *levels, Diagnostic *diagnostics, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Diagnostic diagnostic = diagnostics[i];
        size_t index = find_code(span_of(diagnostic.code));
        WarningLevel level = index < CODE_COUNT ? levels->of_code[index] : LEVEL_ON;
        if ((level == LEVEL_OFF && diagnostic.severity != SEVERITY_ERROR) ||
            is_silenced(diagnostic.severity, diagnostic.code, diagnostic.source_line))
            continue;
        if (level == LEVEL_WARNING && diagnostic.severity == SEVERITY_REMARK)
            diagnostic.severity = SEVERITY_WARNING;
        if (level == LEVEL_ERROR ||
            (level == LEVEL_ON && levels->are_errors && diagnostic.severity == SEVERITY_WARNING))
            diagnostic.severity = SEVERITY_ERROR;
        diagnostics[kept++] = diagnostic;
    }
    return kept;
}
