/* The daemon's log, on stderr. */
#ifndef SERVER_LOG_H
#define SERVER_LOG_H

/* Writes one line. What it quotes from a client cannot start another line or steer a terminal. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
