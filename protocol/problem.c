#include "protocol/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool refuse(Problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}
