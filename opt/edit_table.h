/* The edit that adds a constant table. */
#ifndef OPT_EDIT_TABLE_H
#define OPT_EDIT_TABLE_H

#include "opt/pass.h"

/* A Private variable that starts as `contents`, and that every entry point may use. */
Inst *edit_add_table(Pass *pass, Inst *contents);

#endif
