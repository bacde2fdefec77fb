/* What the files of ai/ share. */
#ifndef PLATFORMER_AI_MINDS_H
#define PLATFORMER_AI_MINDS_H

#include "assembly.h"

#include <lamina/core/archetype.h>
#include <lamina/core/roll.h>
#include <lamina/core/standard.h>

#define MINDS_HUMAN "human"

enum {
    MINDS_HUMAN_RANK = 1000, /* above every entry of a bot */
    MINDS_MAX_BREEDS = 128,
    MINDS_MAX_CUSTOM = 64, /* minds that levels name for single spawns */
};

enum {
    MINDS_HERO_TEAM = 1, /* with his companion, his ghost and his shots */
    MINDS_FOE_TEAM = 2,
};

typedef struct custom_mind {
    const char *path; /* the level's own text */
    lam_archetype archetype;
} custom_mind;

/* What every thing knows of itself, each under the name of its member. */
typedef struct thing_facts {
    lam_fact health, reload, mercy; /* floats; the last two are seconds */
    lam_fact facing, wall;          /* floats: -1, 0 or 1 */
    lam_fact grounded, at_edge;     /* bools */
    lam_fact home;                  /* a vector */
    lam_fact human;                 /* a bool: it is the hero, and the bot is not playing him */
} thing_facts;

/* What the tables in data/looks can ask of all but drifters, each under the name of its member. */
typedef struct show_facts {
    lam_fact rising;          /* a bool */
    lam_fact touchdown;       /* seconds until it lands, if it schemes and that is near; or -1 */
    lam_fact touchdown_speed; /* downward, then */
    lam_fact pace;            /* its speed sideways */
    lam_fact laden, just_threw, just_hurt, dying, cheering; /* bools, and not for foes */
} show_facts;

/* Those of the world's last step. Only the view reads them, so they are no part of the state. */
typedef struct show_cues {
    assembly_cue items[GAME_MAX_THINGS];
    uint32_t count;
} show_cues;

struct assembly {
    lam_allocator allocator;
    lam_world *world;
    const char *folder;
    bool cunning;

    /* The latest. Layers may read it during the world's step, on any thread. Its events and changes
     * of tiles are good only within a part's `observe`. */
    game_observation seen;
    lam_roll *roll; /* as the backstage's things are ordered */
    lam_agent hero;
    bool borrowed; /* a human has had the seat, so the game is not the bot's to end */
    bool stumped;  /* it would have ended it in the last tick; only the view reads this */

    lam_agent overseer; /* the group that every foe is in */
    lam_archetype bot;
    lam_archetype breeds[MINDS_MAX_BREEDS];
    uint32_t breed_count;
    custom_mind customs[MINDS_MAX_CUSTOM];
    uint32_t custom_count;

    thing_facts facts;
    show_facts looks;
    show_cues cues;
    /* hero, foe, foe_shot, shot, prize, companion, ghost */
    lam_tags kind_tags[GAME_KINDS];
    lam_tags on_screen; /* the tag of each thing that the player can see */
};

/* One share of the wiring. Every function is optional, and leaves a failure's reason in the world.
 * A part keeps its state in a resource of the world, which hashes, saves and frees it. */
typedef struct minds_part {
    /* Registers code, facts and resources, ahead of every archetype. */
    lam_status (*wire)(assembly *minds);
    /* Adds files of its own, ahead of the breeds' minds. */
    bool (*load)(assembly *minds, const assembly_cast *cast, lam_error *error);
    /* A thing has just been given its agent. */
    lam_status (*greet)(assembly *minds, const game_thing *thing, lam_agent agent);
    /* After each tick of the game, once every body and fact is mirrored. */
    lam_status (*observe)(assembly *minds);
    /* After the world's step, once each drive's buttons are in the controls: each act, and then a
     * last word. */
    void (*act)(assembly *minds, const lam_act *act, game_controls *controls);
    void (*conclude)(assembly *minds, game_controls *controls);
    void (*draw)(const assembly *minds, const lam_draw *draw);
    /* `seen` has been replaced, so pointers that were taken from it are no longer good. */
    void (*refresh)(assembly *minds);
} minds_part;

extern const minds_part places_part;
extern const minds_part foes_part, barks_part, show_part;
extern const minds_part legs_part, companion_part;

/* In the order that assembly.c lists them, from 0 until NULL. */
const minds_part *minds_part_at(uint32_t index);

/* Adds FOLDER/SHELF/NAME.yaml, where `use.path` is the name, at the foes' level of cunning: a file
 * may say `difficulty: {cunning: ...}`. With no shelf, `use.path` is a whole path. */
lam_archetype minds_add(const assembly_cast *cast, const char *shelf, lam_data_use use,
                        lam_error *error);

/* The thing that an agent stands for, or NULL. */
const game_thing *minds_thing(const assembly *minds, lam_agent agent);

/* The tiles that a thing may know of: for the hero and the ghost, only the player's. */
const model_map *minds_map(const assembly *minds, const game_thing *thing);

/* The command of a foe, the companion or the ghost, or NULL. */
game_command *minds_command(const assembly *minds, lam_agent agent, game_controls *controls);

extern const minds_part bot_part;

lam_status mirror_wire(assembly *minds);

#endif
