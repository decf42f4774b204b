/* Functions whose result IEEE 754 fixes, and that some C libraries still get wrong. MinGW's does all three. */
#ifndef OPT_FOLD_EXACT_H
#define OPT_FOLD_EXACT_H

#include <stdbool.h>

double exact_round(double x);
double exact_sqrt(double x);

/* Fails for a finite argument that is far too large or too small to be a 32-bit float. */
bool exact_fma(double x, double y, double z, double *result);

#endif
