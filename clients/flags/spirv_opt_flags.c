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
    {"--ccp", FLAG_MAPPED, .steps = "sccp"},
    {"--cfg-cleanup", FLAG_MAPPED, .steps = "simplify-cfg{flatten=0}"},
    {"--combine-access-chains", FLAG_MAPPED, .steps = "simplify"},
    {"--convert-local-access-chains", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--copy-propagate-arrays", FLAG_MAPPED, .steps = "copy-propagate-arrays"},
    {"--descriptor-array-scalar-replacement", FLAG_MAPPED, .steps = "descriptor-scalar-replacement{structs=0}"},
    {"--descriptor-composite-scalar-replacement", FLAG_MAPPED, .steps = "descriptor-scalar-replacement{arrays=0}"},
    {"--descriptor-scalar-replacement", FLAG_MAPPED, .steps = "descriptor-scalar-replacement"},
    {"--eliminate-dead-branches", FLAG_MAPPED, .steps = "simplify-cfg{flatten=0}"},
    {"--eliminate-dead-code-aggressive", FLAG_MAPPED, .steps = "adce"},
    {"--eliminate-dead-functions", FLAG_MAPPED, .steps = "adce"},
    {"--eliminate-dead-inserts", FLAG_MAPPED, .steps = "dead-components"},
    {"--eliminate-dead-members", FLAG_MAPPED, .steps = "scalar-replacement,adce"},
    {"--eliminate-dead-variables", FLAG_MAPPED, .steps = "adce"},
    {"--eliminate-insert-extract", FLAG_MAPPED, .steps = "simplify"},
    {"--eliminate-local-multi-store", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--eliminate-local-single-block", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--eliminate-local-single-store", FLAG_MAPPED, .steps = "ssa-rewrite"},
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
    {"--remove-duplicates", FLAG_MAPPED, .steps = "merge-duplicates"},
    {"--remove-unused-interface-variables", FLAG_MAPPED, .steps = "trim-interface"},
    {"--replace-desc-array-access-using-var-index", FLAG_MAPPED, .steps = "expand-indexes"},
    {"--scalar-replacement", FLAG_MAPPED, ARGUMENT_SIZE_LIMIT, .steps = "scalar-replacement"},
    {"--simplify-instructions", FLAG_MAPPED, .steps = "simplify"},
    {"--ssa-rewrite", FLAG_MAPPED, .steps = "ssa-rewrite"},
    {"--trim-capabilities", FLAG_MAPPED, .steps = "trim-capabilities"},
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
    {"--canonicalize-ids", .status = FLAG_REFUSED},
    {"--code-sink", .status = FLAG_REFUSED},
    {"--convert-relaxed-to-half", .status = FLAG_REFUSED},
    {"--convert-to-sampled-image", .status = FLAG_REFUSED},
    {"--eliminate-dead-input-components", .status = FLAG_REFUSED},
    {"--fix-func-call-param", .status = FLAG_REFUSED},
    {"--graphics-robust-access", .status = FLAG_REFUSED},
    {"--loop-fission", .status = FLAG_REFUSED},
    {"--loop-fusion", .status = FLAG_REFUSED},
    {"--loop-peeling", .status = FLAG_REFUSED},
    {"--loop-peeling-threshold", .status = FLAG_REFUSED},
    {"--loop-unroll-partial", .status = FLAG_REFUSED},
    {"--loop-unswitch", .status = FLAG_REFUSED},
    {"--modify-maximal-reconvergence", .status = FLAG_REFUSED},
    {"--relax-float-ops", .status = FLAG_REFUSED},
    {"--remove-dont-inline", .status = FLAG_REFUSED},
    {"--replace-invalid-opcode", .status = FLAG_REFUSED},
    {"--resolve-binding-conflicts", .status = FLAG_REFUSED},
    {"--split-combined-image-sampler", .status = FLAG_REFUSED},
    {"--spread-volatile-semantics", .status = FLAG_REFUSED},
    {"--strength-reduction", .status = FLAG_REFUSED},
    {"--struct-packing", .status = FLAG_REFUSED},
    {"--switch-descriptorset", .status = FLAG_REFUSED},
    {"--upgrade-memory-model", .status = FLAG_REFUSED},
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

/* Turns "A:B C:D" into the value "A=B,C=D". Without a pair, there is no option either. */
static bool add_spec_defaults(const SpirvOptFlag *flag, const char *text, Buffer *option, Problem *problem)
{
    static const char spaces[] = " \t\r\n";
    char separator = '=';
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        int length = (int)strcspn(text, spaces);
        int colon = (int)strcspn(text, ":");
        if (colon >= length || (int)strcspn(text, ",=") < length)
            return refuse(problem, "%s needs ID:VALUE pairs with spaces between them, not '%.*s'", flag->flag, length,
                          text);
        buffer_printf(option, "%c%.*s=%.*s", separator, colon, text, length - colon - 1, text + colon + 1);
        separator = ',';
        text += length;
    }
    if (separator == '=')
        buffer_clear(option);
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
