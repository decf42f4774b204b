/* Edits of the debug info as a whole: what ties a debug twin to its shipped module, what makes it the same on every
 * machine, and what leaves a dialect out. None of them changes real code. */
#ifndef DEBUGINFO_TWIN_TWIN_H
#define DEBUGINFO_TWIN_TWIN_H

#include "debuginfo/debuginfo.h"
#include "debuginfo/twin/prefix_map.h"

/* Between reading and lifting: hides NonSemantic.Shader.DebugInfo, and leaves the other dialects. */
void debug_hide_shader_dialect(Input *input);

/* The rest come after the last pass, and before lowering. */

void debug_map_paths(DebugInfo *info, PrefixMap map);

/* Whether a twin would tell anything that the shipped module does not. */
bool twin_is_useful(const DebugInfo *info, bool ships_names);

/* Records the hash of the code, and whether the shipped module has names, in place of any earlier such record. */
void twin_mark(DebugInfo *info, const char *code_hash, bool ships_names);

#endif
