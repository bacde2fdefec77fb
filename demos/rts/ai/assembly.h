/* The minds of one side. Each side has a world of its own, into which only its own sight is copied,
 * so nothing in it can know what lies under the fog. assembly.c shows how the layers are wired.
 */
#ifndef RTS_AI_ASSEMBLY_H
#define RTS_AI_ASSEMBLY_H

#include "../game/observe.h"

#include <lamina/addons/data.h>
#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/core/world.h>

typedef struct assembly assembly;

typedef struct assembly_def {
    lam_world_def world;
    uint32_t side;
    uint32_t start; /* which of the map's first two sites is its own */
    const model_rules *rules;
    const model_map *map; /* it must outlive the assembly */
    bool is_split;        /* the general's strategy runs in another process */
} assembly_def;

/* Makes the world, and registers all that the files can name. */
assembly *assembly_create(const assembly_def *def, lam_error *error);
void assembly_destroy(assembly *minds);

lam_world *assembly_world(const assembly *minds);

typedef struct assembly_cast {
    lam_data *data;
    const char *brain;      /* a general's or a sparring partner's name, or a path */
    const char *difficulty; /* of the brain and its staff; or NULL */
} assembly_cast;

/* Reads the minds. After a failure, lam_data_faults() has the files' faults. */
bool assembly_load(assembly *minds, const assembly_cast *cast, lam_error *error);

/* Also reads the files of the other sides, whose brain the cast names, and never uses them. One set
 * then watches every file of the match. */
bool assembly_watch(assembly *minds, const assembly_cast *cast, lam_error *error);

/* Call it whenever the game has stepped or loaded. Only a sparring partner is shown `foe`, the
 * other player's sight. */
void assembly_refresh(assembly *minds, const game_sight *seen, const game_sight *foe);

/* After a reload. */
void assembly_set_rules(assembly *minds, const model_rules *rules);

/* Takes in the sight, steps the world, and fills in this side's deeds and commands. While a human
 * has the seat, `human` is that player's commands, and the general's are dropped. */
lam_status assembly_think(assembly *minds, const game_commands *human, game_controls *controls,
                          lam_error *error);

/* ---- For the view ---- */

typedef enum assembly_overlay {
    ASSEMBLY_PLANS,   /* the general's effort, the town's plan, the commanders' objectives */
    ASSEMBLY_CONTROL, /* with its front lines */
    ASSEMBLY_DANGER,
    ASSEMBLY_TERRAIN, /* regions, chokepoints, ambush spots */
    ASSEMBLY_UNITS,   /* each one's layers */
    ASSEMBLY_OVERLAYS
} assembly_overlay;

/* In tiles. What lies outside the box from `least` to `most` may be left out. */
void assembly_draw(const assembly *minds, assembly_overlay overlay, lam_vec2 least, lam_vec2 most,
                   const lam_draw *draw);

/* The agent of one of this side's own things, for its poses; null until it has thought. */
lam_agent assembly_agent(const assembly *minds, uint32_t id);

/* The general, for its facts and its taunts; null for the wild. */
lam_agent assembly_general(const assembly *minds);

/* Appends "heavy 14", "enemy tower 2051" or "guard commander", or else returns false. */
bool assembly_name_agent(const assembly *minds, lam_agent agent, lam_writer *text);

#endif
