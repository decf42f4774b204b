/* spv_optimizer_options. The type is opaque and has no getters, so the only sound way to learn what a caller set is to
 * be the one who is told: this library defines the type and all its functions, ahead of libSPIRV-Tools. */
#ifndef CLIENTS_COMPAT_OPTIONS_HPP
#define CLIENTS_COMPAT_OPTIONS_HPP

#include <spirv-tools/libspirv.h>

namespace spvopt::compat
{

struct RunOptions {
    bool run_validator = true;
    bool preserve_bindings = false;
    bool preserve_spec_constants = false;
    uint32_t max_id_bound = 0x3fffff; /* SPIR-V's universal limit */
};

/* The defaults for null. Throws if libSPIRV-Tools made the object. */
RunOptions read_options(spv_optimizer_options options);

} // namespace spvopt::compat

#endif
