/* The tokens that let a network peer in. Only their hashes are kept. */
#ifndef SERVER_NET_TOKENS_H
#define SERVER_NET_TOKENS_H

#include "base/problem.h"
#include "server/cache/digest.h"

/* All zeroes lets nobody in. */
typedef struct Tokens {
    Digest *hashes;
    size_t count;
} Tokens;

/* Reads a token from each line that is not blank. No message quotes one. Call tokens_free in any case. */
bool tokens_load(Tokens *tokens, const char *path, Problem *problem);

/* The time that this takes tells nothing about the tokens, not even their lengths. */
bool tokens_include(const Tokens *tokens, Span shown);
void tokens_free(Tokens *tokens);

#endif
