#include "clients/compat/options.hpp"

#include "clients/compat/registered.hpp"

#include <new>
#include <stdexcept>

namespace spvopt::compat
{
namespace
{

struct OptionsObject : Registered<OptionsObject> {
    OptionsObject() : Registered(this)
    {
    }

    RunOptions values;
};

OptionsObject *find(spv_optimizer_options options)
{
    auto *object = reinterpret_cast<OptionsObject *>(options);
    return OptionsObject::is_ours(object) ? object : nullptr;
}

/* Another's object is left alone, and a run with it then fails. */
template <typename Value> void set(spv_optimizer_options options, Value RunOptions::*field, Value value)
{
    if (OptionsObject *object = find(options))
        object->values.*field = value;
}

} // namespace

RunOptions read_options(spv_optimizer_options options)
{
    const OptionsObject *object = find(options);
    if (options && !object)
        throw std::runtime_error("these optimizer options were made by libSPIRV-Tools, and cannot be read: link "
                                 "libspvopt-compat before it");
    return object ? object->values : RunOptions();
}

} // namespace spvopt::compat

using namespace spvopt::compat;

spv_optimizer_options spvOptimizerOptionsCreate()
{
    return reinterpret_cast<spv_optimizer_options>(new (std::nothrow) OptionsObject);
}

void spvOptimizerOptionsDestroy(spv_optimizer_options options)
{
    delete find(options);
}

void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool val)
{
    set(options, &RunOptions::run_validator, val);
}

/* These only relax rules that spvopt does not check, or set limits that it does not have. */
void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options /*options*/, spv_validator_options /*val*/)
{
}

void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t val)
{
    set(options, &RunOptions::max_id_bound, val);
}

void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool val)
{
    set(options, &RunOptions::preserve_bindings, val);
}

void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool val)
{
    set(options, &RunOptions::preserve_spec_constants, val);
}
