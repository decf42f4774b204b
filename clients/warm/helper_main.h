/* A helper: this program, started again to keep one compiler's library loaded and answer jobs with it. */
#ifndef CLIENTS_WARM_HELPER_MAIN_H
#define CLIENTS_WARM_HELPER_MAIN_H

#include <stdbool.h>

/* The program's name follows it, and then the paths of an Installation. */
#define HELPER_FLAG "--compiler-helper"

bool is_compiler_helper(char **argv);
_Noreturn void compiler_helper_main(char **argv);

#endif
