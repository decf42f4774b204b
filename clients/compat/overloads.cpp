/* The members of spvtools::Optimizer that older headers, such as Debian 12's, lack.
 *
 * A library that left them out could not be preloaded into a newer program: its calls would reach SPIRV-Tools, with an
 * object of ours. So this file alone declares them itself, and does without optimizer.hpp. */
#include "clients/compat/registration.hpp"

using namespace spvopt::compat;

namespace spvtools
{

class Optimizer
{
  public:
    Optimizer &RegisterPerformancePasses(bool preserve_interface);
    Optimizer &RegisterSizePasses(bool preserve_interface);
    Optimizer &RegisterLegalizationPasses(bool preserve_interface);
    bool RegisterPassFromFlag(const std::string &flag, bool preserve_interface);
    bool RegisterPassesFromFlags(const std::vector<std::string> &flags, bool preserve_interface);
};

Optimizer &Optimizer::RegisterPerformancePasses(bool preserve_interface)
{
    return register_preset(*this, "-O", preserve_interface);
}

Optimizer &Optimizer::RegisterSizePasses(bool preserve_interface)
{
    return register_preset(*this, "-Os", preserve_interface);
}

Optimizer &Optimizer::RegisterLegalizationPasses(bool preserve_interface)
{
    return register_preset(*this, "--legalize-hlsl", preserve_interface);
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface)
{
    return register_flag(*this, flag.c_str(), preserve_interface);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags, bool preserve_interface)
{
    return register_flags(*this, flags, preserve_interface);
}

} // namespace spvtools
