#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool refuse(Problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    problem->is_lack_of_memory = false;
    return false;
}

bool refuse_for_lack_of_memory(Problem *problem)
{
    *problem = (Problem){"out of memory", .is_lack_of_memory = true};
    return false;
}
