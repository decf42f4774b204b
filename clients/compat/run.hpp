/* Carries out what was registered. */
#ifndef CLIENTS_COMPAT_RUN_HPP
#define CLIENTS_COMPAT_RUN_HPP

#include "clients/compat/attempt.hpp"
#include "clients/compat/options.hpp"
#include "clients/compat/request.hpp"

#include <spirv-tools/libspirv.hpp>

namespace spvopt::compat
{

/* All that a spvtools::Optimizer has been told. */
struct Setup {
    spv_target_env target_env = SPV_ENV_UNIVERSAL_1_0;
    spvtools::MessageConsumer consumer;
    std::vector<Request> requests;
    Reports reports;
    bool validate_after_all = false;
};

/* `output` changes only on success, so `input` may lie within it. Fails by returning false, or by throwing. */
bool run(const Setup &setup, const RunOptions &options, Span input, std::vector<uint32_t> &output);

} // namespace spvopt::compat

#endif
