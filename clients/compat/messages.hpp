/* What the caller's consumer hears, and the guard that turns an exception into a message. */
#ifndef CLIENTS_COMPAT_MESSAGES_HPP
#define CLIENTS_COMPAT_MESSAGES_HPP

#include "clients/compat/core.hpp"

#include <spirv-tools/libspirv.hpp>

namespace spvopt::compat
{

/* With `as_warnings`, errors are lowered to that level. */
void report(const spvtools::MessageConsumer &consumer, const Result &result, bool as_warnings = false);

/* Reports the exception that is being handled. */
void report_exception(const spvtools::MessageConsumer &consumer) noexcept;

/* Hosts are mostly built without exceptions, so none may leave the library. Returns false if `work` threw one. */
template <typename Work> bool guarded(const spvtools::MessageConsumer &consumer, Work work) noexcept
{
    try {
        return work();
    } catch (...) {
        report_exception(consumer);
        return false;
    }
}

} // namespace spvopt::compat

#endif
