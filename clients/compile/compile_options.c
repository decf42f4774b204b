#include "clients/compile/compile_options.h"

#include "base/io/paths.h"
#include "base/macros.h"
#include "base/span.h"
#include "clients/compile/stages.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* Each entry lists flags that take the same count of words after them. A star stands for the rest of a word. */
typedef struct AllowedFlags {
    const char *language;
    int value_count;
    const char *names;
} AllowedFlags;

enum {
    STAGE_AND_NUMBERS = -1, /* an optional stage, and one number or more */
};

static const AllowedFlags allowed[] = {
    {"glsl", 0,
     "--auto-map-bindings --amb --auto-map-locations --aml --auto-sampled-textures --discard-is-terminate "
     "--enhanced-msgs --error-column --flatten-uniform-arrays --hlsl-offsets --invert-y --iy --keep-uncalled --ku "
     "--nan-clamp --no-storage-format --nsf --relaxed-errors --relax-set-binding-limits --suppress-warnings -R -r -w "
     "-Werror -fauto-bind-uniforms -fauto-map-locations -fauto-combined-image-sampler -finvert-y -fnan-clamp "
     "-fpreserve-bindings -std=*"},
    {"glsl", 1, "--glsl-version --uniform-base"},
    {"glsl", 2, "--set-atomic-counter-block --set-block-backing"},
    {"glsl", 3, "--set-default-uniform-block"},
    {"glsl", STAGE_AND_NUMBERS, "--shift-* --sib --ssb --sbb --stb --suavb --sub --scb --resource-set-binding --rsb"},
    {"hlsl", 0,
     "-enable-16bit-types -Zpr -Zpc -Ges -Gis -Gec -Gfa -Gfp -W* -no-warnings -all-resources-bound -res-may-alias "
     "-ffinite-math-only -fno-finite-math-only -flegacy-macro-expansion -enable-payload-qualifiers "
     "-disable-payload-qualifiers -fvk-use-* -fvk-invert-y -fvk-auto-shift-bindings -fvk-stage-io-order=* "
     "-fvk-support-nonzero-base-instance -fvk-support-nonzero-base-vertex -fspv-extension=* -fspv-reflect "
     "-fspv-entrypoint-name=* -fspv-enable-maximal-reconvergence -fspv-use-* -fspv-preserve-bindings "
     "-fspv-preserve-interface -fspv-flatten-resource-arrays -fspv-reduce-load-size -fspv-target-env=*"},
    {"hlsl", 1, "-HV -auto-binding-space -denorm -fspv-max-id"},
    {"hlsl", 2,
     "-fvk-b-shift -fvk-t-shift -fvk-s-shift -fvk-u-shift -fvk-bind-globals -fvk-bind-resource-heap "
     "-fvk-bind-sampler-heap -fvk-bind-counter-heap"},
    {"hlsl", 4, "-fvk-bind-register"},
    {"slang", 0,
     "-matrix-layout-* -fvk-use-* -fvk-invert-y -force-glsl-scalar-layout -fspv-reflect -allow-glsl -zero-initialize "
     "-preserve-params -ignore-capabilities -restrictive-capability-check -default-image-format-unknown "
     "-emit-spirv-directly -unscoped-enum -disable-short-circuit -W*"},
    {"slang", 1,
     "-capability -profile -warnings-disable -warnings-as-errors -fp-mode -floating-point-mode -std "
     "-bindless-space-index -denorm-mode-*"},
    {"slang", 2, "-fvk-b-shift -fvk-t-shift -fvk-s-shift -fvk-u-shift -fvk-bind-globals"},
};

static bool consists_of(const char *text, const char *bytes)
{
    return *text && !text[strspn(text, bytes)];
}

/* It cannot be taken for a flag, a response file or a path in another folder. */
static bool is_plain_value(const char *word)
{
    return consists_of(word, NAME_BYTES "+-.,") && *word != '-' && *word != '.';
}

