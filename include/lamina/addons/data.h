/* Archetypes, and a game's own documents, from YAML or JSON. docs/format.md describes the files.
 * Link with lamina-data.
 *
 *     lam_archetype guard = lam_data_load_archetype(world, "guard.yaml", &error);
 *
 * A lam_data does the same and remembers what it read, so that edits reach the running game:
 *
 *     lam_data *data = lam_data_create(&(lam_data_def){world, .difficulty = "hard"}, &error);
 *     lam_archetype guard = lam_data_add_archetype(data, &(lam_data_use){"guard.yaml"}, &error);
 *     while (playing) {
 *         if (frame % 15 == 0) {
 *             lam_data_poll(data);
 *         }
 *         draw_text(lam_data_faults(data));
 *     }
 *
 * Every byte comes through the loader, and nothing depends on the clock. Use it between ticks, on
 * the game's thread.
 */
#ifndef LAMINA_ADDONS_DATA_H
#define LAMINA_ADDONS_DATA_H

#include <lamina/base/form.h>
#include <lamina/core/archetype.h>
#include <lamina/core/describe.h>

enum {
    LAM_DATA_MAX_BYTES = 4 << 20,  /* in a file */
    LAM_DATA_MAX_VALUES = 1 << 18, /* in a file, with its aliases, parents and constants put in */
    LAM_DATA_MAX_FILES = 256,      /* that one archetype or document inherits from */
    LAM_DATA_MAX_LEVELS = 32,      /* of difficulty, in a file that is checked and its parents */
};

/* ---- Loading once ---- */

/* Each gives null on failure, with the first fault as "file:line:column: message". The second takes
 * the text from memory: its path gives the format, and the folder of the files that it names. */
LAM_API lam_archetype lam_data_load_archetype(lam_world *world, const char *path, lam_error *error);
LAM_API lam_archetype lam_data_read_archetype(lam_world *world, const lam_file *file,
                                              lam_error *error);

/* The default loader. It refuses a file of more than LAM_DATA_MAX_BYTES. */
LAM_API lam_loader lam_data_disk(void);

/* ---- Formats ---- */

/* The kind of code, for lam_code_register() and a draft's registry. Its name is the extension. */
#define LAM_FORMAT_CODE "format"

typedef struct lam_data_format {
    const char *extension; /* in lower case, without the dot: "lua" */
    /* Makes a tree in the draft's memory, whose places name `file->path`. NULL after a fault. */
    const lam_value *(*parse)(void *user, lam_draft *draft, const lam_file *file);
    void *user;
} lam_data_format;

/* The world's files of that extension are then read this way, parents included. */
LAM_API lam_status lam_data_format_register(lam_world *world, const lam_data_format *format);

/* The tree of one file as it stands, without inheritance, in the format of its extension: one in
 * the draft's registry, or JSON, or else YAML. NULL after a fault. */
LAM_API const lam_value *lam_data_parse(lam_draft *draft, const lam_file *file);

/* ---- A set of files that reloads ---- */

/* A number that files write as `$name`. It outranks one of that name in a file. */
typedef struct lam_data_constant {
    const char *name;
    double value;
} lam_data_constant;

/* A kind of file of the game's own, such as its tuning. Such a file says `document: NAME`, so that
 * `lamina check` knows it, and may have `extends`, `difficulty` and `constants`. */
typedef struct lam_document_kind {
    const char *name;
    const lam_form *form;
    const void *defaults; /* the struct before the file is read into it; zeros */

    /* Runs after each reading that found no fault. It may change the document, or refuse it with
     * lam_draft_fault(). The reading may yet be thrown away, so it must keep nothing. */
    void (*check)(void *user, lam_draft *draft, void *document);
    void *user;

    /* Each number in it is a constant for archetypes, named by its keys: `$gun.speed`. */
    bool gives_constants;

    /* lam_data_open_folder() passes it over, as for a kind of file that each level has. */
    bool on_demand;
} lam_document_kind;

