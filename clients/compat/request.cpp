#include "clients/compat/request.hpp"

#include "clients/compat/core.hpp"

#include <cstring>
#include <memory>

namespace spvopt::compat
{
namespace
{

template <typename Row> const Row *find_row(const Row *(*row_at)(size_t), const std::string &flag)
{
    size_t index = 0;
    while (row_at(index) && flag != row_at(index)->flag)
        index++;
    return row_at(index);
}

const char *without_dashes(const char *flag)
{
    return flag + std::strspn(flag, "-");
}

std::string text_of(const Buffer &buffer)
{
    return buffer.size ? std::string(buffer.data, buffer.size) : std::string();
}

Request translate(const SpirvOptFlag &flag, const char *argument)
{
    Request request;
    FlagMeaning meaning = {};
    const std::unique_ptr<FlagMeaning, void (*)(FlagMeaning *)> owner(&meaning, flag_meaning_free);
    Problem problem;
    const HostState host = host_state_set_aside();
    const bool is_valid = spirv_opt_flag_translate(&flag, argument, &meaning, &problem);
    host_state_restore(&host);
    if (!is_valid)
        request.refusal = problem.text;
    request.name = without_dashes(flag.flag);
    request.steps = text_of(meaning.steps);
    request.option = text_of(meaning.option);
    return request;
}

} // namespace

Request request_for_flag(const std::string &flag, bool preserve_interface)
{
    const size_t equals = flag.find('=');
    const SpirvOptFlag *row = find_row(spirv_opt_flag_at, flag.substr(0, equals));
    Request request;
    if (const StepFlag *preset = find_row(step_flag_at, flag)) {
        request = request_for_steps(without_dashes(preset->flag), preset->steps);
        request.preserve_interface = preserve_interface;
    } else if (row && row->status != FLAG_NATIVE) {
        request = translate(*row, equals == std::string::npos ? nullptr : &flag[equals + 1]);
    } else {
        request.refusal = "'" + flag + "' is not the flag of a pass";
    }
    if (flag == "--eliminate-dead-code-aggressive")
        request.preserve_interface = preserve_interface;
    else if (flag == "--remove-unused-interface-variables")
        request.preserve_interface = false;
    return request;
}

Request request_for_steps(const char *name, const char *steps)
{
    Request request;
    request.name = name;
    request.steps = steps;
    return request;
}

Request request_for_missing(const char *name)
{
    Request request;
    request.name = name;
    request.refusal = std::string(name) + " is a pass of spirv-opt that spvopt does not implement";
    return request;
}

} // namespace spvopt::compat
