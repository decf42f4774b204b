/* spvopt's options hold for a whole job, and spirv-opt's passes each have their own. So a list of requests is cut into
 * segments, each of which one job can do. Most lists are one segment. */
#ifndef CLIENTS_COMPAT_SEGMENTS_HPP
#define CLIENTS_COMPAT_SEGMENTS_HPP

#include "clients/compat/core.hpp"
#include "clients/compat/request.hpp"

#include <vector>

namespace spvopt::compat
{

struct Segment {
    std::string steps;
    Options options = {}; /* its texts are the requests' own */
    std::optional<bool> preserve_interface;
    LiveSets fills;
    LiveSets reads;
};

/* Each segment's options start as `common`. Gives at least one segment, or throws the first request's refusal. */
std::vector<Segment> cut_into_segments(const std::vector<Request> &requests, const Options &common);

} // namespace spvopt::compat

#endif
