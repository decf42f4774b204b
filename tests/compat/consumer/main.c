/* Does --legalize-hlsl -O --preserve-bindings --preserve-interface from stdin to stdout, through the C functions. */
#include <spirv-tools/libspirv.h>

#include <stdio.h>

static void print(spv_message_level_t level, const char *source, const spv_position_t *position, const char *message)
{
    (void)fprintf(stderr, "%d|%s|%zu|%s\n", (int)level, source, position->line, message);
}

int main(void)
{
    static uint32_t words[1 << 16];
    size_t count = fread(words, sizeof *words, sizeof words / sizeof *words, stdin);

    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_2);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetPreserveBindings(options, true);
    spvOptimizerSetMessageConsumer(optimizer, print);
    const char *flags[] = {"--legalize-hlsl", "-O"};
    spv_binary output = NULL;
    bool succeeded = !spvOptimizerRegisterPassFromFlag(optimizer, "--loop-fusion=2") &&
                     spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(optimizer, flags, 2) &&
                     spvOptimizerRun(optimizer, words, count, &output, options) == SPV_SUCCESS &&
                     fwrite(output->code, sizeof *words, output->wordCount, stdout) == output->wordCount;
    spvBinaryDestroy(output);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return !succeeded;
}
