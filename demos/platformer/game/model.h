/* The rules of movement, as pure functions. The game moves every character with these and nothing
 * else, so a mind that calls them foresees a move to the bit.
 *
 * Lengths are tiles, with y down: tile (c, r) covers c..c+1 and r..r+1. A position is the centre of
 * a box. Speeds are tiles a second.
 */
#ifndef PLATFORMER_GAME_MODEL_H
#define PLATFORMER_GAME_MODEL_H

#include "controls.h"

enum {
    MODEL_TICK_RATE = 60,
    MODEL_TOP_SPEED = 50, /* under a tile a tick, so that nothing skips a tile */
};

typedef enum model_tile {
    MODEL_EMPTY,
    MODEL_BACKDROP,
    MODEL_COIN,
    MODEL_UNSEEN,   /* only in the player's map; a body passes through it */
    MODEL_HIDDEN,   /* a block that stops only upward movement; never in the player's map */
    MODEL_PLATFORM, /* solid only from above */
    MODEL_GROUND,   /* this and the rest are solid */
    MODEL_STONE,
    MODEL_PIPE,
    MODEL_CANNON,
    MODEL_BRICK, /* a powered-up hero breaks it from below */
    MODEL_BLOCK, /* holds a prize, which a player cannot tell until it is out */
    MODEL_SPENT, /* a block that has given its prize */
    MODEL_TILES
} model_tile;

/* The top of a crate, a see-saw or a plank of a bridge: solid only from above. `left.x` is less
 * than `right.x`. */
typedef struct model_ledge {
    lam_vec2 left, right;
    float depth; /* a crate's: how far down from each end a side stops a body; or 0 */
} model_ledge;

/* Its y at `x`, or at its nearer end. */
static inline float model_ledge_height(const model_ledge *ledge, float x) {
    const float along = lam_clamp((x - ledge->left.x) / (ledge->right.x - ledge->left.x), 0, 1);
    return ledge->left.y + (ledge->right.y - ledge->left.y) * along;
}

/* Beside the map are walls, above it is open sky, and below it is a fall. */
typedef struct model_map {
    const uint8_t *tiles; /* model_tile values, row by row from the top */
    int32_t width, height;
    const model_ledge *ledges;
    uint32_t ledge_count;
    float bars; /* the x of a shut finish, which stops what comes from the left; or 0 */
} model_map;

static inline model_tile model_tile_at(const model_map *map, int32_t column, int32_t row) {
    if (column < 0 || column >= map->width) {
        return MODEL_STONE;
    }
    if (row < 0 || row >= map->height) {
        return MODEL_EMPTY;
    }
    return (model_tile)map->tiles[row * map->width + column];
}

static inline bool model_is_solid(model_tile tile) {
    return tile >= MODEL_GROUND;
}

/* How one kind of character moves. */
typedef struct model_mover {
    lam_vec2 half;         /* of its box */
    float walk, run;       /* top speeds, without and with GAME_RUN */
    float grip;            /* the share of the wanted change in speed that it makes in a tick */
    float air_grip;        /* the same in the air */
    float gravity;         /* 0 for one that flies, by GAME_UP and GAME_DOWN */
    float cut;             /* added to gravity while it rises without lift */
    float fall;            /* the top speed downward */
    float jump;            /* the speed at which it leaves the ground */
    uint32_t lift_ticks;   /* for which a held button keeps it rising */
    uint32_t grace_ticks;  /* after leaving a ledge, in which it may still jump */
    uint32_t buffer_ticks; /* before landing, in which a press counts */
    bool passes_walls;
} model_mover;

/* All that a move depends on. It has no padding, so it may be compared and hashed as bytes. */
typedef struct model_body {
    lam_vec2 position, velocity;
    int8_t facing; /* -1 or 1 */
    int8_t wall;   /* the side on which a wall stopped it in the last tick, or 0 */
    bool grounded;
    bool jump_held;              /* in the last tick; a jump needs a new press */
    uint8_t lift, grace, buffer; /* ticks left of each */
    uint8_t ledge; /* one more than its ledge's index in the map of its last step, or 0 */
} model_body;

/* What a step ran into. */
typedef struct model_bump {
    bool jumped, landed;
    bool struck; /* its head met the tile below */
    int32_t column, row;
} model_bump;

/* One tick. It forgives near misses: a body steps onto a floor that its feet have just passed, so
 * that a run crosses a gap of one tile, and a rising head slips round a corner. */
model_bump model_step(const model_mover *mover, const model_map *map, model_body *body,
                      uint32_t buttons);

/* Whether a grounded body that went on the way it faces would be over a drop. */
bool model_is_at_edge(const model_mover *mover, const model_map *map, const model_body *body);

/* Whether a box with this centre would overlap no solid tile. */
bool model_fits(const model_mover *mover, const model_map *map, lam_vec2 position);

/* One tick of a body that has no buttons. It keeps its speed, turns back at a wall, and rebounds
 * from a floor at the speed of its `jump`. */
model_bump model_drift(const model_mover *mover, const model_map *map, model_body *body);

/* What a player learns of a foe by watching it. Its mind is a file, and may do otherwise. */
typedef enum model_habit {
    MODEL_WALKS,        /* the way it faces; in the tick after a wall stops it, the other way */
    MODEL_MINDS_LEDGES, /* the same, and it turns where model_is_at_edge() */
    MODEL_HOPS,         /* walks, holds jump while it rises, and presses it again on landing */
    MODEL_RISES,        /* out of its pipe and back, on the spot */
    MODEL_DRIFTS,       /* moves by model_drift(): a shot, a sliding shell, a power-up */
    MODEL_SCHEMES,      /* it answers what the hero does */
} model_habit;

/* A kind of foe, shot or power-up, from data/breeds.yaml. */
typedef struct model_breed {
    char name[32];
    model_mover mover;
    uint32_t habit; /* a model_habit */
    bool hurts;
    bool stompable;
    bool kickable; /* a shell: at rest, a touch sends it sliding; sliding, a stomp stops it */
    bool guards;
    bool bars;       /* a boss: the finish is shut until it is beaten, and it never sleeps again */
    uint32_t health; /* stomps or shots that it takes; 1 */
    int32_t becomes; /* the index of the breed that a stomp leaves, or -1 */
    int32_t throws;  /* the index of its shot's breed, or -1 */
    float reload;    /* seconds between its throws */
    float mercy;     /* seconds of it after a blow, or after another breed has become this one */
    float life;      /* seconds until it vanishes; or 0 */
    float reach;     /* of its blow along the ground, beyond each side of its box; or 0 */
} model_breed;

typedef enum model_meeting {
    MODEL_APART,
    MODEL_STOMP, /* follow it with model_bounce() */
    MODEL_KICK,
    MODEL_HURT,
} model_meeting;

static inline bool model_overlap(lam_vec2 first, lam_vec2 first_half, lam_vec2 second,
                                 lam_vec2 second_half) {
    const lam_vec2 apart = lam_vec2_subtract(first, second);
    const lam_vec2 reach = lam_vec2_add(first_half, second_half);
    return apart.x < reach.x && -apart.x < reach.x && apart.y < reach.y && -apart.y < reach.y;
}

/* What comes of two bodies as they stand after both have stepped. A shell is at rest while its
 * `velocity.x` is 0; a kick sends it away from the hero at its `run`. */
model_meeting model_meet(const model_mover *mover, const model_body *hero, const model_breed *breed,
                         const model_body *foe);

/* The hero's rebound from a stomp. A held jump button carries it higher. */
void model_bounce(const model_mover *mover, model_body *hero);

#endif
