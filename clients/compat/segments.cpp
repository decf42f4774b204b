#include "clients/compat/segments.hpp"

#include <stdexcept>

namespace spvopt::compat
{
namespace
{

const OptionInfo *option_of(const Request &request)
{
    const std::string flag = request.option.substr(0, request.option.find('='));
    size_t index = 0;
    while (option_at(index) && flag != option_at(index)->flag)
        index++;
    return option_at(index);
}

/* The other options say what to strip, which gives the same output wherever it stands. */
bool takes_values(const OptionInfo *option)
{
    return option && option->kind != OPTION_BOOLEAN && option->kind != OPTION_CHOICE;
}

bool fits(const Segment &segment, const Request &request, const OptionInfo *option)
{
    if (segment.preserve_interface && request.preserve_interface &&
        segment.preserve_interface != request.preserve_interface)
        return false;
    if (takes_values(option))
        return segment.steps.empty() && !option_is_set(&segment.options, option);
    return segment.steps.empty() || !(request.reads.locations || request.fills.locations);
}

void add(Segment &segment, const Request &request, const OptionInfo *option)
{
    if (!request.steps.empty())
        segment.steps.append(request.steps).append(",");
    if (option && option->kind == OPTION_BOOLEAN)
        option_set_boolean(&segment.options, option, true);
    else if (option)
        option_set_text(&segment.options, option, &request.option[request.option.find('=') + 1]);
    if (request.preserve_interface) {
        segment.preserve_interface = request.preserve_interface;
        segment.options.preserve_interface = *request.preserve_interface;
    }
    if (request.fills.locations)
        segment.fills = request.fills;
    if (request.reads.locations)
        segment.reads = request.reads;
}

} // namespace

std::vector<Segment> cut_into_segments(const std::vector<Request> &requests, const Options &common)
{
    Segment empty;
    empty.options = common;
    std::vector<Segment> segments = {empty};
    empty.options.skip_validation = true; /* the later ones read what spvopt wrote */
    for (const Request &request : requests) {
        if (!request.refusal.empty())
            throw std::runtime_error(request.refusal);
        const OptionInfo *option = option_of(request);
        if (!fits(segments.back(), request, option))
            segments.push_back(empty);
        add(segments.back(), request, option);
    }
    return segments;
}

} // namespace spvopt::compat
