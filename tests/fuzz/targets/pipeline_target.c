/* The options that are text. The input's lines are the pipeline, spec constants, their defaults, warning levels, the
 * target and then the prefix map. Whatever is accepted then runs, on the module that SPVOPT_FUZZ_MODULE names. */
#include "tests/fuzz/targets/mutators.h"

#include <stdlib.h>
#include <string.h>

static Span subject(void)
{
    static Buffer module;
    if (!module.size) {
        const char *path = getenv("SPVOPT_FUZZ_MODULE");
        EXPECT(path);
        module = target_read_file(path);
    }
    return buffer_span(&module);
}

/* NULL for an empty one. */
static const char *take_line(char **rest)
{
    char *line = *rest;
    *rest += strcspn(line, "\n");
    if (**rest)
        *(*rest)++ = '\0';
    return *line ? line : NULL;
}

static void run(Span input)
{
    char *text = allocate(input.size + 1);
    char *rest = memcpy(text, input.data, input.size);
    Options options = {.validate_after_all = true};
    options.pipeline = take_line(&rest);
    options.spec_constants = take_line(&rest);
    options.spec_defaults = take_line(&rest);
    options.warnings = take_line(&rest);
    options.target_env = take_line(&rest);
    options.source_prefix_map = *rest ? rest : NULL;

    char message[64] = "";
    bool is_sound = optimizer_check_options(&options, message, sizeof message);
    EXPECT(is_sound == !*message);
    const Result *result = checked(optimizer_run(target_optimizer(0), subject(), &options));
    EXPECT(is_sound || result->outcome == OUTCOME_BAD_OPTIONS);
    free(text);
}

static const char *random_word(Random *random)
{
    // clang-format off
    static const char *const words[] = {
        ",", "{", "}", "=", " ", "\n", "0", "1", "2", "3", "7", "-1", "65536", "2147483647", "2147483648", "4294967295",
        "18446744073709551615", "0x", "0x7fc00000", "1.5", "1e39", "-0.0", "1e-400", "nan", "inf", "true", "false", "all",
        "on", "off", "error", "warning", "vulkan1.0", "spv1.6", "opencl2.2",
    };
    // clang-format on
    CodeDescription code;
    uint32_t initial = 0;
    const char *setting = optimizer_describe_setting(random_below(random, 32), random_below(random, 3), &initial);
    if (setting)
        return setting;
    if (optimizer_describe_code(random_below(random, 256), &code))
        return code.code;
    return one_in(random, 2) ? random_step(random) : RANDOM_ITEM(random, words);
}

static void mutate(Sample *text, Random *random)
{
    mutate_text(text, random, random_word(random));
}

const Target pipeline_target = {"pipeline", run, mutate, .blind_percent = 30};
