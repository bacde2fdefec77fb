/* A draft is definitions on their way from files to a compiled form. It holds their memory, knows
 * where in a file each part of them came from, and gathers every fault, not only the first.
 *
 *     lam_draft draft = {0};
 *     lam_form_read(&draft, value, &dog_form, &dog);
 *     if (dog.legs != 4) {
 *         lam_draft_fault(&draft, &dog.legs, LAM_INVALID, "a dog has four legs");
 *     }
 *     lam_draft_write_faults(&draft, &text);   // dog.yaml:3:7: a dog has four legs
 *     lam_draft_release(&draft);
 *
 * A fault is `about` an address: a text, a struct or a member of one that a form filled in. So
 * code that checks a definition need not know whether it came from C or from a file.
 */
#ifndef LAMINA_BASE_DRAFT_H
#define LAMINA_BASE_DRAFT_H

#include <lamina/base/names.h>
#include <lamina/base/stream.h>
#include <lamina/base/value.h>

enum {
    LAM_MAX_FAULTS = 100, /* that a draft keeps; later ones are only counted */
};

/* Where the files that definitions name come from. */
typedef struct lam_loader {
    /* Appends the whole file to `bytes`. */
    lam_status (*load)(void *user, const char *path, lam_writer *bytes, lam_error *error);
    void *user;
} lam_loader;

/* A file's contents. In C, fill one in with any path and text. */
typedef struct lam_file {
    const char *path;
    const char *text; /* a zero byte follows it */
    size_t size;      /* 0 for all of `text` up to that zero */
} lam_file;

/* Where the names of registered code come from, such as a world's actions. */
typedef struct lam_registry {
    /* NULL if there is none, having offered `hint` the names of that kind. */
    const void *(*find)(void *user, const char *kind, const char *name, lam_hint *hint);
    void *user;
} lam_registry;

typedef struct lam_fault {
    /* LAM_SUSPECT is a warning, and LAM_OK a name that a lenient draft took on trust. */
    lam_status status;
    lam_place place;
    const char *message;
    bool lacks_key; /* so whatever else is found at its place follows from it, and is left out */
} lam_fault;

/* Start from zeros, and set any of the first four. Do not copy it. */
typedef struct lam_draft {
    lam_arena arena; /* `{allocator}`; values, definitions and messages live here */
    lam_loader loader;
    lam_registry registry;
    /* For tools that lack the game's names: one that is unknown, and like no known one, is taken on
     * trust. What compiles that way can be described, but must not be run. */
    bool lenient;

    uint32_t failures; /* rises with every fault but a warning, repeats included */
    lam_fault *faults; /* in the order found, each once */
    uint32_t fault_count;
    bool out_of_memory; /* this counts as a failure, though it may have left no fault */
    struct lam_draft_origin *origins;
    uint32_t depth; /* of the forms being read */
} lam_draft;

LAM_API void lam_draft_release(lam_draft *draft);

/* Zeroed memory that lasts as long as the draft; NULL, and a failure, if there is none. */
LAM_API void *lam_draft_allocate(lam_draft *draft, size_t count, size_t size);

/* A copy of `length` bytes, with a zero after them. */
LAM_API char *lam_draft_copy(lam_draft *draft, const char *text, size_t length);

/* ---- Origins ---- */

/* Records that `size` bytes came from a place. */
LAM_API void lam_draft_mark(lam_draft *draft, const void *address, size_t size, lam_place place);

/* The same for a text that stands in the file as it is here, so that an address within it gives
 * its own column. */
LAM_API void lam_draft_mark_text(lam_draft *draft, const char *text, lam_place place);

/* The place of the smallest marked part that holds the address; zeros if there is none. It looks
 * through all marks, so it is for faults and other rare needs. */
LAM_API lam_place lam_draft_place(const lam_draft *draft, const void *about);

/* ---- Faults ---- */

LAM_API void lam_draft_fault(lam_draft *draft, const void *about, lam_status status,
                             const char *format, ...) LAM_PRINTF(4, 5);
LAM_API void lam_draft_fault_at(lam_draft *draft, lam_place place, lam_status status,
                                const char *format, ...) LAM_PRINTF(4, 5);

/* A name that the game might have registered is unknown. The hint's text ends the message. Returns
 * true if the name is taken on trust, which is then no failure. */
LAM_API bool lam_draft_unknown(lam_draft *draft, lam_place place, const lam_hint *hint,
                               const char *format, ...) LAM_PRINTF(4, 5);

/* The first failure as "file:line:column: message", with how many more there are. Returns its
 * status, or LAM_OK and leaves `error` alone. */
LAM_API lam_status lam_draft_error(const lam_draft *draft, lam_error *error);

/* Appends a line of that form for each failure and warning, ordered by place. */
LAM_API void lam_draft_write_faults(const lam_draft *draft, lam_writer *text);

/* ---- What definitions name ---- */

/* Registered code, or NULL with the nearest name in `hint`. That is no fault yet. */
LAM_API const void *lam_draft_find(const lam_draft *draft, const char *kind, const char *name,
                                   lam_hint *hint);

/* Loads the file that a scalar names, relative to the file that the scalar is in. A failure is a
 * fault at the scalar. */
LAM_API bool lam_draft_load(lam_draft *draft, const lam_value *name, lam_file *file);

#endif
