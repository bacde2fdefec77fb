/* What every player knows before a match: the kinds of thing, the technologies, the map, and the
 * rules as pure functions. Lengths are tiles, y is down, and tile (c, r) covers c..c+1, r..r+1.
 */
#ifndef RTS_GAME_MODEL_H
#define RTS_GAME_MODEL_H

#include <lamina/techniques/space/cells.h>

enum {
    MODEL_TICK_RATE = 15,
    MODEL_MAX_KINDS = 32,
    MODEL_MAX_TECHS = 32,
    MODEL_MAX_SIDE = 256, /* tiles across a map, or down it */
    MODEL_NAME_SIZE = 32,
    MODEL_MAX_SIZE = 6, /* of a building */
    MODEL_MAX_SIGHT = 15,
};

#define MODEL_MAX_RADIUS 0.5f
#define MODEL_TOP_SPEED 7.0f

typedef enum model_resource {
    MODEL_ORE,
    MODEL_TIMBER,
    MODEL_RESOURCES
} model_resource;

typedef enum model_class {
    MODEL_UNIT,
    MODEL_BUILDING,
    MODEL_DEPOSIT, /* of a resource. It stands on tiles, as a building does */
    MODEL_BEAST,
} model_class;

typedef uint32_t model_kinds; /* a bit for each kind's index */
typedef uint32_t model_techs; /* likewise */

typedef struct model_weapon {
    float damage;                 /* 0 for no weapon */
    float bonus[MODEL_MAX_KINDS]; /* multiplies the damage, by the target's kind */
    float range;                  /* from edge to edge */
    float reload;                 /* seconds */
    float shot_speed;             /* 0 for a blow that lands at once */
    float splash;                 /* the radius of its impact */
} model_weapon;

/* What it takes to train, build or research something. */
typedef struct model_recipe {
    uint32_t cost[MODEL_RESOURCES];
    float seconds;
    model_kinds makers;    /* any one of these makes it */
    model_kinds buildings; /* all of these must stand, finished */
    model_techs techs;     /* and all of these be known */
} model_recipe;

typedef struct model_kind {
    char name[MODEL_NAME_SIZE];
    model_class class_of;
    model_recipe recipe;
    float health, armour, sight;
    float radius, speed; /* of a unit or a beast */
    int32_t size;        /* of the square of tiles that a building or a deposit covers */
    uint32_t upkeep;     /* the supply that it uses */
    uint32_t supply;     /* and gives */
    model_weapon weapon;

    uint32_t load;        /* that a worker carries; 0 for any other */
    float gather_time;    /* seconds for one load */
    bool stores;          /* workers deliver here */
    uint32_t shelters;    /* how many workers fit in */
    bool vital;           /* a side that has none of these left has lost */
    model_resource gives; /* of a deposit */
    uint32_t gatherers;   /* that a deposit has room for at once */
    uint32_t amount;      /* that it holds, unless the map says otherwise */
} model_kind;

/* Each is a share that is added to its number, but for armour, which is added as it is. */
typedef struct model_effect {
    float damage, armour, range, speed, load, health;
} model_effect;

typedef struct model_tech {
    char name[MODEL_NAME_SIZE];
    model_recipe recipe;
    model_kinds improves;
    model_effect effect;
} model_tech;

typedef struct model_rules {
    model_kind kinds[MODEL_MAX_KINDS];
    uint32_t kind_count;
    model_tech techs[MODEL_MAX_TECHS];
    uint32_t tech_count;
    uint32_t supply_limit;
} model_rules;

typedef enum model_ground {
    MODEL_GRASS,
    MODEL_ROAD,   /* walked as grass is, and not built on: bridges and fords */
    MODEL_WATER,  /* stops feet, and neither sight nor shots */
    MODEL_FOREST, /* this and the next stop feet and sight */
    MODEL_ROCK,
} model_ground;

typedef struct model_site {
    lam_vec2 position; /* where a base should stand, among the deposits that it would work */
    bool is_start;
} model_site;

/* The lie of the land, which never changes. Both players know it, as they would a familiar map. */
typedef struct model_map {
    int32_t columns, rows;
    const uint8_t *ground;   /* model_ground values, row by row */
    const model_site *sites; /* the first two are the starts */
    uint32_t site_count;
} model_map;

static inline lam_cell model_cell_at(lam_vec2 point) {
    return (lam_cell){(int32_t)floorf(point.x), (int32_t)floorf(point.y)};
}

/* MODEL_ROCK beyond the edges. */
static inline model_ground model_ground_at(const model_map *map, lam_cell cell) {
    const bool inside =
        cell.column >= 0 && cell.column < map->columns && cell.row >= 0 && cell.row < map->rows;
    return inside ? (model_ground)map->ground[cell.row * map->columns + cell.column] : MODEL_ROCK;
}

/* Ore and timber together. */
static inline float model_price(const model_kind *kind) {
    return (float)(kind->recipe.cost[MODEL_ORE] + kind->recipe.cost[MODEL_TIMBER]);
}

/* An armed unit that gathers nothing. */
static inline bool model_is_soldier(const model_kind *kind) {
    return kind->class_of == MODEL_UNIT && kind->weapon.damage > 0 && kind->load == 0;
}

static inline bool model_ground_is_open(model_ground ground) {
    return ground < MODEL_WATER;
}

/* The index of the kind or the technology with this name, or -1. */
int32_t model_kind_named(const model_rules *rules, const char *name);
int32_t model_tech_named(const model_rules *rules, const char *name);

/* What a side starts with: the first kind with a load, and the first vital store that makes it. */
int32_t model_worker_kind(const model_rules *rules);
int32_t model_base_kind(const model_rules *rules);

/* A kind's numbers for a side that knows these technologies. */
model_kind model_improved(const model_rules *rules, uint32_t kind, model_techs known);

/* What one blow takes from the target. Both kinds are as model_improved() gives them. */
float model_damage(const model_kind *striker, const model_kind *target, uint32_t target_kind);

/* The tiles that a building or a deposit covers, from `first` to `last`. */
typedef struct model_plot {
    lam_cell first, last;
} model_plot;

model_plot model_plot_at(const model_kind *kind, lam_vec2 center);

/* The nearest centre at which a building of this kind lies square on the tiles. */
lam_vec2 model_snap(const model_kind *kind, lam_vec2 center);

/* From the edge of a circle to the edge of a thing, which is round or square by its kind. */
float model_gap(lam_vec2 from, float radius, const model_kind *kind, lam_vec2 position);

/* The same between any two things. A weapon's range is measured so. */
float model_gap_between(const model_kind *first, lam_vec2 first_position, const model_kind *second,
                        lam_vec2 second_position);

#define MODEL_REACH 0.4f /* the gap across which a worker gathers, delivers, builds and enters */

#endif
