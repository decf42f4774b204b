#include "clients/link/tls.h"

#include "base/allocate.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum {
    RECORD_BYTES = 16 * 1024,
};

#define LIBRARY_NAME "libssl.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)

// clang-format off
#define OPENSSL_FUNCTIONS(X) \
    X(BIO_free) X(BIO_new) X(BIO_read_ex) X(BIO_s_mem) X(BIO_write_ex) \
    X(ERR_clear_error) X(ERR_peek_error) X(ERR_reason_error_string) \
    X(SSL_CTX_ctrl) X(SSL_CTX_free) X(SSL_CTX_load_verify_locations) X(SSL_CTX_new) \
    X(SSL_CTX_set_default_verify_paths) X(SSL_CTX_set_verify) \
    X(SSL_ctrl) X(SSL_free) X(SSL_get0_param) X(SSL_get_error) X(SSL_get_verify_result) X(SSL_is_init_finished) \
    X(SSL_new) X(SSL_read_ex) X(SSL_set1_host) X(SSL_set_bio) X(SSL_set_connect_state) X(SSL_write_ex) \
    X(TLS_client_method) X(X509_VERIFY_PARAM_set1_ip_asc) X(X509_verify_cert_error_string)
// clang-format on

/* Each pointer has the type that OpenSSL's headers declare. */
typedef struct OpenSsl {
#define DECLARE(name) __typeof__(name) *(name);
    OPENSSL_FUNCTIONS(DECLARE)
#undef DECLARE
} OpenSsl;

struct TlsTrust {
    uv_lib_t library;
    OpenSsl calls;
    SSL_CTX *context;
};

struct TlsSession {
    const OpenSsl *calls;
    SSL *ssl;
    BIO *incoming;
    BIO *outgoing;
};

static bool load_openssl(TlsTrust *trust, Problem *problem)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define DESCRIBE(name) {#name, offsetof(OpenSsl, name)},
        OPENSSL_FUNCTIONS(DESCRIBE)
#undef DESCRIBE
    };
    int status = uv_dlopen(LIBRARY_NAME, &trust->library);
    for (size_t i = 0; status == 0 && i < COUNT_OF(functions); i++) {
        void *address = NULL;
        status = uv_dlsym(&trust->library, functions[i].name, &address);
        memcpy((char *)&trust->calls + functions[i].offset, &address, sizeof address);
    }
    return status == 0 || refuse(problem, "TLS needs OpenSSL: %s", uv_dlerror(&trust->library));
}

static const char *last_error(const OpenSsl *calls)
{
    unsigned long error = calls->ERR_peek_error();
    if (ERR_SYSTEM_ERROR(error))
        return uv_strerror(uv_translate_sys_error(ERR_GET_REASON(error)));
    const char *reason = calls->ERR_reason_error_string(error);
    return reason ? reason : "unknown error";
}

static bool load_authorities(TlsTrust *trust, const char *ca_file, Problem *problem)
{
    const OpenSsl *calls = &trust->calls;
    calls->ERR_clear_error();
    trust->context = calls->SSL_CTX_new(calls->TLS_client_method());
    if (!trust->context || !calls->SSL_CTX_ctrl(trust->context, SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, NULL))
        return refuse(problem, "cannot set up TLS: %s", last_error(calls));
    calls->SSL_CTX_set_verify(trust->context, SSL_VERIFY_PEER, NULL);
    int loaded = ca_file ? calls->SSL_CTX_load_verify_locations(trust->context, ca_file, NULL)
                         : calls->SSL_CTX_set_default_verify_paths(trust->context);
    return loaded || refuse(problem, "cannot read the certificate authorities in %s: %s",
                            ca_file ? ca_file : "the system's store", last_error(calls));
}

TlsTrust *tls_trust_create(const char *ca_file, Problem *problem)
{
    TlsTrust *trust = calloc(1, sizeof *trust);
    if (!trust) {
        refuse_for_lack_of_memory(problem);
        return NULL;
    }
    if (load_openssl(trust, problem) && load_authorities(trust, ca_file, problem))
        return trust;
    tls_trust_destroy(trust);
    return NULL;
}

void tls_trust_destroy(TlsTrust *trust)
{
    if (!trust)
        return;
    if (trust->context)
        trust->calls.SSL_CTX_free(trust->context);
    uv_dlclose(&trust->library);
    free(trust);
}

/* A numeric address is held against the certificate's addresses, and may not be sent as a server name. */
static bool expect_host(const OpenSsl *calls, SSL *ssl, const char *host)
{
    return calls->X509_VERIFY_PARAM_set1_ip_asc(calls->SSL_get0_param(ssl), host) ||
           (calls->SSL_set1_host(ssl, host) &&
            calls->SSL_ctrl(ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, (void *)host));
}

TlsSession *tls_session_create(const TlsTrust *trust, const char *host)
{
    const OpenSsl *calls = &trust->calls;
    TlsSession *session = malloc(sizeof *session);
    if (!session)
        return NULL;
    *session = (TlsSession){calls, calls->SSL_new(trust->context), calls->BIO_new(calls->BIO_s_mem()),
                            calls->BIO_new(calls->BIO_s_mem())};
    if (!session->ssl || !session->incoming || !session->outgoing || !expect_host(calls, session->ssl, host)) {
        calls->BIO_free(session->incoming);
        calls->BIO_free(session->outgoing);
        tls_session_destroy(session);
        return NULL;
    }
    calls->SSL_set_bio(session->ssl, session->incoming, session->outgoing);
    calls->SSL_set_connect_state(session->ssl);
    return session;
}

void tls_session_destroy(TlsSession *session)
{
    if (session)
        session->calls->SSL_free(session->ssl);
    free(session);
}

static TlsState explain_stop(const TlsSession *session, Problem *problem)
{
    const OpenSsl *calls = session->calls;
    int error = calls->SSL_get_error(session->ssl, 0);
    if (error == SSL_ERROR_WANT_READ)
        return calls->SSL_is_init_finished(session->ssl) ? TLS_READY : TLS_SHAKING_HANDS;
    long verdict = calls->SSL_get_verify_result(session->ssl);
    if (verdict != X509_V_OK) {
        refuse(problem, "%s", calls->X509_verify_cert_error_string(verdict));
        return TLS_UNTRUSTED;
    }
    if (error == SSL_ERROR_ZERO_RETURN)
        refuse(problem, "it hung up");
    else
        refuse(problem, "TLS failed: %s", last_error(calls));
    return TLS_BROKEN;
}

TlsState tls_receive(TlsSession *session, Span received, Buffer *plain, Problem *problem)
{
    const OpenSsl *calls = session->calls;
    calls->ERR_clear_error();
    size_t count = 0;
    bool has_room = received.size == 0 || calls->BIO_write_ex(session->incoming, received.data, received.size, &count);
    for (char *room; has_room && (room = buffer_reserve(plain, RECORD_BYTES)); plain->size += count) {
        if (!calls->SSL_read_ex(session->ssl, room, RECORD_BYTES, &count))
            return explain_stop(session, problem);
    }
    refuse_for_lack_of_memory(problem);
    return TLS_BROKEN;
}

bool tls_send(TlsSession *session, Span plain)
{
    size_t count = 0;
    return plain.size == 0 || session->calls->SSL_write_ex(session->ssl, plain.data, plain.size, &count);
}

void tls_take_output(TlsSession *session, Buffer *out)
{
    size_t count = 0;
    for (char *room; (room = buffer_reserve(out, RECORD_BYTES)); out->size += count) {
        if (!session->calls->BIO_read_ex(session->outgoing, room, RECORD_BYTES, &count))
            return;
    }
}
