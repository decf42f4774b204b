/* Turns a list of spirv-opt's narrow passes into a pipeline that costs no more than a preset. */
#ifndef CLIENTS_COMPAT_COALESCE_HPP
#define CLIENTS_COMPAT_COALESCE_HPP

#include <string>
#include <vector>

namespace spvopt::compat
{

struct Coalesced {
    std::string pipeline;

    /* Empty, unless the list inlines everything and promotes variables. Front ends legalize HLSL with such lists, so
     * this is the same pipeline with legalization in it, for a module that turns out to need it. */
    std::string legalizing;
};

/* `steps` is pipeline text, with a step for each pass that was registered. With `presets_legalize`, -O and -Os count as
 * such lists: DXC leaves it to them to find what an interpolation reads. */
Coalesced coalesce(const std::string &steps, bool presets_legalize);

} // namespace spvopt::compat

#endif
