/* Loading libssl takes longer than optimizing a small shader, so no program links it. It is loaded when an address
 * first calls for it, and stays. */
#include "protocol/tls.h"

#include "base/os/process.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECORD_BYTES = 16 * 1024,
    RECORD_OVERHEAD = 64,
    MOST_HANDSHAKE_BYTES = 16 * 1024, /* from a client, which is still a stranger */
};

// clang-format off
#define CRYPTO_FUNCTIONS(X) \
    X(size_t, BIO_ctrl_pending, BIO *) \
    X(int, BIO_free, BIO *) \
    X(BIO *, BIO_new, const BIO_METHOD *) \
    X(int, BIO_read_ex, BIO *, void *, size_t, size_t *) \
    X(const BIO_METHOD *, BIO_s_mem, void) \
    X(int, BIO_write_ex, BIO *, const void *, size_t, size_t *) \
    X(void, ERR_clear_error, void) \
    X(unsigned long, ERR_get_error, void) \
    X(const char *, ERR_reason_error_string, unsigned long) \
    X(int, X509_VERIFY_PARAM_set1_ip_asc, X509_VERIFY_PARAM *, const char *) \
    X(const char *, X509_verify_cert_error_string, long)

#define SSL_FUNCTIONS(X) \
    X(int, SSL_CTX_check_private_key, const SSL_CTX *) \
    X(long, SSL_CTX_ctrl, SSL_CTX *, int, long, void *) \
    X(void, SSL_CTX_free, SSL_CTX *) \
    X(int, SSL_CTX_load_verify_file, SSL_CTX *, const char *) \
    X(int, SSL_CTX_load_verify_store, SSL_CTX *, const char *) \
    X(SSL_CTX *, SSL_CTX_new, const SSL_METHOD *) \
    X(int, SSL_CTX_set_cipher_list, SSL_CTX *, const char *) \
    X(void, SSL_CTX_set_default_passwd_cb, SSL_CTX *, pem_password_cb *) \
    X(void, SSL_CTX_set_default_passwd_cb_userdata, SSL_CTX *, void *) \
    X(int, SSL_CTX_set_default_verify_paths, SSL_CTX *) \
    X(int, SSL_CTX_set_num_tickets, SSL_CTX *, size_t) \
    X(uint64_t, SSL_CTX_set_options, SSL_CTX *, uint64_t) \
    X(void, SSL_CTX_set_verify, SSL_CTX *, int, SSL_verify_cb) \
    X(int, SSL_CTX_use_PrivateKey_file, SSL_CTX *, const char *, int) \
    X(int, SSL_CTX_use_certificate_chain_file, SSL_CTX *, const char *) \
    X(long, SSL_ctrl, SSL *, int, long, void *) \
    X(void, SSL_free, SSL *) \
    X(X509_VERIFY_PARAM *, SSL_get0_param, SSL *) \
    X(int, SSL_get_error, const SSL *, int) \
    X(long, SSL_get_verify_result, const SSL *) \
    X(int, SSL_is_init_finished, const SSL *) \
    X(SSL *, SSL_new, SSL_CTX *) \
    X(int, SSL_read_ex, SSL *, void *, size_t, size_t *) \
    X(int, SSL_set1_host, SSL *, const char *) \
    X(void, SSL_set_accept_state, SSL *) \
    X(void, SSL_set_bio, SSL *, BIO *, BIO *) \
    X(void, SSL_set_connect_state, SSL *) \
    X(int, SSL_shutdown, SSL *) \
    X(int, SSL_write_ex, SSL *, const void *, size_t, size_t *) \
    X(const SSL_METHOD *, TLS_method, void)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CHECK_TYPE(Result, name, ...) \
    _Static_assert(_Generic(&name, Result (*)(__VA_ARGS__): 1, default: 0), "OpenSSL has another type for " #name);
#define DECLARE(Result, name, ...) Result (*name)(__VA_ARGS__);
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

CRYPTO_FUNCTIONS(CHECK_TYPE)
SSL_FUNCTIONS(CHECK_TYPE)

/* Written once. */
static struct {
    CRYPTO_FUNCTIONS(DECLARE)
    SSL_FUNCTIONS(DECLARE)
    uv_lib_t library; /* the one that was tried last. Neither is ever closed */
    bool is_loaded;
} openssl;

struct Tls {
    SSL *ssl;
    BIO *input;
    BIO *output;
    size_t handshake_bytes; /* fed before the handshake was over */
    size_t most_handshake_bytes;
    char fault[128];
};

static void load_openssl(void)
{
#define LOAD(Result, name, ...) is_loaded = is_loaded && uv_dlsym(&openssl.library, #name, (void **)&openssl.name) == 0;
    bool is_loaded = os_load_library("crypto", OPENSSL_SHLIB_VERSION, &openssl.library);
    CRYPTO_FUNCTIONS(LOAD)
    is_loaded = is_loaded && os_load_library("ssl", OPENSSL_SHLIB_VERSION, &openssl.library);
    SSL_FUNCTIONS(LOAD)
#undef LOAD
    openssl.is_loaded = is_loaded;
}

/* The first error is the cause, and the rest tell how it was passed up. */
static const char *take_error(void)
{
    unsigned long error = openssl.ERR_get_error();
    openssl.ERR_clear_error();
    const char *reason = ERR_SYSTEM_ERROR(error) ? uv_strerror(os_status_of_errno(ERR_GET_REASON(error)))
                                                 : openssl.ERR_reason_error_string(error);
    return reason ? reason : "unknown error";
}

static SSL_CTX *create_context(Problem *problem)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, load_openssl);
    if (!openssl.is_loaded) {
        refuse(problem, "TLS needs OpenSSL: %s", uv_dlerror(&openssl.library));
        return NULL;
    }
    openssl.ERR_clear_error();
    SSL_CTX *context = openssl.SSL_CTX_new(openssl.TLS_method());
    if (context && openssl.SSL_CTX_ctrl(context, SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, NULL))
        return context;
    refuse(problem, "cannot set up TLS: %s", take_error());
    tls_context_free(context);
    return NULL;
}

