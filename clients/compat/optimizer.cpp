/* spvtools::Optimizer. If memory runs out where no failure can be returned, the object drops its state, and from then
 * on every run fails. */
#include "clients/compat/messages.hpp"
#include "clients/compat/registration.hpp"
#include "clients/compat/run.hpp"
#include "clients/compat/token.hpp"

#include <stdexcept>

using namespace spvopt::compat;

namespace spvtools
{

struct Optimizer::Impl : Setup {
};

namespace
{

/* `get_options` may throw. */
template <typename GetOptions>
bool run_guarded(const Setup *setup, const uint32_t *words, size_t count, std::vector<uint32_t> *output,
                 GetOptions get_options) noexcept
{
    return setup && guarded(setup->consumer, [&] {
               if (!output)
                   throw std::runtime_error("there is no vector for the output");
               const Span input = {reinterpret_cast<const char *>(words), words ? count * sizeof *words : 0};
               return run(*setup, get_options(), input, *output);
           });
}

} // namespace

Optimizer::Optimizer(spv_target_env env) : impl_(new (std::nothrow) Impl)
{
    SetTargetEnv(env);
}

Optimizer::~Optimizer() = default;

void Optimizer::SetTargetEnv(const spv_target_env env)
{
    if (impl_)
        impl_->target_env = env;
}

void Optimizer::SetMessageConsumer(MessageConsumer consumer)
{
    if (impl_)
        impl_->consumer = std::move(consumer);
}

const MessageConsumer &Optimizer::consumer() const
{
    static const MessageConsumer none;
    return impl_ ? impl_->consumer : none;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out)
{
    if (impl_)
        impl_->reports.print_all = out;
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out)
{
    if (impl_)
        impl_->reports.time_report = out;
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool validate)
{
    if (impl_)
        impl_->validate_after_all = validate;
    return *this;
}

Optimizer &Optimizer::RegisterPass(PassToken &&pass)
{
    const auto add = [&] {
        impl_->requests.push_back(take_request(pass));
        return true;
    };
    if (impl_ && !guarded(consumer(), add))
        impl_.reset();
    return *this;
}

Optimizer &Optimizer::RegisterPerformancePasses()
{
    return register_preset(*this, "-O", false);
}

Optimizer &Optimizer::RegisterSizePasses()
{
    return register_preset(*this, "-Os", false);
}

Optimizer &Optimizer::RegisterLegalizationPasses()
{
    return register_preset(*this, "--legalize-hlsl", false);
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag)
{
    return register_flag(*this, flag.c_str(), false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags)
{
    return register_flags(*this, flags, false);
}

bool Optimizer::FlagHasValidForm(const std::string &flag) const
{
    return guarded(consumer(), [&] {
        if (flag != "-O" && flag != "-Os" && (flag.size() <= 2 || flag.rfind("--", 0) != 0))
            throw std::runtime_error("'" + flag + "' is not -O, -Os, --PASS or --PASS=ARGUMENT");
        return true;
    });
}

std::vector<const char *> Optimizer::GetPassNames() const
{
    std::vector<const char *> names;
    guarded(consumer(), [&] {
        for (size_t i = 0; impl_ && i < impl_->requests.size(); i++)
            names.push_back(impl_->requests[i].name);
        return true;
    });
    return names;
}

bool Optimizer::Run(const uint32_t *original_binary, size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary) const
{
    return Run(original_binary, original_binary_size, optimized_binary, nullptr);
}

bool Optimizer::Run(const uint32_t *original_binary, const size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary, const ValidatorOptions & /*options*/,
                    bool skip_validation) const
{
    return run_guarded(impl_.get(), original_binary, original_binary_size, optimized_binary, [&] {
        RunOptions options;
        options.run_validator = !skip_validation;
        return options;
    });
}

bool Optimizer::Run(const uint32_t *original_binary, const size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary, spv_optimizer_options opt_options) const
{
    return run_guarded(impl_.get(), original_binary, original_binary_size, optimized_binary,
                       [&] { return read_options(opt_options); });
}

} // namespace spvtools
