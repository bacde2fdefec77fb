/* The names file: what a game has registered, in a form that can be checked against without it.
 * export.c writes one, names.c reads it, and stand_in*.c make a world that compiles alike. */
#ifndef LAMINA_DATA_NAMES_H
#define LAMINA_DATA_NAMES_H

#include "resolve.h"

#include <lamina/core/decision.h>
#include <lamina/layers/behavior/action.h>
#include <lamina/layers/motion/vehicle.h>
#include <lamina/layers/perception/computation.h>
#include <lamina/techniques/space/influence.h>

#define LAMI_TASK_FORM "task"

/* The words for lam_setting_kind, lam_channel, lam_control and lam_influence_kind. */
#define LAMI_SETTING_KINDS                                                                         \
    "number angle int count bool text names choice flags point file value struct"
#define LAMI_CHANNELS "move aim act animate"
#define LAMI_CONTROLS "steer throttle velocity buttons"
#define LAMI_MAP_KINDS "occupancy control flags danger"

typedef enum lami_sort {
    LAMI_ACTIONS,
    LAMI_TASKS,
    LAMI_MODELS,
    LAMI_COMPUTATIONS,
    LAMI_LAYERS,
    LAMI_SORTS,
} lami_sort;

/* A piece of a game's code, of any of those sorts. */
typedef union lami_code {
    lam_action_def action;
    lam_task_kind task;
    lam_vehicle_def model;
    lam_computation computation;
    lam_layer_def layer;
} lami_code;

/* ---- As read. Each begins with its name ---- */

/* A fact, a field, a topic or a signal. */
typedef struct lami_typed {
    const char *name;
    const char *type;
    uint32_t count;
    bool blend;
} lami_typed;

typedef struct lami_named_table {
    const char *name;
    const lami_typed *fields;
    uint32_t field_count;
} lami_named_table;

typedef struct lami_named_setting {
    lam_setting setting; /* but for its offsets, shape and form */
    const char *form;
    bool list;
} lami_named_setting;

typedef struct lami_named_form {
    const char *name;
    const char *title;
    const char *main;
    const char *key;
    bool open; /* the game reads it in a way of its own */
    const lami_named_setting *settings;
    uint32_t setting_count;
} lami_named_form;

/* Code of any sort, or a kind of document. */
typedef struct lami_named_code {
    const char *name;
    const char *form;
    const lami_typed *facts; /* that it declares */
    uint32_t fact_count;
    const char *traits; /* that it adds if they are missing */
    bool open;          /* it may declare any fact */
    uint32_t channels;
    uint32_t optional;
    bool needs_target;
    uint32_t controls;
    bool dodges, foresees;
    const char *type; /* of a computation's value */
} lami_named_code;

typedef struct lami_named_map {
    const char *name;
    lam_influence_def influence;
} lami_named_map;

typedef struct lami_typed_list {
    const lami_typed *items;
    uint32_t count;
} lami_typed_list;

typedef struct lami_code_list {
    const lami_named_code *items;
    uint32_t count;
} lami_code_list;

/* All zeros stands for the standard world. */
typedef struct lami_names_file {
    const char *document;
    float tick_rate;
    const char *layers;
    const char *difficulties;
    const char *tags;
    const lam_trait *constants;
    uint32_t constant_count;
    lami_typed_list facts, group_facts, topics, signals;
    const lami_named_map *maps;
    uint32_t map_count;
    const char *const *trails;
    uint32_t trail_count;
    const char *const *fogs;
    uint32_t fog_count;
    const char *const *gauges;
    uint32_t gauge_count;
    const char *const *places;
    uint32_t place_count;
    const char *const *navigations;
    uint32_t navigation_count;
    const char *const *jump_graphs;
    uint32_t jump_graph_count;
    const char *const *roads;
    uint32_t road_count;
    const char *const *fields;
    uint32_t field_count;
    lami_code_list code[LAMI_SORTS];
    lami_code_list documents;
    const lami_named_table *tables;
    uint32_t table_count;
    const lami_named_form *forms;
    uint32_t form_count;
} lami_names_file;

