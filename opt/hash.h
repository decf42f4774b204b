#ifndef OPT_HASH_H
#define OPT_HASH_H

#include "opt/result.h"

/* The SHA-256 of `bytes`, in hex. */
void hash_bytes(Bytes bytes, char text[HASH_TEXT_SIZE]);

#endif
