#include "opt/reports/census.h"

#include "debuginfo/debuginfo.h"
#include "spirv/binary/reader.h"
#include "spirv/invariants/invariants.h"

static bool count_module(Job *job, Span bytes, Census *census)
{
    if (setjmp(job->on_failure))
        return false;
    Input *input = input_scan(job, bytes);
    Module *module = read_module(input);
    DebugInfo *debug = debug_lift(input, module, DETAIL_FULL);
    check_invariants(module);
    canonicalize_module(module);
    *census = debug_census(debug);
    return true;
}

bool take_census(Span module, CensusReader *read, void *context)
{
    Job job;
    job_init(&job, 0);
    Census census;
    bool counted = count_module(&job, module, &census);
    if (counted)
        read(context, &census);
    job_reset(&job, 0);
    return counted;
}
