#include "opt/edit_loop.h"

void edit_make_single_trip_loop(Pass *pass, Block *header, Block *merge)
{
    Inst *merge_inst = ir_make(pass->module, SpvOpLoopMerge, NULL, ARGS(LITERAL(SpvLoopControlMaskNone)));
    cfg_set_header(header, merge_inst, merge, NULL);
}
