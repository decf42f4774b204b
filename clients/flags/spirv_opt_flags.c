#include "clients/flags/spirv_opt_flags.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const SpirvOptFlag flags[] = {
    {"-O", .status = FLAG_NATIVE},
    {"-Os", .status = FLAG_NATIVE},
    {"-Oconfig", .status = FLAG_NATIVE},
    {"--legalize-hlsl", .status = FLAG_NATIVE},
    {"--target-env", .status = FLAG_NATIVE},
    {"--preserve-bindings", .status = FLAG_NATIVE},
    {"--preserve-interface", .status = FLAG_NATIVE},
    {"--preserve-spec-constants", .status = FLAG_NATIVE},
    {"--max-id-bound", .status = FLAG_NATIVE},
    {"--validate-after-all", .status = FLAG_NATIVE},
    {"--time-report", .status = FLAG_NATIVE},
    {"--print-all", .status = FLAG_NATIVE},
    {"--help", .status = FLAG_NATIVE},
    {"-h", .status = FLAG_NATIVE},
    {"--version", .status = FLAG_NATIVE},

    {"--strip-debug", FLAG_MAPPED, .option = "--debug-info=strip"},
    {"--strip-nonsemantic", FLAG_MAPPED, .steps = "strip-nonsemantic", .option = "--drop-shader-debug-info"},
    {"--strip-reflect", FLAG_MAPPED, .steps = "strip-nonsemantic", .option = "--drop-shader-debug-info"},
    {"--set-spec-const-default-value", FLAG_MAPPED, ARGUMENT_SPEC_DEFAULTS, .option = "--spec-defaults"},
    {"--canonicalize-ids", FLAG_MAPPED, .steps = "canonicalize-ids"},
    {"--ccp", FLAG_MAPPED, .steps = "sccp"},
    {"--cfg-cleanup", FLAG_MAPPED, .steps = "simplify-cfg{flatten=0}"},
    {"--combine-access-chains", FLAG_MAPPED, .steps = "simplify"},
    {"--convert-local-access-chains", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--convert-relaxed-to-half", FLAG_MAPPED, .steps = "convert-relaxed-to-half"},
    {"--convert-to-sampled-image", FLAG_MAPPED, ARGUMENT_BINDINGS, .steps = "convert-to-sampled-image"},
    {"--copy-propagate-arrays", FLAG_MAPPED, .steps = "copy-propagate-arrays"},
    {"--descriptor-array-scalar-replacement", FLAG_MAPPED, .steps = "descriptor-scalar-replacement{structs=0}"},
    {"--descriptor-composite-scalar-replacement", FLAG_MAPPED, .steps = "descriptor-scalar-replacement{arrays=0}"},
    {"--descriptor-scalar-replacement", FLAG_MAPPED, .steps = "descriptor-scalar-replacement"},
    {"--eliminate-dead-branches", FLAG_MAPPED, .steps = "simplify-cfg{flatten=0}"},
    {"--eliminate-dead-code-aggressive", FLAG_MAPPED, .steps = "adce"},
    {"--eliminate-dead-functions", FLAG_MAPPED, .steps = "adce"},
    {"--eliminate-dead-input-components", FLAG_MAPPED, .steps = "dead-input-components"},
    {"--eliminate-dead-inserts", FLAG_MAPPED, .steps = "dead-components"},
    {"--eliminate-dead-members", FLAG_MAPPED, .steps = "scalar-replacement,adce"},
    {"--eliminate-dead-variables", FLAG_MAPPED, .steps = "adce"},
    {"--eliminate-insert-extract", FLAG_MAPPED, .steps = "simplify"},
    {"--eliminate-local-multi-store", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--eliminate-local-single-block", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--eliminate-local-single-store", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--fix-func-call-param", FLAG_MAPPED, .steps = "fix-func-call-param"},
    {"--fix-storage-class", FLAG_MAPPED, .steps = "fix-storage-class"},
    {"--fold-spec-const-op-composite", FLAG_MAPPED, .steps = "fold-spec-constants"},
    {"--freeze-spec-const", FLAG_MAPPED, .steps = "freeze-spec-constants"},
    {"--if-conversion", FLAG_MAPPED, .steps = "simplify-cfg"},
    {"--inline-entry-points-exhaustive", FLAG_MAPPED, .steps = "inline"},
    {"--inline-entry-points-opaque", FLAG_MAPPED, .steps = "inline{opaque-only=1}"},
    {"--legalize-multidim-array", FLAG_MAPPED, .steps = "flatten-resource-arrays"},
    {"--local-redundancy-elimination", FLAG_MAPPED, .steps = "gvn"},
    {"--loop-invariant-code-motion", FLAG_MAPPED, .steps = "licm"},
    {"--loop-unroll", FLAG_MAPPED, .steps = "unroll"},
    {"--merge-blocks", FLAG_MAPPED, .steps = "simplify-cfg{flatten=0}"},
    {"--merge-return", FLAG_MAPPED, .steps = "merge-return"},
    {"--private-to-local", FLAG_MAPPED, .steps = "private-to-local"},
    {"--reduce-load-size", FLAG_MAPPED, ARGUMENT_THRESHOLD, .steps = "simplify"},
    {"--redundancy-elimination", FLAG_MAPPED, .steps = "gvn"},
    {"--relax-float-ops", FLAG_MAPPED, .steps = "relax-float-ops"},
    {"--remove-duplicates", FLAG_MAPPED, .steps = "merge-duplicates"},
    {"--remove-unused-interface-variables", FLAG_MAPPED, .steps = "trim-interface"},
    {"--replace-desc-array-access-using-var-index", FLAG_MAPPED, .steps = "expand-indexes"},
    {"--scalar-replacement", FLAG_MAPPED, ARGUMENT_SIZE_LIMIT, .steps = "scalar-replacement"},
    {"--simplify-instructions", FLAG_MAPPED, .steps = "simplify"},
    {"--split-combined-image-sampler", FLAG_MAPPED, .steps = "split-combined-image-sampler"},
    {"--spread-volatile-semantics", FLAG_MAPPED, .steps = "spread-volatile-semantics"},
    {"--ssa-rewrite", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--trim-capabilities", FLAG_MAPPED, .steps = "trim-capabilities"},
    {"--upgrade-memory-model", FLAG_MAPPED, .steps = "upgrade-memory-model"},
    {"--vector-dce", FLAG_MAPPED, .steps = "dead-components"},

    {"--compact-ids", .status = FLAG_IMPLIED},
    {"--eliminate-dead-const", .status = FLAG_IMPLIED},
    {"--fix-opextinst-opcodes", .status = FLAG_IMPLIED},
    {"--flatten-decorations", .status = FLAG_IMPLIED},
    {"--unify-const", .status = FLAG_IMPLIED},
    {"--wrap-opkill", .status = FLAG_IMPLIED},
    {"--skip-validation", .status = FLAG_NATIVE},
    {"--before-hlsl-legalization", .status = FLAG_IMPLIED},
    {"--relax-block-layout", .status = FLAG_IMPLIED},
    {"--relax-logical-pointer", .status = FLAG_IMPLIED},
    {"--relax-struct-store", .status = FLAG_IMPLIED},
    {"--scalar-block-layout", .status = FLAG_IMPLIED},
    {"--skip-block-layout", .status = FLAG_IMPLIED},
    {"--workgroup-scalar-block-layout", .status = FLAG_IMPLIED},

    {"--amd-ext-to-khr", .status = FLAG_REFUSED},
    {"--code-sink", .status = FLAG_REFUSED},
    {"--graphics-robust-access", .status = FLAG_REFUSED},
    {"--loop-fission", .status = FLAG_REFUSED},
    {"--loop-fusion", .status = FLAG_REFUSED},
    {"--loop-peeling", .status = FLAG_REFUSED},
    {"--loop-peeling-threshold", .status = FLAG_REFUSED},
    {"--loop-unroll-partial", .status = FLAG_REFUSED},
    {"--loop-unswitch", .status = FLAG_REFUSED},
    {"--modify-maximal-reconvergence", .status = FLAG_REFUSED},
    {"--remove-dont-inline", .status = FLAG_REFUSED},
    {"--replace-invalid-opcode", .status = FLAG_REFUSED},
    {"--resolve-binding-conflicts", .status = FLAG_REFUSED},
    {"--strength-reduction", .status = FLAG_REFUSED},
    {"--struct-packing", .status = FLAG_REFUSED},
    {"--switch-descriptorset", .status = FLAG_REFUSED},
    {"--workaround-1209", .status = FLAG_REFUSED},
};

const SpirvOptFlag *spirv_opt_flag_at(size_t index)
{
    return index < COUNT_OF(flags) ? &flags[index] : NULL;
}

static bool add_size_limit(const SpirvOptFlag *flag, const char *text, Buffer *steps, Problem *problem)
{
    size_t limit = 0;
    if (!span_to_size(span_of(text), &limit))
        return refuse(problem, "%s needs a whole number, not '%s'", flag->flag, text);
    buffer_printf(steps, "{limit=%zu}", limit && limit < INT32_MAX ? limit : INT32_MAX);
    return true;
}

static bool check_threshold(const SpirvOptFlag *flag, const char *text, Problem *problem)
{
    char *end = NULL;
    return (strtod(text, &end) >= 0 && end != text && !*end) ||
           refuse(problem, "%s needs a number that is not negative, not '%s'", flag->flag, text);
}

typedef struct Pair {
    Span whole;
    Span first;
    Span second; /* empty if there is no colon */
} Pair;

/* Takes one "FIRST:SECOND" off a list with spaces between them. Returns false at its end. */
static bool take_pair(const char **text, Pair *pair)
{
    static const char spaces[] = " \t\r\n";
    *text += strspn(*text, spaces);
    Span whole = {*text, strcspn(*text, spaces)};
    const char *colon = memchr(whole.data, ':', whole.size);
    Span first = {whole.data, colon ? (size_t)(colon - whole.data) : whole.size};
    *pair = (Pair){whole, first, span_after(whole, first.size + (colon != NULL))};
    *text += whole.size;
    return whole.size > 0;
}

static bool refuse_pair(const SpirvOptFlag *flag, const char *form, Pair pair, Problem *problem)
{
    return refuse(problem, "%s needs %s pairs with spaces between them, not '%.*s'", flag->flag, form,
                  (int)pair.whole.size, pair.whole.data);
}

static bool add_spec_defaults(const SpirvOptFlag *flag, const char *text, Buffer *option, Problem *problem)
{
    buffer_clear(option);
    for (Pair pair; take_pair(&text, &pair);) {
        if (!pair.second.size || strcspn(pair.whole.data, ",=") < pair.whole.size)
            return refuse_pair(flag, "ID:VALUE", pair, problem);
        buffer_printf(option, "%s%c%.*s=%.*s", option->size ? "" : flag->option, option->size ? ',' : '=',
                      (int)pair.first.size, pair.first.data, (int)pair.second.size, pair.second.data);
    }
    return true;
}

static bool add_bindings(const SpirvOptFlag *flag, const char *text, Buffer *steps, Problem *problem)
{
    buffer_clear(steps);
    for (Pair pair; take_pair(&text, &pair);) {
        size_t set = 0;
        size_t binding = 0;
        if (!span_to_size(pair.first, &set) || !span_to_size(pair.second, &binding))
            return refuse_pair(flag, "SET:BINDING", pair, problem);
        buffer_printf(steps, "%s%s{set=%zu,binding=%zu}", steps->size ? "," : "", flag->steps, set, binding);
    }
    return true;
}

static bool add_argument(const SpirvOptFlag *flag, const char *text, FlagMeaning *meaning, Problem *problem)
{
    switch (flag->argument) {
    case ARGUMENT_SIZE_LIMIT:
        return !text || add_size_limit(flag, text, &meaning->steps, problem);
    case ARGUMENT_THRESHOLD:
        return !text || check_threshold(flag, text, problem);
    case ARGUMENT_SPEC_DEFAULTS:
        return text ? add_spec_defaults(flag, text, &meaning->option, problem)
                    : refuse(problem, "%s needs a value", flag->flag);
    case ARGUMENT_BINDINGS:
        return text ? add_bindings(flag, text, &meaning->steps, problem)
                    : refuse(problem, "%s needs a value", flag->flag);
    default:
        return !text || refuse(problem, "%s takes no value", flag->flag);
    }
}

bool spirv_opt_flag_translate(const SpirvOptFlag *flag, const char *argument, FlagMeaning *meaning, Problem *problem)
{
    if (flag->status == FLAG_REFUSED)
        return refuse(problem, "%s is a flag of spirv-opt that spvopt does not implement", flag->flag);
    if (flag->steps)
        buffer_printf(&meaning->steps, "%s", flag->steps);
    if (flag->option)
        buffer_printf(&meaning->option, "%s", flag->option);
    return add_argument(flag, argument, meaning, problem) &&
           (!(meaning->steps.failed || meaning->option.failed) || refuse_for_lack_of_memory(problem));
}

void flag_meaning_free(FlagMeaning *meaning)
{
    buffer_free(&meaning->steps);
    buffer_free(&meaning->option);
}
