/* The C functions of libSPIRV-Tools-opt. They spell out their types, since older headers do not declare them. */
#include "clients/compat/messages.hpp"
#include "clients/compat/registration.hpp"

#include <spirv-tools/optimizer.hpp>

#include <algorithm>

using namespace spvopt::compat;

struct spv_optimizer_t : spvtools::Optimizer {
    using Optimizer::Optimizer;
};

namespace
{

using Consumer = void (*)(spv_message_level_t, const char *, const spv_position_t *, const char *);

bool register_all(spv_optimizer_t *optimizer, const char **flags, size_t count, bool preserve_interface)
{
    return std::all_of(flags, flags + count,
                       [&](const char *flag) { return register_flag(*optimizer, flag, preserve_interface); });
}

/* The caller gives it to libSPIRV-Tools' spvBinaryDestroy(), which uses `delete` and `delete[]`. */
spv_binary binary_of(const std::vector<uint32_t> &words)
{
    auto binary = std::make_unique<spv_binary_t>();
    binary->code = new uint32_t[words.size()];
    binary->wordCount = words.size();
    std::copy(words.begin(), words.end(), binary->code);
    return binary.release();
}

} // namespace

extern "C" {

spv_optimizer_t *spvOptimizerCreate(spv_target_env env)
{
    return new (std::nothrow) spv_optimizer_t(env);
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    delete optimizer;
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, Consumer consumer)
{
    optimizer->SetMessageConsumer(
        [consumer](spv_message_level_t level, const char *source, const spv_position_t &position, const char *message) {
            if (consumer)
                consumer(level, source, &position, message);
        });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    optimizer->RegisterLegalizationPasses();
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    optimizer->RegisterPerformancePasses();
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    optimizer->RegisterSizePasses();
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    return register_flag(*optimizer, flag, false);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags, const size_t flag_count)
{
    return register_all(optimizer, flags, flag_count, false);
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer, const char **flags,
                                                                    const size_t flag_count)
{
    return register_all(optimizer, flags, flag_count, true);
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *binary, const size_t word_count,
                             spv_binary *optimized_binary, spv_optimizer_options options)
{
    if (!optimized_binary)
        return SPV_ERROR_INVALID_POINTER;
    *optimized_binary = nullptr;
    std::vector<uint32_t> words;
    if (!optimizer->Run(binary, word_count, &words, options))
        return SPV_ERROR_INTERNAL;
    const bool has_memory = guarded(optimizer->consumer(), [&] {
        *optimized_binary = binary_of(words);
        return true;
    });
    return has_memory ? SPV_SUCCESS : SPV_ERROR_OUT_OF_MEMORY;
}

} // extern "C"