typedef struct lam_data_def {
    lam_world *world;       /* it must outlive the set. With none, only documents can be added */
    lam_loader loader;      /* the disk */
    const char *difficulty; /* the level whose overrides apply; none */
    const lam_data_constant *constants;
    uint32_t constant_count;
    const lam_document_kind *kinds; /* what these point to must outlive the set */
    uint32_t kind_count;
    lam_allocator allocator; /* the world's */
    const char *levels;      /* all the game's difficulties, so that any other is a fault; any */

    /* New values for archetypes' constants and traits, with white space between them:
     * "guard.speed=4 archer.gun.reach=9". Each acts as an edit to the file whose `name` is before
     * the first dot, and outranks that file's difficulties. Of two with one key the later counts.
     * The text is copied. */
    const char *overrides;
} lam_data_def;

typedef struct lam_data lam_data;

LAM_API lam_data *lam_data_create(const lam_data_def *def, lam_error *error);

/* Its archetypes stay in the world. NULL is ignored. */
LAM_API void lam_data_destroy(lam_data *data);

/* Holds a copy of a file, which is then read in place of the loader's. Holding a path again
 * replaces it, and a NULL text lets it go. */
LAM_API lam_status lam_data_hold(lam_data *data, const lam_file *file, lam_error *error);

typedef struct lam_data_use {
    const char *path;
    const char *name;       /* of the archetype; the file's own */
    const char *difficulty; /* the set's */

    /* May change the definition after each reading, as by leaving out a layer. Memory for it comes
     * from `def->draft`. */
    void (*adjust)(void *user, lam_archetype_def *def);
    void *user;

    /* With this, a `path` that has no dot or slash is a name: it stands for SHELF/NAME.yaml in the
     * folder of lam_data_open_folder(), or else in the current one. So a player may give either. */
    const char *shelf;
} lam_data_use;

/* For an `adjust`: gives the archetype a source, such as a human's seat, unless its file has one of
 * that name. The source's texts must outlive the set. */
LAM_API void lam_data_add_source(lam_archetype_def *def, const lam_source_def *source);

/* Likewise: gives it the animation in a table's file, unless it has that layer. The table and its
 * sheet are watched with the archetype's other files. */
LAM_API void lam_data_add_animation(lam_archetype_def *def, const char *table);

/* Loads an archetype, and from then on reloads it. Null on failure, with the first fault in `error`
 * and all in lam_data_faults(). Add a group's archetype before those of its members. The same `use`
 * again reads nothing and gives the same archetype, so each spawn of a level may ask for its own.
 */
LAM_API lam_archetype lam_data_add_archetype(lam_data *data, const lam_data_use *use,
                                             lam_error *error);

/* Fails, with the nearest key, if one of the set's `overrides` names no number of the archetypes
 * added so far or of their parents. Such a one is otherwise ignored. */
LAM_API lam_status lam_data_check_overrides(lam_data *data, lam_error *error);

/* Gives each key that an override can have in an archetype's file and in its parents, with its
 * value as written: every trait, and every constant that is a number. False after a fault. */
typedef void lam_data_number_visitor(void *user, const char *key, const char *value);
LAM_API bool lam_data_list_numbers(lam_draft *draft, const char *path,
                                   lam_data_number_visitor *visitor, void *user);

/* Loads and reloads a document of one of the set's kinds, which has one document at a time. Add
 * those that give constants before the archetypes. */
LAM_API lam_status lam_data_add_document(lam_data *data, const char *kind, const char *path,
                                         lam_error *error);

/* Makes a set, and adds FOLDER/NAME.yaml for each of its kinds but those `on_demand`, in order.
 * NULL on failure, with lam_data_faults() appended to `faults` if that is given. */
LAM_API lam_data *lam_data_open_folder(const lam_data_def *def, const char *folder,
                                       lam_writer *faults, lam_error *error);

