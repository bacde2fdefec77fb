/* Parts a URL's login from its address, so that the NATS client, which quotes URLs in its messages,
 * never sees the two together. */
#ifndef LAMINA_NATS_URL_H
#define LAMINA_NATS_URL_H

#include <lamina/base/error.h>

enum {
    LAMI_ADDRESS_SIZE = 280, /* a scheme, the longest host name and a port */
    LAMI_LOGIN_SIZE = 1024
};

typedef struct lami_url {
    char address[LAMI_ADDRESS_SIZE];
    bool is_secure;
    bool has_password; /* without one, `user` is a token */
    char user[LAMI_LOGIN_SIZE], password[LAMI_LOGIN_SIZE];
} lami_url;

/* The error quotes no part of the text: a slip can put a password anywhere in it. */
lam_status lami_url_read(const char *text, lami_url *url, lam_error *error);

#endif
