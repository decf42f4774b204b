/* Makes a signal that ends the command wait for the temporary files in hand, so that none is left behind. */
#ifndef BASE_OS_INTERRUPTION_H
#define BASE_OS_INTERRUPTION_H

/* Call it once, before there are threads or calls to libuv. The process still ends by the signal, and an ignored one
 * stays ignored. */
void interruption_begin(void);

/* Call it after a loop that took the signals over. If that caught one, the process ends as by it. Otherwise pass 0. */
void interruption_resume(int signal_number);

/* Any thread may put these around a short piece of work. Once a signal has come, neither returns. */
void interruption_hold(void);
void interruption_release(void);

#endif