/* The struct that was read, until the next reload that succeeds. NULL if none was added. */
LAM_API const void *lam_data_document(const lam_data *data, const char *kind);

/* Each applies to what is added afterwards, and to the rest at the next poll or reload. */
LAM_API lam_status lam_data_set_constant(lam_data *data, const char *name, double value,
                                         lam_error *error);
LAM_API lam_status lam_data_set_difficulty(lam_data *data, const char *level, lam_error *error);

typedef enum lam_data_outcome {
    LAM_DATA_UNCHANGED,
    LAM_DATA_RELOADED,
    LAM_DATA_REFUSED, /* the old version runs on, and lam_data_faults() says why */
} lam_data_outcome;

/* Reads every file that the last attempt asked for, and reloads if any differs. A change counts
 * once two polls in a row find the same bytes, so a file that an editor has half written, or has
 * moved aside for a moment, is waited for. A few polls a second are enough. */
LAM_API lam_data_outcome lam_data_poll(lam_data *data);

/* Reloads everything now, all or nothing, as lam_archetype_reload() does. */
LAM_API lam_status lam_data_reload(lam_data *data, lam_error *error);

/* The faults and warnings of the files as last read, a line each; "" if there are none. Valid
 * until the next addition, poll or reload. */
LAM_API const char *lam_data_faults(const lam_data *data);

/* Whether the last reload, or the last addition since, failed. */
LAM_API bool lam_data_is_broken(const lam_data *data);

/* The files being watched, as the last attempt read them, in the order first asked for: parents,
 * scripts and all. `text` is NULL for one that could not be read. False past the last.
 *
 * To repeat a run, record these after each poll that is not LAM_DATA_UNCHANGED. In the replay, have
 * the loader give them, and call lam_data_reload() at the same tick. */
LAM_API bool lam_data_file_at(const lam_data *data, uint32_t index, lam_file *file);

/* ---- Checking without the game ---- */

/* The file that `lamina check` looks for, in a checked file's folder and those above it. */
#define LAM_DATA_NAMES_FILE "lamina-names.yaml"

/* Appends, as YAML, the names that the game has given the world and the set: facts, topics,
 * signals, tags, resources, constants, and its own code, layers and documents with their forms.
 *
 * To learn which facts they declare, it compiles each action, task, model, computation and layer of
 * the game's once, in a scratch world that shares the game's resources. So their `declare` and
 * `bind` must keep handles only in their plans, or else the game should export and then quit. */
LAM_API lam_status lam_data_export_names(const lam_data *data, lam_writer *text, lam_error *error);

typedef struct lam_data_check_def {
    const char *path;
    const char *names;      /* a names file; the nearest LAM_DATA_NAMES_FILE, if there is one */
    bool without_names;     /* look for none */
    const char *difficulty; /* the only one to check, "" for no overrides; each in turn */

    /* Files that may be groups' archetypes. Those with a strategy layer are loaded first, so that
     * the checked one can read their facts. Their own faults are not reported. */
    const char *const *groups;
    uint32_t group_count;

    /* Adds code and formats to each world that the check makes, such as another add-on's. If
     * `has_names`, the world already has a stand-in for each piece of code that the game has. */
    lam_status (*equip)(void *user, lam_world *world, bool has_names);
    void *user;

    /* If given, the file must be an archetype, and it is described here as it is at `difficulty`.
     */
    lam_writer *description;
    lam_describe_style style;
} lam_data_check_def;

typedef struct lam_data_verdict {
    bool passed;       /* though there may be warnings */
    const char *names; /* the path of the names file that was used, or NULL */
} lam_data_verdict;

/* Does what `lamina check` does for an archetype, a document or a names file: docs/tool.md. Every
 * fault goes to the draft, with its place, and so does each name that is taken on trust. Files come
 * from the draft's loader, or else the disk. */
LAM_API lam_data_verdict lam_data_check(lam_draft *draft, const lam_data_check_def *def);

#endif
