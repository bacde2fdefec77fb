/* What merging needs to know of the forms: `search` is a technique in one map, and a state's name
 * in another, and only the form that will read the map can tell which. */
#ifndef LAMINA_DATA_GUIDE_H
#define LAMINA_DATA_GUIDE_H

#include "resolve.h"

/* How a value will be read. All zeros if that is unknown. */
typedef struct lami_guide {
    const lam_form *form; /* of it, or of its items */
    bool is_list;
    bool is_whole; /* a point or a list of names, which has no parts to merge */
    bool is_layer;
    bool is_root;
} lami_guide;

/* The guides to the keys of two maps that are being merged. */
typedef struct lami_keys_guide {
    lami_guide owner;
    const lam_form *chosen; /* of the technique, action or model that the map names */
    const char *head;       /* the key that names a technique */
    const char *dropped;    /* a key of the parent's that the child's rules out */
    bool changes_kind;      /* of the parent's keys, only those of the owner's form stay */
    bool gains_kind;        /* only those of the owner's and the chosen form stay */
} lami_keys_guide;

/* `base` may be NULL. */
lami_keys_guide lami_guide_keys(const lam_draft *draft, lami_guide owner, const lam_value *base,
                                const lam_value *over);
lami_guide lami_guide_key(const lami_keys_guide *keys, const lami_request *request,
                          const char *key);
bool lami_guide_inherits(const lami_keys_guide *keys, const char *key);

/* The form's main setting, if it is a list of named things that may stand among the form's keys. */
const lam_setting *lami_open_list(const lam_form *form);

#endif
