/* Target environments, by spirv-opt's names. */
#ifndef OPT_TARGET_ENV_H
#define OPT_TARGET_ENV_H

#include "spirv/job/job.h"

/* The newest SPIR-V version that the environment takes, or UINT32_MAX for NULL. An unknown name fails the job. */
uint32_t target_env_version(Job *job, const char *name);

#endif
