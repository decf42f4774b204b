#include "clients/compat/run.hpp"

#include "clients/compat/coalesce.hpp"
#include "clients/compat/messages.hpp"
#include "clients/compat/segments.hpp"
#include "clients/compat/target_env.hpp"

#include <cstring>
#include <set>
#include <stdexcept>
#include <string_view>

namespace spvopt::compat
{
namespace
{

/* Lints are off. These warnings say that the output is less than was asked for. */
constexpr const char *warnings =
    "all=off,live-inputs=off,unknown-to-grammar=on,unknown-version=on,unsupported-instruction=on,debug-info-dropped=on";

Options common_options(const Setup &setup, const RunOptions &given)
{
    Options options = {};
    /* Only validation looks at the target. Slang names one that is older than its modules, and does not validate. */
    options.target_env = given.run_validator ? target_env_name(setup.target_env) : nullptr;
    options.skip_validation = !given.run_validator;
    options.preserve_bindings = given.preserve_bindings;
    options.preserve_spec_constants = given.preserve_spec_constants;
    options.max_id_bound = {true, given.max_id_bound};
    options.validate_after_all = setup.validate_after_all;
    options.warnings = warnings;
    return options;
}

/* Null keeps all outputs. `text` holds what is returned. */
const char *list_of(const std::unordered_set<uint32_t> *numbers, std::string &text)
{
    if (!numbers)
        return nullptr;
    for (const uint32_t number : std::set<uint32_t>(numbers->begin(), numbers->end()))
        text.append(text.empty() ? "" : ",").append(std::to_string(number));
    return text.empty() ? "none" : text.c_str();
}

void fill(LiveSets sets, const LiveInputs &live)
{
    /* Empty sets would tell the stage before that nothing is read. */
    if (!live.is_known)
        throw std::runtime_error("analyze-live-input cannot read this module");
    sets.locations->insert(live.locations, live.locations + live.location_count);
    sets.built_ins->insert(live.built_ins, live.built_ins + live.built_in_count);
}

bool deliver(const Setup &setup, const Segment &segment, const Attempt &attempt, std::vector<uint32_t> &output)
{
    report(setup.consumer, attempt.result());
    if (!attempt.succeeded())
        return false;
    if (segment.fills.locations)
        fill(segment.fills, attempt.result().live_inputs);
    const Span module = attempt.result().module;
    output.resize(module.size / sizeof(uint32_t));
    std::memcpy(output.data(), module.data, module.size);
    return true;
}

/* OpenGL takes things that legalization would change, such as a struct of samplers. */
bool is_legal_for(spv_target_env env, const Attempt &attempt)
{
    const char *name = target_env_name(env);
    return (name && std::string_view(name).rfind("opengl", 0) == 0) || attempt.is_legal();
}

/* No caller says whether its module comes from HLSL, and legalizing one that does not could change its bindings. So
 * the passes are tried as they are, and more is done only for a module that shows the need. */
bool run_segment(const Setup &setup, const Segment &segment, Span input, std::vector<uint32_t> &output)
{
    const Coalesced passes = coalesce(segment.steps, segment.options.skip_validation);
    Options options = segment.options;
    std::string locations;
    std::string built_ins;
    options.live_locations = list_of(segment.reads.locations, locations);
    options.live_built_ins = list_of(segment.reads.built_ins, built_ins);
    options.pipeline = passes.pipeline.c_str();
    const Attempt plain(input, options, setup.reports);
    const bool was_rejected = plain.result().outcome == OUTCOME_REJECTED;

    std::string pipeline;
    if (!passes.legalizing.empty() && (was_rejected || (plain.succeeded() && !is_legal_for(setup.target_env, plain))))
        pipeline = passes.legalizing;
    else if (was_rejected && options.skip_validation && passes.pipeline.find("legalize-hlsl") == std::string::npos)
        pipeline = "fix-storage-class" + (passes.pipeline.empty() ? "" : "," + passes.pipeline);
    else
        return deliver(setup, segment, plain, output);

    options.pipeline = pipeline.c_str();
    const Attempt mended(input, options, setup.reports);
    if (mended.succeeded())
        return deliver(setup, segment, mended, output);
    if (!plain.succeeded())
        return deliver(setup, segment, options.skip_validation ? mended : plain, output);
    /* What Vulkan forbids, another client may allow, and nobody asked for legalization by name. */
    report(setup.consumer, mended.result(), true);
    return deliver(setup, segment, plain, output);
}

} // namespace

bool run(const Setup &setup, const RunOptions &options, Span input, std::vector<uint32_t> &output)
{
    std::vector<uint32_t> module;
    for (const Segment &segment : cut_into_segments(setup.requests, common_options(setup, options))) {
        std::vector<uint32_t> next;
        if (!run_segment(setup, segment, input, next))
            return false;
        module = std::move(next);
        input = {reinterpret_cast<const char *>(module.data()), module.size() * sizeof(uint32_t)};
    }
    output = std::move(module);
    return true;
}

} // namespace spvopt::compat
