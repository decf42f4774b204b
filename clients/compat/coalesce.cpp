/* spirv-opt reaches a fixed point by listing narrow passes again and again, and several of them map to each of
 * spvopt's general ones. A *run* is a stretch of the passes that -O is made of, which may be reordered freely. A long
 * run becomes -O less the passes that it did not ask for. Every other step ends a run, and keeps its place. */
#include "clients/compat/coalesce.hpp"

#include "clients/compat/core.hpp"

#include <algorithm>
#include <string_view>

namespace spvopt::compat
{
namespace
{

using Step = std::string_view;
using Steps = std::vector<Step>;

Steps split(std::string_view text)
{
    Steps steps;
    while (!text.empty()) {
        size_t end = text.find_first_of(",{");
        if (end != Step::npos && text[end] == '{')
            end = text.find(',', text.find('}'));
        if (end)
            steps.push_back(text.substr(0, end));
        text.remove_prefix(end == Step::npos ? text.size() : end + 1);
    }
    return steps;
}

void append(std::string &pipeline, const Steps &steps)
{
    for (const Step step : steps)
        pipeline.append(pipeline.empty() ? "" : ",").append(step);
}

Step pass_of(Step step)
{
    return step.substr(0, step.find('{'));
}

bool has(const Steps &steps, Step step)
{
    return std::find(steps.begin(), steps.end(), step) != steps.end();
}

/* Empty if there is none. */
Step last_use(const Steps &steps, Step pass)
{
    const auto found = std::find_if(steps.rbegin(), steps.rend(), [&](Step step) { return pass_of(step) == pass; });
    return found == steps.rend() ? Step() : *found;
}

Steps steps_of_preset(std::string_view name)
{
    PassDescription preset = {};
    for (size_t i = 0; optimizer_describe_preset(i, &preset) && preset.name != name; i++) {
    }
    return split(preset.summary);
}

/* Settings that a flag gives narrow a pass, so they hold unless the plain pass was asked for too. */
Steps in_preset_order(const Steps &run, const Steps &preset)
{
    Steps ordered;
    for (const Step step : preset) {
        const Step asked = last_use(run, pass_of(step));
        if (!asked.empty())
            ordered.push_back(has(run, pass_of(step)) ? step : asked);
    }
    return ordered;
}

Steps without_repeats(Steps steps)
{
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
    return steps;
}

/* Legalization goes before the first steps that a front end may have counted on for it. */
void begin_legalizing(Coalesced &result, bool &legalizes)
{
    if (!legalizes)
        append(result.legalizing, {"legalize-hlsl"});
    legalizes = true;
}

void add_run(Coalesced &result, const Steps &run, const Steps &preset, bool &legalizes)
{
    const Steps literal = without_repeats(run);
    const Steps ordered = without_repeats(in_preset_order(run, preset));
    const bool is_whole_program = has(run, "inline") && has(run, "ssa-rewrite");
    const Steps &chosen = is_whole_program || ordered.size() < literal.size() ? ordered : literal;
    if (is_whole_program)
        begin_legalizing(result, legalizes);
    append(result.pipeline, chosen);
    append(result.legalizing, chosen);
}

} // namespace

Coalesced coalesce(const std::string &steps, bool presets_legalize)
{
    const Steps preset = steps_of_preset("O");
    const Steps all = split(steps);
    Coalesced result;
    Steps run;
    bool legalizes = false;
    for (auto step = all.begin(); step != all.end(); ++step) {
        /* spirv-opt's inliner needs this first, and spvopt's does not. */
        if (*step == "merge-return" && step + 1 != all.end() && step[1] == "inline")
            continue;
        if (!last_use(preset, pass_of(*step)).empty()) {
            run.push_back(*step);
            continue;
        }
        add_run(result, run, preset, legalizes);
        run.clear();
        if (presets_legalize && (*step == "O" || *step == "Os"))
            begin_legalizing(result, legalizes);
        append(result.pipeline, {*step});
        append(result.legalizing, {*step});
    }
    add_run(result, run, preset, legalizes);
    if (!legalizes || has(all, "legalize-hlsl"))
        result.legalizing.clear();
    return result;
}

} // namespace spvopt::compat
