/* How Lamina says that something went wrong. It never prints, exits or aborts.
 *
 * A call that can fail returns a status, or a null pointer or handle. A call on a world leaves the
 * reason in lam_world_error(). Any other takes a `lam_error *` last, which may be NULL and is
 * written only on failure. docs/conventions.md has the whole account.
 */
#ifndef LAMINA_BASE_ERROR_H
#define LAMINA_BASE_ERROR_H

#include <lamina/base/api.h>

#include <stdarg.h>

typedef enum lam_status {
    LAM_OK,
    LAM_INVALID,     /* a bad argument or definition, NaN included */
    LAM_NO_MEMORY,   /* the allocator refused */
    LAM_NOT_FOUND,   /* nothing has that name */
    LAM_STALE,       /* the handle's object is gone */
    LAM_LIMIT,       /* past a stated limit: a full queue, an endless echo */
    LAM_BUSY,        /* not allowed at this point of a tick */
    LAM_BAD_DATA,    /* damaged, cut short, too new, or made for something else */
    LAM_UNSUPPORTED, /* left out of this build, or refused by the system */
    LAM_FAILED,      /* a layer gave up on an agent */
    LAM_SUSPECT,     /* a warning: allowed, but probably a mistake */
} lam_status;

enum {
    LAM_ERROR_LENGTH = 320
};

typedef struct lam_error {
    lam_status status;
    char message[LAM_ERROR_LENGTH]; /* the cause, the place and, where known, the fix */
} lam_error;

/* Fills `error` unless it is NULL, and returns `status`. Long messages are cut between characters.
 */
LAM_API lam_status lam_error_set(lam_error *error, lam_status status, const char *format, ...)
    LAM_PRINTF(3, 4);
LAM_API lam_status lam_error_set_list(lam_error *error, lam_status status, const char *format,
                                      va_list values) LAM_PRINTF(3, 0);

/* Checks a list in a definition: its pointer and count are both given or neither, and the count is
 * at most `most`. `setting` names the count, as in "entry_count". */
LAM_API lam_status lam_list_check(const char *setting, const void *items, uint32_t count,
                                  uint32_t most, lam_error *error);

/* A few fixed words, such as "out of memory". */
LAM_API const char *lam_status_text(lam_status status);

#endif
