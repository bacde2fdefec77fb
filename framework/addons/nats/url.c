#include "url.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define HOST_LETTERS HEX_DIGITS "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ.-_"

enum {
    LONGEST_HOST = 255,
    USUAL_PORT = 4222,
    LAST_PORT = 65535
};

static lam_status refuse(lam_error *error, const char *why) {
    return lam_error_set(error, LAM_INVALID, "the NATS URL %s; write it as nats://HOST:PORT", why);
}

static bool unescape(const char *from, const char *end, char *to) {
    size_t length = 0;
    for (; from < end && length + 1 < LAMI_LOGIN_SIZE; from++) {
        if (*from == '%' && strspn(from + 1, HEX_DIGITS) >= 2) {
            const char pair[] = {from[1], from[2], '\0'};
            to[length++] = (char)strtol(pair, NULL, 16);
            from += 2;
        } else {
            to[length++] = *from;
        }
    }
    to[length] = '\0';
    return from == end;
}

static bool read_login(const char *text, const char *end, lami_url *url) {
    const char *colon = memchr(text, ':', (size_t)(end - text));
    url->has_password = colon != NULL;
    return unescape(text, colon ? colon : end, url->user) &&
           (!colon || unescape(colon + 1, end, url->password));
}

static size_t host_length(const char *text) {
    if (*text != '[') {
        return strspn(text, HOST_LETTERS);
    }
    const size_t inside = strspn(text + 1, HEX_DIGITS ":.");
    return inside > 0 && text[inside + 1] == ']' ? inside + 2 : 0;
}

lam_status lami_url_read(const char *text, lami_url *url, lam_error *error) {
    *url = (lami_url){0};
    if (!text || !*text) {
        return refuse(error, "is missing");
    }
    url->is_secure = strncmp(text, "tls://", strlen("tls://")) == 0;
    if (url->is_secure || strncmp(text, "nats://", strlen("nats://")) == 0) {
        text = strchr(text, ':') + strlen("://");
    } else if (strstr(text, "://")) {
        return refuse(error, "begins with neither nats:// nor tls://");
    }
    const char *at = strrchr(text, '@');
    if (at && !read_login(text, at, url)) {
        return refuse(error, "has a login that is too long");
    }
    const char *host = at ? at + 1 : text;
    const size_t length = host_length(host);
    if (length == 0 || length > LONGEST_HOST) {
        return refuse(error, "names no host");
    }
    const char *rest = host + length;
    long port = USUAL_PORT;
    if (*rest == ':') {
        const size_t digits = strspn(rest + 1, DIGITS);
        port = digits > 0 ? strtol(rest + 1, NULL, 10) : 0;
        rest += digits + 1;
    }
    if (port < 1 || port > LAST_PORT) {
        return refuse(error, "has a port that is not from 1 to 65535");
    }
    if (*rest && strcmp(rest, "/") != 0) {
        return refuse(error, "has more after its host and port");
    }
    snprintf(url->address, sizeof url->address, "%s://%.*s:%ld", url->is_secure ? "tls" : "nats",
             (int)length, host, port);
    return LAM_OK;
}
