#include "opt/census.h"

#include "debuginfo/debuginfo.h"
#include "spirv/reader.h"
#include "spirv/verifier.h"

static bool count_module(Job *job, Bytes bytes, Census *census)
{
    if (setjmp(job->on_failure))
        return false;
    Input *input = input_scan(job, bytes.data, bytes.size);
    Module *module = read_module(input);
    DebugInfo *debug = debug_lift(input, module, DETAIL_FULL);
    verify_module(module);
    canonicalize_module(module);
    *census = debug_census(debug);
    return true;
}

bool take_census(Bytes module, CensusReader *read, void *context)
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
