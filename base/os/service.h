/* What only a daemon needs from the operating system, and libuv does not offer. */
#ifndef BASE_OS_SERVICE_H
#define BASE_OS_SERVICE_H

#include <stdbool.h>
#include <uv.h>

/* For a local client that no longer reads. What it has sent can still be read, and then the stream ends. */
void os_stop_receiving(const uv_stream_t *stream);

/* Whether writing to it is known to be useless. One that has only stopped sending has not hung up. */
bool os_has_hung_up(const uv_stream_t *stream);
bool os_stdout_has_hung_up(void);

/* Tells a service manager that asked for it through $NOTIFY_SOCKET, as systemd does, of a state such as "READY=1". */
void os_notify_service_manager(const char *state);

#endif
