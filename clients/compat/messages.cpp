#include "clients/compat/messages.hpp"

#include <array>
#include <cstdio>
#include <stdexcept>

namespace spvopt::compat
{
namespace
{

spv_message_level_t level_of(const Diagnostic &diagnostic, Outcome outcome)
{
    if (diagnostic.severity != SEVERITY_ERROR)
        return diagnostic.severity == SEVERITY_WARNING ? SPV_MSG_WARNING : SPV_MSG_INFO;
    return outcome == OUTCOME_INTERNAL_ERROR ? SPV_MSG_INTERNAL_ERROR : SPV_MSG_ERROR;
}

/* DXC and shaderc show the text alone, so it has the place too. */
std::string text_of(const Diagnostic &diagnostic)
{
    std::string text = std::string("spvopt: ") + diagnostic.message;
    if (diagnostic.file && diagnostic.line)
        text.append(", at ").append(diagnostic.file).append(":").append(std::to_string(diagnostic.line));
    else if (diagnostic.instruction)
        text.append(", at ").append(diagnostic.instruction);
    return text.append(" [").append(diagnostic.code).append("]");
}

void report_text(const spvtools::MessageConsumer &consumer, const char *cause)
{
    std::array<char, sizeof(Problem)> text = {}; /* there may be no memory for a string */
    (void)std::snprintf(text.data(), text.size(), "spvopt: %s", cause);
    consumer(SPV_MSG_ERROR, "", {}, text.data());
}

} // namespace

void report(const spvtools::MessageConsumer &consumer, const Result &result, bool as_warnings)
{
    for (size_t i = 0; consumer && i < result.diagnostic_count; i++) {
        const Diagnostic &diagnostic = result.diagnostics[i];
        const spv_position_t position = {diagnostic.line, diagnostic.column,
                                         diagnostic.word_offset == NO_WORD_OFFSET ? 0 : diagnostic.word_offset};
        consumer(as_warnings ? SPV_MSG_WARNING : level_of(diagnostic, result.outcome),
                 diagnostic.file ? diagnostic.file : "", position, text_of(diagnostic).c_str());
    }
}

void report_exception(const spvtools::MessageConsumer &consumer) noexcept
{
    try {
        try {
            throw;
        } catch (const std::bad_alloc &) {
            report_text(consumer, "out of memory");
        } catch (const std::exception &error) {
            report_text(consumer, error.what());
        }
    } catch (...) {
        return; /* there is no consumer, or it is what throws */
    }
}

} // namespace spvopt::compat
