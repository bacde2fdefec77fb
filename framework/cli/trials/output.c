#include "output.h"

#include <jansson.h>
#include <string.h>

void trial_tail_add(trial_tail *tail, const char *bytes, size_t size) {
    const size_t room = sizeof tail->bytes;
    const size_t taken = size < room ? size : room;
    const size_t kept = tail->size < room - taken ? tail->size : room - taken;
    memmove(tail->bytes, tail->bytes + tail->size - kept, kept);
    memcpy(tail->bytes + kept, bytes + size - taken, taken);
    tail->size = kept + taken;
}

static bool is_blank(char letter) {
    return (unsigned char)letter <= ' ';
}

void trial_tail_quote(const trial_tail *tail, char *text, size_t room) {
    size_t length = strlen(text);
    const char *gap = ": ";
    for (size_t i = 0; i < tail->size && length + sizeof " | " < room; i++) {
        if (!is_blank(tail->bytes[i])) {
            memcpy(text + length, gap, strlen(gap) + 1);
            length += strlen(gap);
            text[length++] = tail->bytes[i];
            gap = "";
        } else if (!*gap || *gap == ' ') {
            gap = tail->bytes[i] == '\n' || strlen(gap) > 1 ? " | " : " ";
        }
    }
    text[length] = '\0';
    trial_text_clean(text);
}

/* The bytes of a printable character, or 0. */
static size_t character_length(const unsigned char *text) {
    if (text[0] < 0x80) {
        return text[0] >= ' ' && text[0] != 0x7f;
    }
    const size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0xffu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fu);
    }
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return text[0] >= 0xc0 && code >= least[length] && code <= 0x10ffff && !is_surrogate ? length
                                                                                         : 0;
}

void trial_text_clean(char *text) {
    while (*text) {
        const size_t length = character_length((const unsigned char *)text);
        if (length == 0) {
            *text = '?';
        }
        text += length > 0 ? length : 1;
    }
}

void trial_sieve_start(trial_sieve *sieve) {
    sieve->size = 0;
    sieve->found[0] = '\0';
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && is_blank(*at)) {
        at++;
    }
    return at;
}

/* Reads what starts with a brace, and returns where to look next. */
static const char *read_object(trial_sieve *sieve, const char *start, const char *end) {
    const char *key = skip_blanks(start + 1, end);
    if (key == end || *key != '"') {
        return key;
    }
    json_error_t fault;
    json_t *object = json_loadb(start, (size_t)(end - start),
                                JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &fault);
    const size_t length = fault.position > 1 ? (size_t)fault.position : 2;
    if (!object) {
        /* A result that is broken, as by a NaN, must not leave an earlier object in its place. */
        if (memchr(start, ':', length)) {
            sieve->found[0] = '\0';
        }
        return start + length - 1; /* what broke it may begin the next */
    }
    json_decref(object);
    const char *next = skip_blanks(start + length, end);
    const bool is_inner = next < end && strchr(",]}", *next); /* of a broken object, or a list */
    if (!is_inner) {
        /* Nor must one that is too large. */
        const size_t kept = length <= TRIAL_MOST_JSON ? length : 0;
        memcpy(sieve->found, start, kept);
        sieve->found[kept] = '\0';
    }
    return next;
}

/* Reads the objects that start in the first `reach` bytes, and keeps what follows them. */
static void sift(trial_sieve *sieve, size_t reach) {
    const char *at = sieve->unread;
    const char *last = at + reach;
    const char *end = at + sieve->size;
    while (at < last) {
        const char *brace = memchr(at, '{', (size_t)(last - at));
        at = brace ? read_object(sieve, brace, end) : last;
    }
    sieve->size = (size_t)(end - at);
    memmove(sieve->unread, at, sieve->size);
}

void trial_sieve_add(trial_sieve *sieve, const char *bytes, size_t size) {
    while (size > 0) {
        const size_t room = sizeof sieve->unread - sieve->size;
        const size_t taken = size < room ? size : room;
        memcpy(sieve->unread + sieve->size, bytes, taken);
        sieve->size += taken;
        bytes += taken;
        size -= taken;
        if (taken == room) {
            sift(sieve, sizeof sieve->unread - TRIAL_MOST_JSON);
        }
    }
}

void trial_sieve_finish(trial_sieve *sieve) {
    sift(sieve, sieve->size);
}