const lam_form *lami_names_form(void);

/* The key of a sort's list in the file, and its kind in a world's registry. */
const char *lami_sort_key(lami_sort sort);
const char *lami_sort_kind(lami_sort sort);

/* The form of a piece of code of that sort, or NULL. */
const lam_form *lami_sort_form(lami_sort sort, const void *code);

/* The tables that need no describing, from `index` 0 until NULL, each with its name. */
const lam_table *lami_known_table(uint32_t index, const char **name);

/* ---- Standing in for the game ---- */

/* A names file with its tables and forms built. It lives in the memory of its draft. */
typedef struct lami_game {
    lami_names_file file;
    lam_draft *draft;
    lam_table *tables; /* one for each of the file's */
    lam_form *forms;   /* likewise */
    lami_index table_index;
    lami_index form_index;
    lami_constants constants;
    lam_document_kind *kinds;
    struct lami_stand_in *stand_ins[LAMI_SORTS];
} lami_game;

typedef struct lami_stand_in {
    const lami_game *game;
    const lami_named_code *named;
    const lam_form *form;
    lami_code code;
} lami_stand_in;

/* Start from `{.draft = draft}`. False after a fault. */
bool lami_game_read(lami_game *game, const lam_value *root);

/* Each gives NULL for a NULL name, and NULL with a fault for one that is unknown. */
const lam_table *lami_game_table(const lami_game *game, const char *name);
const lam_form *lami_game_form(const lami_game *game, const char *name);

/* Goes through settings that one of the game's forms has read: reads what an open form put by, and
 * with a compiler, compiles the tasks among them. */
void lami_settings_follow(lam_draft *draft, lam_compiler *compiler, const lam_form *form,
                          const void *settings);

/* Run once, after reading. False after a fault. */
bool lami_game_make_stand_ins(lami_game *game);

/* NULL if the game has no such code. */
const lami_stand_in *lami_game_stand_in(const lami_game *game, lami_sort sort, const char *name);

/* NULL after a fault, which goes to the game's draft. */
lam_world *lami_game_world(const lami_game *game);

/* Readies a definition that was read in such a world for compiling there. */
void lami_game_adjust(const lami_game *game, const lam_world *world, lam_archetype_def *def);

/* Whether it has this very layer, rather than another of its name. */
bool lami_world_has_layer(const lam_world *world, const lam_layer_def *layer);

/* The settings that a definition has for one of the standard layers, or NULL; NULL too if the world
 * has another layer of that name. */
const void *lami_standard_settings(const lam_world *world, const lam_archetype_def *def,
                                   const lam_layer_def *layer);

/* Code that does nothing, but is fit to register. */
lami_code lami_code_inert(lami_sort sort, const char *name);

/* Registers code of any sort but a layer. */
lam_status lami_code_put(lam_world *world, lami_sort sort, const char *name, const lami_code *code);

/* Checks what compiling leaves to the running game: gestures, their cues and, with `has_names`,
 * tags. Call it ahead of lami_game_adjust(). */
void lami_check_links(const lami_game *game, const lam_world *world, const lam_archetype_def *def,
                      bool has_names);

/* ---- Finding out what code declares ---- */

typedef struct lami_finding {
    const char *name;
    const lam_table *table; /* while the probe lasts */
    uint32_t count;
    bool is_trait;
    const char *type;
} lami_finding;

typedef struct lami_findings {
    lami_finding *items;
    uint32_t count;
    bool open; /* they depend on its settings, or could not be found out */
} lami_findings;

/* Gives a table the name of its type. */
typedef const char *lami_table_user(void *user, const lam_table *table);

/* Compiles one use of a game's code in a world of its own, which has the game's names and shares
 * its resources. The result lies in the draft's memory. */
lami_findings lami_probe(lam_draft *draft, const lam_world *game, lami_sort sort, const char *name,
                         const void *code, lami_table_user *keep, void *user);

#endif
