/* The C headers that the adapter stands on. */
#ifndef CLIENTS_COMPAT_CORE_HPP
#define CLIENTS_COMPAT_CORE_HPP

extern "C" {
#include "base/os/host_state.h"
#include "clients/flags/spirv_opt_flags.h"
#include "opt/optimize.h"
}

#endif
