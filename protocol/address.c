#include "protocol/address.h"

#include "base/allocate.h"
#include "base/buffer.h"
#include "base/os/sockets.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *prefix;
    uint16_t usual_port; /* or 0 if there is none */
} schemes[] = {
    [SCHEME_LOCAL] = {os_local_scheme, 0}, [SCHEME_TCP] = {"tcp://", 0},       [SCHEME_TLS] = {"tls://", 0},
    [SCHEME_HTTP] = {"http://", 80},       [SCHEME_HTTPS] = {"https://", 443},
};

bool address_is_network(const Address *address)
{
    return address->scheme != SCHEME_LOCAL;
}

bool address_uses_tls(const Address *address)
{
    return address->scheme == SCHEME_TLS || address->scheme == SCHEME_HTTPS;
}

bool address_uses_http(const Address *address)
{
    return address->scheme == SCHEME_HTTP || address->scheme == SCHEME_HTTPS;
}

static bool read_path(Address *address, const char *path, Problem *problem)
{
    if (!*path)
        return refuse(problem, "the address '%s' has no path", address->text);
    address->path = path;
    return os_check_socket_path(path, problem);
}

static size_t host_name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((uint8_t)text[length]) || (text[length] && strchr("-._", text[length])))
        length++;
    return length;
}

static bool is_ipv6(const char *host)
{
    struct sockaddr_in6 parsed;
    return uv_ip6_addr(host, 0, &parsed) == 0;
}

/* Moves `*rest` past the host. */
static bool read_host(Address *address, const char **rest, Problem *problem)
{
    bool bracketed = **rest == '[';
    const char *host = *rest + bracketed;
    if (!bracketed && strchr(host, ':') != strrchr(host, ':'))
        return refuse(problem, "the address '%s' has several ':'; an IPv6 host goes in brackets, as in [::1]:7000",
                      address->text);
    size_t length = bracketed ? strcspn(host, "]") : host_name_length(host);
    if (length == 0)
        return refuse(problem, "the address '%s' has no host", address->text);
    if (length > MAX_HOST_LENGTH)
        return refuse(problem, "the host is longer than %d bytes in the address '%s'", MAX_HOST_LENGTH, address->text);
    memcpy(address->host, host, length);
    if (bracketed && (host[length] != ']' || !is_ipv6(address->host)))
        return refuse(problem, "the address '%s' needs an IPv6 address between '[' and ']'", address->text);
    *rest = host + length + bracketed;
    return true;
}

static bool read_host_and_port(Address *address, const char *rest, Problem *problem)
{
    /* The message does not quote the address, which would put the secret in a log. */
    if (strchr(rest, '@'))
        return refuse(problem, "an address cannot hold a user or a password; give a token with --token-file");
    if (!read_host(address, &rest, problem))
        return false;

    size_t port = schemes[address->scheme].usual_port;
    if (*rest == ':') {
        Span digits = {rest + 1, strcspn(rest + 1, "/")};
        if (!span_to_size(digits, &port) || port > UINT16_MAX)
            return refuse(problem, "the port of the address '%s' is not a number from 0 to 65535", address->text);
        rest = digits.data + digits.size;
    } else if (port == 0 && (!*rest || *rest == '/')) {
        return refuse(problem, "the address '%s' has no port", address->text);
    }
    address->port = (uint16_t)port;

    if (!*rest || strcmp(rest, "/") == 0 || (address_uses_http(address) && strcmp(rest, "/rpc") == 0))
        return true;
    return refuse(problem, "the address '%s' has '%s' after its HOST:PORT", address->text, rest);
}

bool address_parse(const char *text, Address *address, Problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        if (!has_prefix(text, schemes[i].prefix))
            continue;
        *address = (Address){.text = text, .scheme = (Scheme)i};
        const char *rest = text + strlen(schemes[i].prefix);
        return i == SCHEME_LOCAL ? read_path(address, rest, problem) : read_host_and_port(address, rest, problem);
    }
    return refuse(problem, "the address '%s' is not %s, or tcp://, tls://, http:// or https:// with HOST:PORT", text,
                  LOCAL_ADDRESS_FORM);
}

void address_print_authority(Buffer *out, const Address *address)
{
    buffer_printf(out, strchr(address->host, ':') ? "[%s]:%u" : "%s:%u", address->host, address->port);
}

char *address_format(const Address *address)
{
    if (!address_is_network(address))
        return copy_string(address->text);
    Buffer text = {0};
    buffer_append_text(&text, schemes[address->scheme].prefix);
    address_print_authority(&text, address);
    return require_memory(text.failed ? NULL : text.data);
}
