#ifndef CLIENTS_COMPAT_TARGET_ENV_HPP
#define CLIENTS_COMPAT_TARGET_ENV_HPP

#include <spirv-tools/libspirv.h>

namespace spvopt::compat
{

/* The name that --target-env takes. Null for a target that spvopt does not know, which gets the universal rules. */
const char *target_env_name(spv_target_env env);

} // namespace spvopt::compat

#endif
