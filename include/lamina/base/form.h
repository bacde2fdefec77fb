/* A form says how a definition is read from a value tree: its keys, their types and their ranges.
 * Each layer, action and technique has its own, so no central loader knows them all.
 *
 *     typedef struct bark_def { const char *name; float range; float angle; } bark_def;
 *     static const lam_setting bark_settings[] = {
 *         {LAM_SETTING(bark_def, name, LAM_SET_TEXT), .required = true},
 *         {LAM_SETTING(bark_def, range, LAM_SET_NUMBER), .most = 100},
 *         {LAM_SETTING(bark_def, angle, LAM_SET_ANGLE), .most = 360},
 *     };
 *     static const lam_form bark_form = {LAM_FORM("bark", bark_def, bark_settings), .key = "name"};
 *
 * Reading reports unknown keys with the nearest known one, wrong types and values out of range,
 * and carries on. A key that is left out, or has nothing after it, leaves its member alone. What is
 * read lives as long as the draft, and is marked in it with its place.
 */
#ifndef LAMINA_BASE_FORM_H
#define LAMINA_BASE_FORM_H

#include <lamina/base/draft.h>

#include <float.h>

typedef struct lam_form lam_form;

typedef enum lam_setting_kind {
    LAM_SET_NUMBER, /* float */
    LAM_SET_ANGLE,  /* float: degrees in the file and in the range, radians in the member */
    LAM_SET_INT,    /* int32_t */
    LAM_SET_COUNT,  /* uint32_t */
    LAM_SET_BOOL,   /* bool */
    LAM_SET_TEXT,   /* const char *: a name or an expression */
    LAM_SET_NAMES,  /* const char *: one text of names, or a list of them, which is joined */
    LAM_SET_CHOICE, /* uint32_t or an enum: the index of a word in `choices` */
    LAM_SET_FLAGS,  /* uint32_t: the bit of each word of `choices` that is named */
    LAM_SET_VEC2,   /* lam_vec2: [x, y] or {x: 1, y: 2} */
    LAM_SET_FILE,   /* lam_file: a path, and the file behind it */
    LAM_SET_VALUE,  /* const lam_value *: as it is */
    LAM_SET_STRUCT, /* by its own form */
} lam_setting_kind;

typedef enum lam_setting_shape {
    LAM_HELD_DIRECTLY,
    LAM_HELD_BY_POINTER,
    /* A pointer to items, and a uint32_t count. The file has a list, or a lone item; or, if the
     * items' form has a `key`, a list or a map. */
    LAM_HELD_AS_LIST,
    LAM_HELD_INLINE, /* a struct whose keys stand among its owner's */
} lam_setting_shape;

/* For `least`: any negative number will do; and anything but zero or less will. */
#define LAM_NO_LEAST (-FLT_MAX)
#define LAM_ABOVE_ZERO FLT_MIN

typedef struct lam_setting {
    const char *key;
    lam_setting_kind kind;
    uint32_t offset;
    lam_setting_shape shape;
    uint32_t count_offset;

    float least; /* of a number */
    float most;  /* no limit */
    /* In C a zero here means a default that is not zero. A 0 in a file is then kept as the least
     * float above zero, or refused if it is a whole number, rather than becoming that default. */
    bool has_default;
    bool required;
    bool takes_truth;    /* a float may be given as true or false, for 1 or 0 */
    const char *choices; /* words between spaces */

    const lam_form *form;             /* of a struct */
    const lam_form *(*form_of)(void); /* or a function that gives it */
} lam_setting;

struct lam_form {
    const char *name; /* for messages: "state" */
    uint32_t size;
    const lam_setting *settings;
    uint32_t setting_count;

    const char *main; /* the setting that a lone value or list stands for: `do: fire` */
    const char *key;  /* the setting that a map's keys give, where a list of these is a map */

    /* Reads in place of the usual way, which it may call as lam_form_read_parts(). */
    void (*read)(lam_draft *draft, const lam_value *value, void *target);
};

/* The leading members of a lam_setting or a lam_form. Name the others after these. */
#define LAM_SETTING(owner, member, kind) #member, kind, offsetof(owner, member)
#define LAM_SETTING_AS(key, owner, member, kind) key, kind, offsetof(owner, member)
#define LAM_SETTING_LIST(key, owner, member, count, kind)                                          \
    key, kind, offsetof(owner, member), LAM_HELD_AS_LIST, offsetof(owner, count)
#define LAM_FORM(name, owner, settings) name, sizeof(owner), settings, LAM_COUNT(settings)

/* Fills in `target`. Faults go to the draft; returns whether there were none. */
LAM_API bool lam_form_read(lam_draft *draft, const lam_value *value, const lam_form *form,
                           void *target);

/* The same into new, zeroed memory of the draft's. NULL only if there is none. */
LAM_API void *lam_form_make(lam_draft *draft, const lam_value *value, const lam_form *form);

/* ---- For a form's own `read` ---- */

typedef struct lam_form_part {
    const lam_form *form; /* NULL leaves this part out */
    void *target;
} lam_form_part;

/* Reads one map into several structs, such as an entry and its action's settings. A key goes to the
 * first form that has it. The forms' own `read` functions are not called. */
LAM_API bool lam_form_read_parts(lam_draft *draft, const lam_value *value,
                                 const lam_form_part *parts, uint32_t count);

/* The same for a struct and, beside it, new settings of another form, which it returns. NULL if
 * `other` is. */
LAM_API void *lam_form_read_beside(lam_draft *draft, const lam_value *value, const lam_form *form,
                                   void *target, const lam_form *other);

/* Reads a struct whose main setting is a list of named things, which may also stand directly among
 * its keys: `{interval: 1, intruder: {range: 9}}`. */
LAM_API void lam_form_read_open(lam_draft *draft, const lam_value *value, const lam_form *form,
                                void *target);

/* Reads the keys that the form has, and returns a map of the others. NULL if out of memory. */
LAM_API const lam_value *lam_form_read_known(lam_draft *draft, const lam_value *value,
                                             const lam_form *form, void *target);

/* Reads one setting of the struct at `target`. */
LAM_API void lam_setting_read(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                              void *target);

/* The form's setting with that key, looking into inline structs too; or NULL. `hint`, if given, is
 * offered each key. */
LAM_API const lam_setting *lam_form_find(const lam_form *form, const char *key, lam_hint *hint);

/* A struct setting's form, whichever way it is given. */
LAM_API const lam_form *lam_setting_form(const lam_setting *setting);

/* A map of `first`, under `key`, followed by the items of `rest` if that is a map. A key that both
 * have is a fault. NULL if out of memory. */
LAM_API const lam_value *lam_form_prepend(lam_draft *draft, const char *key, const lam_value *first,
                                          const lam_value *rest);

#endif