static bool is_listed(const char *word, const char *names)
{
    for (; *names; names += strspn(names, " ")) {
        size_t length = strcspn(names, " *");
        bool has_star = names[length] == '*';
        if (strncmp(word, names, length) == 0 &&
            (has_star ? consists_of(word + length, NAME_BYTES "+-.=") : !word[length]))
            return true;
        names += length + has_star;
    }
    return false;
}

static const AllowedFlags *find_allowed(const char *language, const char *word)
{
    for (const AllowedFlags *entry = allowed; entry < allowed + COUNT_OF(allowed); entry++) {
        if (strcmp(entry->language, language) == 0 && is_listed(word, entry->names))
            return entry;
    }
    return NULL;
}

static size_t count_stage_and_numbers(const StringList *words, size_t first)
{
    size_t start = first + (first < words->count && stage_named(words->strings[first]));
    size_t end = start;
    while (end < words->count && consists_of(words->strings[end], DIGITS))
        end++;
    return end > start ? end - first : 0;
}

bool compile_flag_check(const char *language, const StringList *words, Problem *problem)
{
    for (size_t i = 0; i < words->count;) {
        const char *flag = words->strings[i++];
        const AllowedFlags *entry = find_allowed(language, flag);
        if (!entry)
            return refuse(problem, "\"%s\" is not among the compiler flags that a project may give for %s%s", flag,
                          language, strchr(flag, ' ') ? "; give a flag and its values as separate words" : "");
        if (entry->value_count == STAGE_AND_NUMBERS) {
            size_t count = count_stage_and_numbers(words, i);
            if (count == 0)
                return refuse(problem, "%s needs a number after it", flag);
            i += count;
        }
        for (int taken = 0; taken < entry->value_count; taken++, i++) {
            if (i == words->count || !is_plain_value(words->strings[i]))
                return refuse(problem, "%s needs %d %s after it", flag, entry->value_count,
                              entry->value_count == 1 ? "name or number" : "names or numbers");
        }
    }
    return true;
}

const char *language_of(const char *language, const char *path)
{
    return language                         ? language
           : path_ends_with(path, ".hlsl")  ? "hlsl"
           : path_ends_with(path, ".slang") ? "slang"
                                            : "glsl";
}

/* A line's end in a value, or a backslash at its end, would reach into the next line of glslang's preamble. */
static bool is_define(const char *text)
{
    size_t length = strspn(text, NAME_BYTES);
    return length > 0 && !isdigit((unsigned char)*text) && (!text[length] || text[length] == '=') &&
           !strpbrk(text, "\r\n") && !path_ends_with(text, "\\");
}

static bool is_shader_model(const char *text)
{
    return isdigit((unsigned char)text[0]) && text[1] == '_' && consists_of(text + 2, DIGITS);
}

bool compile_options_check(const CompileOptions *options, const char *path, Problem *problem)
{
    const char *language = language_of(options->language, path);
    if (!is_listed(language, "glsl hlsl slang"))
        return refuse(problem, "\"%s\" is not a language; there are glsl, hlsl and slang", language);
    for (size_t i = 0; i < options->defines.count; i++) {
        if (!is_define(options->defines.strings[i]))
            return refuse(problem, "\"%s\" is not a define: NAME, or NAME=VALUE on one line",
                          options->defines.strings[i]);
    }
    if (options->entry_point && !consists_of(options->entry_point, NAME_BYTES))
        return refuse(problem, "\"%s\" is not the name of a function", options->entry_point);
    if (options->stage && !stage_named(options->stage))
        return refuse(problem, "\"%s\" is not a stage, such as vert, frag or comp", options->stage);
    if (options->shader_model && !is_shader_model(options->shader_model))
        return refuse(problem, "\"%s\" is not a shader model, such as 6_6", options->shader_model);
    return compile_flag_check(language, &options->flags, problem);
}
