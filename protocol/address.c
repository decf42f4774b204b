#include "protocol/address.h"

#include "protocol/buffer.h"
#include "protocol/os.h"

#include <string.h>

bool address_parse(const char *text, Address *address, Problem *problem)
{
    static const char scheme[] = "unix:";
    if (!span_starts_with(span_of(text), scheme))
        return refuse(problem, "the address '%s' is not of the form unix:PATH", text);
    const char *path = text + strlen(scheme);
    if (!*path)
        return refuse(problem, "the address '%s' has no path", text);
    /* libuv would cut the path short without a word, and use a different file. */
    if (strlen(path) > os_max_socket_path())
        return refuse(problem, "the socket path is too long: it has %zu bytes, and the system allows %zu (%s)",
                      strlen(path), os_max_socket_path(), path);
    *address = (Address){text, path};
    return true;
}
