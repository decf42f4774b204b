/* One pass or preset that a caller registered, in spvopt's terms. */
#ifndef CLIENTS_COMPAT_REQUEST_HPP
#define CLIENTS_COMPAT_REQUEST_HPP

#include <optional>
#include <string>
#include <unordered_set>

namespace spvopt::compat
{

/* The caller's own sets, through which one stage's inputs reach the stage before it. */
struct LiveSets {
    std::unordered_set<uint32_t> *locations = nullptr;
    std::unordered_set<uint32_t> *built_ins = nullptr;
};

struct Request {
    const char *name = "";                  /* static, since GetPassNames() hands it out */
    std::string steps;                      /* pipeline text */
    std::string option;                     /* a flag of opt/context/options.c, with its value */
    std::string refusal;                    /* if it is not empty, why this cannot be done */
    std::optional<bool> preserve_interface; /* only where the caller has a say */
    LiveSets fills;
    LiveSets reads;
};

/* What a flag of spirv-opt asks for. */
Request request_for_flag(const std::string &flag, bool preserve_interface = false);

/* For a pass that has no flag. */
Request request_for_steps(const char *name, const char *steps);
Request request_for_missing(const char *name);

} // namespace spvopt::compat

#endif
