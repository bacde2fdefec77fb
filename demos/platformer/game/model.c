#include "model.h"

#include <math.h>

static const float TICK = 1.0f / MODEL_TICK_RATE;

/* A box that reaches less than this into a tile only touches it. It is well above a float's
 * rounding at the far end of the widest level. */
static const float SKIN = 1.0f / 256;

/* A speed this near to the wanted one becomes it, so that bodies come to rest. */
static const float SETTLED = 0.25f;

/* How far a grounded body follows its floor up or down in a tick: enough for a run over a tilted
 * see-saw, and too little for a tile. */
static const float STEP = 0.4f;

/* In the air, the share of a tick's travel by which the feet may miss a floor. With a half, a run
 * crosses a gap of one tile and a walk drops into it. */
static const float CATCH = 0.5f;

/* A ledge may rise to meet a falling body by this much in a tick. */
static const float LEDGE_CATCH = 0.3f;

/* How far a head slips sideways round a corner. */
static const float NUDGE = 0.2f;

/* The share of its walking speed that a body keeps against a crate, which may give way. */
static const float SHOVE = 0.5f;

/* Feet that were no further than this below a foe's centre came from above. */
static const float STOMP_DEPTH = 0.2f;

typedef struct span {
    int32_t first, last;
} span;

/* floorf() is a call where SSE4 is not assumed. */
static inline int32_t cell_of(float value) {
    const int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

static inline span cells_under(float centre, float half) {
    return (span){cell_of(centre - half + SKIN), cell_of(centre + half - SKIN)};
}

static inline bool is_floor(model_tile tile) {
    return tile >= MODEL_PLATFORM;
}

static inline bool is_ceiling(model_tile tile) {
    return model_is_solid(tile) || tile == MODEL_HIDDEN;
}

static inline bool is_wall(const model_map *map, int32_t column, span rows) {
    for (int32_t row = rows.first; row <= rows.last; row++) {
        if (model_is_solid(model_tile_at(map, column, row))) {
            return true;
        }
    }
    return false;
}

bool model_fits(const model_mover *mover, const model_map *map, lam_vec2 position) {
    const span columns = cells_under(position.x, mover->half.x);
    const span rows = cells_under(position.y, mover->half.y);
    for (int32_t column = columns.first; column <= columns.last; column++) {
        if (is_wall(map, column, rows)) {
            return false;
        }
    }
    return true;
}

/* ---- Buttons ---- */

static inline int32_t axis(uint32_t buttons, uint32_t less, uint32_t more) {
    return ((buttons & more) != 0) - ((buttons & less) != 0);
}

static inline float approach(float speed, float wanted, float grip) {
    if (grip == 0) {
        return speed;
    }
    const float next = speed + (wanted - speed) * grip;
    return fabsf(wanted - next) < SETTLED ? wanted : next;
}

/* Returns whether it leaves the ground. */
static inline bool jump_or_fall(const model_mover *mover, model_body *body, bool held) {
    const bool pressed = held && !body->jump_held;
    const bool wanted = pressed || body->buffer > 0;
    const bool able = body->grounded || body->grace > 0;
    if (wanted && able && mover->jump > 0) {
        body->velocity.y = -mover->jump;
        body->lift = (uint8_t)mover->lift_ticks;
        body->grace = body->buffer = body->ledge = 0;
        body->grounded = false;
        return true;
    }
    body->buffer =
        (uint8_t)(pressed ? (int)mover->buffer_ticks : body->buffer - (body->buffer > 0));
    body->grace = (uint8_t)(body->grace - (body->grace > 0));

    const bool rising = body->velocity.y < 0;
    const bool lifted = rising && held && body->lift > 0;
    body->lift = (uint8_t)(lifted ? body->lift - 1 : 0);
    if (rising && !lifted) {
        body->velocity.y = lam_min(body->velocity.y + mover->cut * TICK, 0);
    }
    body->velocity.y = lam_min(body->velocity.y + mover->gravity * TICK, mover->fall);
    return false;
}

/* ---- Sideways ---- */

/* Shortens a move that a crate's side stops. */
static float meet_crates(const model_mover *mover, const model_map *map, model_body *body,
                         float travel) {
    const float side = travel > 0 ? 1.0f : -1.0f;
    const float front = body->position.x + side * mover->half.x;
    const float feet = body->position.y + mover->half.y;
    const float head = body->position.y - mover->half.y;
    for (uint32_t i = 0; i < map->ledge_count; i++) {
        const model_ledge *ledge = &map->ledges[i];
        const lam_vec2 corner = side > 0 ? ledge->left : ledge->right;
        const float room = (corner.x - front) * side;
        /* A crate that has slid a little way into the body still stops it. */
        if (ledge->depth > 0 && room > -mover->half.x && room < travel * side &&
            feet > corner.y + LEDGE_CATCH && head < corner.y + ledge->depth) {
            const float shove = mover->walk * SHOVE;
            travel = side * lam_max(room, 0);
            body->velocity.x = lam_clamp(body->velocity.x, -shove, shove);
            body->wall = (int8_t)side;
        }
    }
    return travel;
}

/* Shortens a move that a shut finish stops. Its bars have no top. */
static float meet_bars(const model_mover *mover, const model_map *map, model_body *body,
                       float travel) {
    const float room = map->bars - body->position.x - mover->half.x;
    if (room <= -mover->half.x || room >= travel) {
        return travel;
    }
    body->velocity.x = 0;
    body->wall = 1;
    return lam_max(room, 0);
}

static inline void move_sideways(const model_mover *mover, const model_map *map, model_body *body) {
    float travel = body->velocity.x * TICK;
    if (travel != 0 && map->ledge_count > 0) {
        travel = meet_crates(mover, map, body, travel);
    }
    if (travel > 0 && map->bars > 0) {
        travel = meet_bars(mover, map, body, travel);
    }
    if (travel == 0) {
        return;
    }
    const float side = travel > 0 ? 1.0f : -1.0f;
    const float front = body->position.x + side * mover->half.x;
    const int32_t column = cell_of(front + travel);
    if (column == cell_of(front - side * SKIN)) {
        body->position.x += travel;
        return;
    }
    const span rows = cells_under(body->position.y, mover->half.y);
    const float sunk = body->position.y + mover->half.y - (float)rows.last;
    const float forgiven = body->grounded ? STEP : fabsf(travel) * CATCH;
    if (sunk <= forgiven && body->velocity.y > 0 && sunk < mover->half.y * 2 &&
        is_floor(model_tile_at(map, column, rows.last))) {
        const lam_vec2 above = {body->position.x + travel, (float)rows.last - mover->half.y};
        if (model_fits(mover, map, above)) {
            body->position = above;
            return;
        }
    }
    if (is_wall(map, column, rows)) {
        body->position.x = (float)(column + (side < 0)) - side * mover->half.x;
        body->velocity.x = 0;
        body->wall = (int8_t)side;
    } else {
        body->position.x += travel;
    }
}

/* ---- Upward ---- */

/* Tries to pass a ceiling that only one end of the head meets. `side` is the way out. */
static bool slip_round(const model_mover *mover, const model_map *map, model_body *body,
                       int32_t column, int32_t row, float side) {
    const float clear = (float)(column + (side > 0)) + side * mover->half.x;
    const float shift = fabsf(clear - body->position.x);
    const float speed = body->velocity.x * side;
    /* One who hurries in under a block means to hit it. */
    if (shift > NUDGE || speed < -mover->walk * 0.5f) {
        return false;
    }
    const lam_vec2 past = {clear, body->position.y + body->velocity.y * TICK};
    if (!model_fits(mover, map, past)) {
        return false;
    }
    if (speed * TICK + shift <= mover->run * TICK) {
        body->position = past;
    } else if (speed > 0) {
        /* A nudge would outrun its top speed, so it grazes along the ceiling, still rising. */
        body->position.y = (float)(row + 1) + mover->half.y;
    } else {
        return false;
    }
    return true;
}

static inline void move_up(const model_mover *mover, const model_map *map, model_body *body,
                           model_bump *bump) {
    const float travel = body->velocity.y * TICK;
    const float head = body->position.y - mover->half.y;
    const int32_t row = cell_of(head + travel);
    uint32_t met = 0;
    int32_t nearest = 0;
    const span columns = cells_under(body->position.x, mover->half.x);
    if (row != cell_of(head + SKIN)) {
        for (int32_t column = columns.first; column <= columns.last; column++) {
            if (is_ceiling(model_tile_at(map, column, row))) {
                nearest = met == 0 || (float)column <= body->position.x ? column : nearest;
                met++;
            }
        }
    }
    if (met == 0) {
        body->position.y += travel;
        return;
    }
    if (met == 1 && columns.first != columns.last &&
        slip_round(mover, map, body, nearest, row, nearest == columns.first ? 1.0f : -1.0f)) {
        return;
    }
    body->position.y = (float)(row + 1) + mover->half.y;
    body->velocity.y = 0;
    body->lift = 0;
    bump->struck = true;
    bump->column = nearest;
    bump->row = row;
}

/* ---- Downward ---- */

/* One more than the index of the highest ledge under the body from `top` to `*bottom`, which is
 * raised to it; or 0. */
static uint8_t find_ledge(const model_mover *mover, const model_map *map, float x, float top,
                          float *bottom) {
    uint8_t found = 0;
    for (uint32_t i = 0; i < map->ledge_count && i < UINT8_MAX; i++) {
        const model_ledge *ledge = &map->ledges[i];
        if (x + mover->half.x - SKIN <= ledge->left.x ||
            x - mover->half.x + SKIN >= ledge->right.x) {
            continue;
        }
        const float height = model_ledge_height(ledge, x);
        if (height >= top && height < *bottom &&
            model_fits(mover, map, (lam_vec2){x, height - mover->half.y})) {
            *bottom = height;
            found = (uint8_t)(i + 1);
        }
    }
    return found;
}

/* Returns whether it stands. */
static inline bool move_down(const model_mover *mover, const model_map *map, model_body *body) {
    const float travel = body->velocity.y * TICK;
    const float feet = body->position.y + mover->half.y;
    const bool flies = mover->gravity == 0;
    /* A ledge sinks and slopes, and its rider keeps to it. */
    float floor = feet + (body->grounded && !flies ? lam_max(travel, STEP) : travel);
    bool stands = false;
    const int32_t row = cell_of(floor);
    if (row != cell_of(feet - SKIN)) {
        const span columns = cells_under(body->position.x, mover->half.x);
        const model_tile least = flies ? MODEL_GROUND : MODEL_PLATFORM;
        for (int32_t column = columns.first; column <= columns.last; column++) {
            stands = stands || model_tile_at(map, column, row) >= least;
        }
        floor = stands ? (float)row : floor;
    }
    body->ledge = 0;
    if (map->ledge_count > 0 && !flies) {
        const float top = feet - (body->grounded ? STEP : LEDGE_CATCH);
        body->ledge = find_ledge(mover, map, body->position.x, top, &floor);
        stands = stands || body->ledge;
    }
    if (stands) {
        body->position.y = floor - mover->half.y;
        body->velocity.y = 0;
    } else {
        body->position.y += travel;
    }
    return stands;
}

/* ---- A tick ---- */

static inline void move(const model_mover *mover, const model_map *map, model_body *body,
                        model_bump *bump) {
    body->wall = 0;
    if (mover->passes_walls) {
        body->position.x += body->velocity.x * TICK;
        body->position.y += body->velocity.y * TICK;
        body->grounded = false;
        body->ledge = 0;
        return;
    }
    move_sideways(mover, map, body);
    bool stands = false;
    if (body->velocity.y > 0) {
        stands = move_down(mover, map, body);
    } else {
        body->ledge = 0;
        if (body->velocity.y < 0) {
            move_up(mover, map, body, bump);
        }
    }
    bump->landed = stands && !body->grounded;
    body->grounded = stands;
    /* One more, for the tick in which it leaves the floor. */
    body->grace = stands ? (uint8_t)(mover->grace_ticks + 1) : body->grace;
}

model_bump model_step(const model_mover *mover, const model_map *map, model_body *body,
                      uint32_t buttons) {
    model_bump bump = {0};
    const int32_t way = axis(buttons, GAME_LEFT, GAME_RIGHT);
    const float top = buttons & GAME_RUN ? mover->run : mover->walk;
    const float grip = body->grounded ? mover->grip : mover->air_grip;
    body->velocity.x = approach(body->velocity.x, (float)way * top, grip);
    body->facing = (int8_t)(way ? way : body->facing);

    const bool held = (buttons & GAME_JUMP) != 0;
    if (mover->gravity == 0) {
        const float wanted = (float)axis(buttons, GAME_UP, GAME_DOWN) * top;
        body->velocity.y = approach(body->velocity.y, wanted, grip);
    } else {
        bump.jumped = jump_or_fall(mover, body, held);
    }
    body->jump_held = held;
    move(mover, map, body, &bump);
    return bump;
}

model_bump model_drift(const model_mover *mover, const model_map *map, model_body *body) {
    model_bump bump = {0};
    const float speed = body->velocity.x;
    if (mover->gravity > 0) {
        body->velocity.y = lam_min(body->velocity.y + mover->gravity * TICK, mover->fall);
    }
    move(mover, map, body, &bump);
    if (body->wall) {
        body->velocity.x = -speed;
        body->facing = (int8_t)-body->wall;
    }
    if (body->grounded && mover->jump > 0) {
        body->velocity.y = -mover->jump;
        body->grounded = false;
    }
    return bump;
}

bool model_is_at_edge(const model_mover *mover, const model_map *map, const model_body *body) {
    if (!body->grounded) {
        return false;
    }
    const float x = body->position.x + (float)body->facing * (mover->half.x + SKIN);
    const float feet = body->position.y + mover->half.y;
    if (is_floor(model_tile_at(map, cell_of(x), cell_of(feet + STEP)))) {
        return false;
    }
    for (uint32_t i = 0; i < map->ledge_count; i++) {
        const model_ledge *ledge = &map->ledges[i];
        /* Planks have chinks between them. */
        if (x >= ledge->left.x - NUDGE && x <= ledge->right.x + NUDGE &&
            fabsf(model_ledge_height(ledge, x) - feet) <= STEP) {
            return false;
        }
    }
    return true;
}

/* ---- Meetings ---- */

model_meeting model_meet(const model_mover *mover, const model_body *hero, const model_breed *breed,
                         const model_body *foe) {
    if (!model_overlap(hero->position, mover->half, foe->position, breed->mover.half)) {
        return MODEL_APART;
    }
    if (breed->kickable && foe->velocity.x == 0) {
        return MODEL_KICK;
    }
    if (breed->stompable) {
        const float feet = hero->position.y + mover->half.y;
        const float closing = hero->velocity.y - foe->velocity.y;
        const bool falls_on = closing > 0 && (hero->velocity.y > 0 || feet < foe->position.y);
        if (falls_on && feet - closing * TICK < foe->position.y + STOMP_DEPTH) {
            return MODEL_STOMP;
        }
        /* On his way up or over, he only brushes its back. */
        if (feet < foe->position.y) {
            return MODEL_APART;
        }
    }
    const bool leaving = (foe->position.x - hero->position.x) * foe->velocity.x >= 0;
    return breed->hurts && !(breed->kickable && leaving) ? MODEL_HURT : MODEL_APART;
}

void model_bounce(const model_mover *mover, model_body *hero) {
    /* The next step adds gravity before it moves, which a jump's first tick does not. */
    hero->velocity.y = -mover->jump - mover->gravity * TICK;
    hero->lift = (uint8_t)(mover->lift_ticks + 1);
    hero->grounded = false;
    hero->grace = hero->buffer = hero->ledge = 0;
}
