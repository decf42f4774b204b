#include "opt/context/pass.h"

#include <stdio.h>

void pass_refuse(const Pass *pass, const Inst *culprit, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Job *job = pass->module->job;
    job->culprit = culprit;
    job_fail(job, FAILURE_REFUSED, "cannot-convert", culprit->word_offset, "%s", message);
}
