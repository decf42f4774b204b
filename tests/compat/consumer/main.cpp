/* The same as main.c, through the class. */
#include <spirv-tools/optimizer.hpp>

#include <cstdio>

int main()
{
    std::vector<uint32_t> words(1 << 16);
    words.resize(std::fread(words.data(), sizeof words[0], words.size(), stdin));

    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
    spvtools::OptimizerOptions options;
    options.set_validator_options(spvtools::ValidatorOptions());
    options.set_preserve_bindings(true);
    optimizer.RegisterLegalizationPasses(true).RegisterPerformancePasses(true);
    return !optimizer.Run(words.data(), words.size(), &words, options) ||
           std::fwrite(words.data(), sizeof words[0], words.size(), stdout) != words.size();
}
