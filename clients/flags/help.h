#ifndef CLIENTS_FLAGS_HELP_H
#define CLIENTS_FLAGS_HELP_H

void print_help(void);

/* One a line: the name, and what the pass does. */
void print_passes(void);
void print_warnings(void);
void print_spirv_opt_flags(void);

#endif
