/* Transcendental functions from the basic operations alone, since each libm rounds its own in its own way. They are
 * good to about 45 bits: plenty for 16- and 32-bit floats, and not enough for 64-bit ones. Arguments must be finite.
 * Outside a function's domain the result is NaN. */
#ifndef OPT_FOLD_SERIES_H
#define OPT_FOLD_SERIES_H

#define SERIES_PI 3.14159265358979323846

double series_exp(double x);
double series_exp2(double x);
double series_log(double x);
double series_log2(double x);
double series_pow(double x, double y);

/* These three also give NaN for angles so large that no device gets them right. */
double series_sin(double x);
double series_cos(double x);
double series_tan(double x);

double series_asin(double x);
double series_acos(double x);
double series_atan(double x);
double series_atan2(double y, double x);
double series_sinh(double x);
double series_cosh(double x);
double series_tanh(double x);
double series_asinh(double x);
double series_acosh(double x);
double series_atanh(double x);

#endif
