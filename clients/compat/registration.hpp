/* Registering by flag. It names no member of the class, for the sake of overloads.cpp. */
#ifndef CLIENTS_COMPAT_REGISTRATION_HPP
#define CLIENTS_COMPAT_REGISTRATION_HPP

#include <string>
#include <vector>

namespace spvtools
{
class Optimizer;
}

namespace spvopt::compat
{

spvtools::Optimizer &register_preset(spvtools::Optimizer &optimizer, const char *flag,
                                     bool preserve_interface) noexcept;

/* These tell the consumer why a flag is refused, and stop there. */
bool register_flag(spvtools::Optimizer &optimizer, const char *flag, bool preserve_interface) noexcept;
bool register_flags(spvtools::Optimizer &optimizer, const std::vector<std::string> &flags,
                    bool preserve_interface) noexcept;

} // namespace spvopt::compat

#endif