/* Without this, OpenSSL would wait for a passphrase on the terminal. */
static int decline_passphrase(char *room, int size, int writing, void *was_asked)
{
    (void)room;
    (void)size;
    (void)writing;
    *(bool *)was_asked = true;
    return -1;
}

static bool load_identity(SSL_CTX *context, const char *certificate_path, const char *key_path, Problem *problem)
{
    bool needs_passphrase = false;
    openssl.SSL_CTX_set_default_passwd_cb(context, decline_passphrase);
    openssl.SSL_CTX_set_default_passwd_cb_userdata(context, &needs_passphrase);
    /* In this order, a key that does not match is found by the last check, whatever its type. */
    bool has_key = openssl.SSL_CTX_use_PrivateKey_file(context, key_path, SSL_FILETYPE_PEM) == 1;
    bool has_certificate = has_key && openssl.SSL_CTX_use_certificate_chain_file(context, certificate_path) == 1;
    openssl.SSL_CTX_set_default_passwd_cb(context, NULL);
    openssl.SSL_CTX_set_default_passwd_cb_userdata(context, NULL);

    const char *cause = take_error();
    if (!has_key)
        return refuse(problem, "cannot read a PEM private key from %s: %s", key_path,
                      needs_passphrase ? "it is protected by a passphrase" : cause);
    if (!has_certificate)
        return refuse(problem, "cannot read a PEM certificate from %s: %s", certificate_path, cause);
    return openssl.SSL_CTX_check_private_key(context) == 1 ||
           refuse(problem, "the key %s does not belong to the certificate %s", key_path, certificate_path);
}

TlsContext *tls_server_context(const char *certificate_path, const char *key_path, Problem *problem)
{
    SSL_CTX *context = create_context(problem);
    if (!context)
        return NULL;
    openssl.SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
    openssl.SSL_CTX_ctrl(context, SSL_CTRL_MODE, SSL_MODE_RELEASE_BUFFERS, NULL);
    /* Connections are long, so resuming one is not worth a cache that strangers could fill. */
    openssl.SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    openssl.SSL_CTX_ctrl(context, SSL_CTRL_SET_SESS_CACHE_MODE, SSL_SESS_CACHE_OFF, NULL);
    openssl.SSL_CTX_set_num_tickets(context, 0);
    if (load_identity(context, certificate_path, key_path, problem))
        return context;
    tls_context_free(context);
    return NULL;
}

static bool trust_system_authorities(SSL_CTX *context)
{
    const char *store = os_certificate_store();
    return openssl.SSL_CTX_set_default_verify_paths(context) &&
           (!store || openssl.SSL_CTX_load_verify_store(context, store));
}

TlsContext *tls_client_context(const char *ca_file, Problem *problem)
{
    SSL_CTX *context = create_context(problem);
    if (!context)
        return NULL;
    openssl.SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    if (ca_file ? openssl.SSL_CTX_load_verify_file(context, ca_file) : trust_system_authorities(context))
        return context;
    refuse(problem, "cannot read the certificate authorities in %s: %s", ca_file ? ca_file : "the system's store",
           take_error());
    tls_context_free(context);
    return NULL;
}

void tls_context_free(TlsContext *context)
{
    if (context)
        openssl.SSL_CTX_free(context);
}

static Tls *create_session(SSL_CTX *context, void (*take_side)(SSL *), size_t most_handshake_bytes)
{
    Tls *tls = malloc(sizeof *tls);
    if (!tls)
        return NULL;
    *tls = (Tls){openssl.SSL_new(context), openssl.BIO_new(openssl.BIO_s_mem()), openssl.BIO_new(openssl.BIO_s_mem()),
                 .most_handshake_bytes = most_handshake_bytes};
    if (!tls->ssl || !tls->input || !tls->output) {
        openssl.BIO_free(tls->input);
        openssl.BIO_free(tls->output);
        tls_free(tls);
        return NULL;
    }
    openssl.SSL_set_bio(tls->ssl, tls->input, tls->output);
    take_side(tls->ssl);
    return tls;
}

