#include "opt/target_env.h"

#include "spirv/ir/ir.h"

#include <string.h>

static const struct {
    char name[20];
    uint8_t minor_version;
} environments[] = {
    {"spv1.0", 0},
    {"spv1.1", 1},
    {"spv1.2", 2},
    {"spv1.3", 3},
    {"spv1.4", 4},
    {"spv1.5", 5},
    {"spv1.6", 6},
    {"vulkan1.0", 0},
    {"vulkan1.1", 3},
    {"vulkan1.1spv1.4", 4},
    {"vulkan1.2", 5},
    {"vulkan1.3", 6},
    {"vulkan1.4", 6},
    {"opencl1.2", 0},
    {"opencl1.2embedded", 0},
    {"opencl2.0", 0},
    {"opencl2.0embedded", 0},
    {"opencl2.1", 0},
    {"opencl2.1embedded", 0},
    {"opencl2.2", 2},
    {"opencl2.2embedded", 2},
    {"opengl4.0", 0},
    {"opengl4.1", 0},
    {"opengl4.2", 0},
    {"opengl4.3", 0},
    {"opengl4.5", 0},
};

uint32_t target_env_version(Job *job, const char *name)
{
    if (!name)
        return UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(environments); i++) {
        if (strcmp(environments[i].name, name) == 0)
            return SPIRV_VERSION(1, environments[i].minor_version);
    }
    job_fail(job, FAILURE_OPTIONS, "bad-target-env", NO_WORD_OFFSET,
             "there is no target environment \"%.64s\"; names are like vulkan1.2, spv1.5, opencl2.0 and opengl4.5",
             name);
}
