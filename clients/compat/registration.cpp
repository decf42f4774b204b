#include "clients/compat/registration.hpp"

#include "clients/compat/messages.hpp"
#include "clients/compat/token.hpp"

#include <algorithm>
#include <stdexcept>

namespace spvopt::compat
{

spvtools::Optimizer &register_preset(spvtools::Optimizer &optimizer, const char *flag, bool preserve_interface) noexcept
{
    return optimizer.RegisterPass(make_token([&] { return request_for_flag(flag, preserve_interface); }));
}

bool register_flag(spvtools::Optimizer &optimizer, const char *flag, bool preserve_interface) noexcept
{
    return guarded(optimizer.consumer(), [&] {
        Request request = request_for_flag(flag ? flag : "", preserve_interface);
        if (!request.refusal.empty())
            throw std::runtime_error(request.refusal);
        optimizer.RegisterPass(token_of(std::move(request)));
        return true;
    });
}

bool register_flags(spvtools::Optimizer &optimizer, const std::vector<std::string> &flags,
                    bool preserve_interface) noexcept
{
    return std::all_of(flags.begin(), flags.end(), [&](const std::string &flag) {
        return register_flag(optimizer, flag.c_str(), preserve_interface);
    });
}

} // namespace spvopt::compat