Tls *tls_accept(TlsContext *context)
{
    return create_session(context, openssl.SSL_set_accept_state, MOST_HANDSHAKE_BYTES);
}

/* A numeric address is held against the certificate's addresses, and may not be sent as a server name. */
static bool expect_host(SSL *ssl, const char *host)
{
    return openssl.X509_VERIFY_PARAM_set1_ip_asc(openssl.SSL_get0_param(ssl), host) ||
           (openssl.SSL_set1_host(ssl, host) &&
            openssl.SSL_ctrl(ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, (void *)host));
}

Tls *tls_connect(TlsContext *context, const char *host)
{
    Tls *tls = create_session(context, openssl.SSL_set_connect_state, SIZE_MAX);
    if (tls && expect_host(tls->ssl, host))
        return tls;
    tls_free(tls);
    return NULL;
}

void tls_free(Tls *tls)
{
    if (tls)
        openssl.SSL_free(tls->ssl);
    free(tls);
}

static TlsStatus fail(Tls *tls, TlsStatus status, const char *cause)
{
    (void)snprintf(tls->fault, sizeof tls->fault, "%s%s", status == TLS_FAILED ? "TLS failed: " : "", cause);
    return status;
}

const char *tls_fault(const Tls *tls)
{
    return tls->fault[0] ? tls->fault : NULL;
}

bool tls_awaits_first_bytes(const Tls *tls)
{
    return tls->handshake_bytes == 0;
}

bool tls_is_established(const Tls *tls)
{
    return !tls_fault(tls) && openssl.SSL_is_init_finished(tls->ssl);
}

void tls_feed(Tls *tls, Span encrypted)
{
    size_t written = 0;
    if (!tls_is_established(tls))
        tls->handshake_bytes += encrypted.size;
    if (openssl.BIO_write_ex(tls->input, encrypted.data, encrypted.size, &written) != 1)
        fail(tls, TLS_FAILED, "out of memory");
}

TlsStatus tls_read(Tls *tls, char *room, size_t size, size_t *count)
{
    if (tls_fault(tls))
        return TLS_FAILED;
    openssl.ERR_clear_error();
    if (openssl.SSL_read_ex(tls->ssl, room, size, count) == 1)
        return TLS_DATA;
    int error = openssl.SSL_get_error(tls->ssl, 0);
    long verdict = openssl.SSL_get_verify_result(tls->ssl);
    if (verdict != X509_V_OK)
        return fail(tls, TLS_UNTRUSTED, openssl.X509_verify_cert_error_string(verdict));
    if (error == SSL_ERROR_ZERO_RETURN)
        return TLS_ENDED;
    if (error != SSL_ERROR_WANT_READ)
        return fail(tls, TLS_FAILED, take_error());
    if (!tls_is_established(tls) && tls->handshake_bytes > tls->most_handshake_bytes)
        return fail(tls, TLS_FAILED, "the handshake is too long");
    return TLS_NEEDS_INPUT;
}

static void append_output(Tls *tls, Buffer *out)
{
    size_t size = openssl.BIO_ctrl_pending(tls->output);
    char *room = size > 0 ? buffer_reserve(out, size) : NULL;
    if (room && openssl.BIO_read_ex(tls->output, room, size, &size) == 1)
        out->size += size;
}

Buffer tls_take_output(Tls *tls)
{
    Buffer out = {0};
    append_output(tls, &out);
    return out;
}

static void write_record(Tls *tls, Span plain, Buffer *out)
{
    size_t written = 0;
    openssl.ERR_clear_error();
    if (!out->failed && openssl.SSL_write_ex(tls->ssl, plain.data, plain.size, &written) != 1) {
        fail(tls, TLS_FAILED, take_error());
        out->failed = true;
    }
    append_output(tls, out);
}

/* The parts are gathered into full records, since a record for each would double the cost of a small message. */
Buffer tls_write(Tls *tls, Buffer *parts, size_t count)
{
    Buffer out = {0};
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += parts[i].size;
        out.failed |= parts[i].failed || tls_fault(tls);
    }
    buffer_reserve(&out, total + (total / RECORD_BYTES + 1) * RECORD_OVERHEAD);

    char record[RECORD_BYTES];
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        for (Span rest = buffer_span(&parts[i]); rest.size > 0;) {
            size_t size = rest.size < sizeof record - filled ? rest.size : sizeof record - filled;
            memcpy(record + filled, rest.data, size);
            rest = span_after(rest, size);
            filled += size;
            total -= size;
            if (filled == sizeof record || total == 0) {
                write_record(tls, (Span){record, filled}, &out);
                filled = 0;
            }
        }
        buffer_free(&parts[i]);
    }
    return out;
}

Buffer tls_end_writing(Tls *tls)
{
    if (tls_is_established(tls))
        (void)openssl.SSL_shutdown(tls->ssl);
    return tls_take_output(tls);
}
