#include "server/net/tls.h"

#include "base/allocate.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RECORD_BYTES = 16 * 1024,
    RECORD_OVERHEAD = 64,
    MOST_HANDSHAKE_BYTES = 16 * 1024,
};

struct Tls {
    SSL *ssl;
    size_t handshake_bytes; /* fed before the handshake was over */
    char fault[128];
};

/* The first error is the cause, and the rest tell how it was passed up. */
static const char *take_error(void)
{
    unsigned long error = ERR_get_error();
    ERR_clear_error();
    const char *reason = ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    return reason ? reason : "unknown error";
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

static bool load_files(SSL_CTX *context, const char *certificate_path, const char *key_path, Problem *problem)
{
    bool needs_passphrase = false;
    SSL_CTX_set_default_passwd_cb(context, decline_passphrase);
    SSL_CTX_set_default_passwd_cb_userdata(context, &needs_passphrase);
    /* In this order, a key that does not match is found by the last check, whatever its type. */
    bool has_key = SSL_CTX_use_PrivateKey_file(context, key_path, SSL_FILETYPE_PEM) == 1;
    bool has_certificate = has_key && SSL_CTX_use_certificate_chain_file(context, certificate_path) == 1;
    SSL_CTX_set_default_passwd_cb(context, NULL);
    SSL_CTX_set_default_passwd_cb_userdata(context, NULL);

    const char *cause = take_error();
    if (!has_key)
        return refuse(problem, "cannot read a PEM private key from %s: %s", key_path,
                      needs_passphrase ? "it is protected by a passphrase" : cause);
    if (!has_certificate)
        return refuse(problem, "cannot read a PEM certificate from %s: %s", certificate_path, cause);
    return SSL_CTX_check_private_key(context) == 1 ||
           refuse(problem, "the key %s does not belong to the certificate %s", key_path, certificate_path);
}

TlsIdentity *tls_identity_load(const char *certificate_path, const char *key_path, Problem *problem)
{
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context) {
        refuse(problem, "cannot set up TLS: %s", take_error());
        return NULL;
    }
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    /* Connections are long, so resuming one is not worth a cache that strangers could fill. */
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    if (load_files(context, certificate_path, key_path, problem))
        return context;
    SSL_CTX_free(context);
    return NULL;
}

void tls_identity_free(TlsIdentity *identity)
{
    SSL_CTX_free(identity);
}

Tls *tls_create(TlsIdentity *identity)
{
    SSL *ssl = SSL_new(identity);
    BIO *input = BIO_new(BIO_s_mem());
    BIO *output = BIO_new(BIO_s_mem());
    if (!ssl || !input || !output) {
        SSL_free(ssl);
        BIO_free(input);
        BIO_free(output);
        return NULL;
    }
    SSL_set_bio(ssl, input, output);
    SSL_set_accept_state(ssl);
    Tls *tls = allocate(sizeof *tls);
    tls->ssl = ssl;
    return tls;
}

void tls_free(Tls *tls)
{
    if (tls)
        SSL_free(tls->ssl);
    free(tls);
}

static TlsStatus fail(Tls *tls, const char *cause)
{
    (void)snprintf(tls->fault, sizeof tls->fault, "TLS failed: %s", cause);
    return TLS_FAILED;
}

const char *tls_fault(const Tls *tls)
{
    return tls->fault[0] ? tls->fault : NULL;
}

void tls_feed(Tls *tls, Span encrypted)
{
    size_t written = 0;
    if (!SSL_is_init_finished(tls->ssl))
        tls->handshake_bytes += encrypted.size;
    if (BIO_write_ex(SSL_get_rbio(tls->ssl), encrypted.data, encrypted.size, &written) != 1)
        fail(tls, "out of memory");
}

TlsStatus tls_read(Tls *tls, char *room, size_t size, size_t *count)
{
    if (tls_fault(tls))
        return TLS_FAILED;
    ERR_clear_error();
    if (SSL_read_ex(tls->ssl, room, size, count) == 1)
        return TLS_DATA;
    int error = SSL_get_error(tls->ssl, 0);
    if (error == SSL_ERROR_ZERO_RETURN)
        return TLS_ENDED;
    if (error != SSL_ERROR_WANT_READ)
        return fail(tls, take_error());
    if (!SSL_is_init_finished(tls->ssl) && tls->handshake_bytes > MOST_HANDSHAKE_BYTES)
        return fail(tls, "the handshake is too long");
    return TLS_NEEDS_INPUT;
}

void tls_take_output(Tls *tls, Buffer *wire)
{
    BIO *output = SSL_get_wbio(tls->ssl);
    size_t size = BIO_ctrl_pending(output);
    char *room = size > 0 ? buffer_reserve(wire, size) : NULL;
    if (room && BIO_read_ex(output, room, size, &size) == 1)
        wire->size += size;
}

static void write_record(Tls *tls, Span plain, Buffer *wire)
{
    size_t written = 0;
    ERR_clear_error();
    if (!wire->failed && SSL_write_ex(tls->ssl, plain.data, plain.size, &written) != 1) {
        fail(tls, take_error());
        wire->failed = true;
    }
    tls_take_output(tls, wire);
}

/* The parts are gathered into full records, since a record for each would double the cost of a small reply. */
void tls_write(Tls *tls, const Buffer *parts, size_t count, Buffer *wire)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += parts[i].size;
        wire->failed |= parts[i].failed || tls_fault(tls);
    }
    buffer_reserve(wire, total + (total / RECORD_BYTES + 1) * RECORD_OVERHEAD);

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
                write_record(tls, (Span){record, filled}, wire);
                filled = 0;
            }
        }
    }
}

void tls_end_writing(Tls *tls, Buffer *wire)
{
    if (!tls_fault(tls) && SSL_is_init_finished(tls->ssl))
        (void)SSL_shutdown(tls->ssl);
    tls_take_output(tls, wire);
}
