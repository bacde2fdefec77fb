/* Crates, see-saws, bridges and debris, as the rest of the rules meet them: as ledges. */
#include "physics.h"

#include <math.h>
#include <string.h>

static const float PLANK_HALF_DEPTH = 0.125f;
static const float LEAST_HALF = 0.125f; /* of any part, so that it has a mass and a shape */

/* How near to a crate's side the hero is when he pushes it. */
static const float TOUCHING = 0.3f;

/* A brick's quarters fly out and up at about these speeds. */
static const lam_vec2 BURST = {4, 11};

/* ---- The parts of a level's props ---- */

static uint32_t parts_in(const level_prop *prop) {
    const float span = prop->box.most.x - prop->box.least.x;
    return prop->kind == GAME_PLANK ? (uint32_t)lam_clamp(span + 0.5f, 2, LEVEL_MAX_COLUMNS) : 1;
}

uint32_t props_count(const game_level *level) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->prop_count; i++) {
        count += parts_in(&level->props[i]);
    }
    return count;
}

/* A point of the parabola in which a bridge hangs, a share of the way across. */
static lam_vec2 knot(game_box box, float sag, float share) {
    const float span = box.most.x - box.least.x;
    return lam_vec2_make(box.least.x + span * share,
                         box.least.y + 4 * sag * span * share * (1 - share));
}

static void lay_planks(game_part *parts, const level_prop *prop, float sag) {
    const uint32_t count = parts_in(prop);
    float length = 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 left = knot(prop->box, sag, (float)i / (float)count);
        const lam_vec2 along =
            lam_vec2_subtract(knot(prop->box, sag, (float)(i + 1) / (float)count), left);
        const lam_vec2 down = lam_vec2_perpendicular(lam_vec2_normalize(along));
        const lam_vec2 centre =
            lam_vec2_advance(lam_vec2_advance(left, along, 0.5f), down, PLANK_HALF_DEPTH);
        parts[i] = (game_part){prop, .home = {centre, .angle = lam_vec2_angle(along)},
                               .first = i == 0, .last = i + 1 == count};
        length += lam_vec2_length(along);
    }
    for (uint32_t i = 0; i < count; i++) {
        parts[i].half =
            lam_vec2_make(lam_max(length / (float)count / 2, LEAST_HALF), PLANK_HALF_DEPTH);
    }
}

static void lay_parts(game_session *game) {
    const game_level *level = game_level_of(game);
    game_part *part = game->parts;
    for (uint32_t i = 0; i < level->prop_count; i++) {
        const level_prop *prop = &level->props[i];
        const lam_vec2 half =
            lam_vec2_scale(lam_vec2_subtract(prop->box.most, prop->box.least), 0.5f);
        if (prop->kind == GAME_PLANK) {
            lay_planks(part, prop, game->tuning.props.sag);
        } else {
            *part = (game_part){prop,
                                {lam_max(half.x, LEAST_HALF), lam_max(half.y, LEAST_HALF)},
                                .home = {lam_vec2_add(prop->box.least, half)}};
        }
        part += parts_in(prop);
    }
}

/* The face that is most nearly on top. A crate may have rolled. */
static model_ledge ledge_of(const game_part *part, const game_motion *motion) {
    lam_vec2 along = lam_vec2_from_angle(motion->angle);
    lam_vec2 half = part->half;
    if (fabsf(along.y) > fabsf(along.x)) {
        along = lam_vec2_perpendicular(along);
        half = lam_vec2_make(half.y, half.x);
    }
    along = along.x < 0 ? lam_vec2_scale(along, -1) : along;
    const lam_vec2 top = lam_vec2_advance(motion->position, lam_vec2_perpendicular(along), -half.y);
    return (model_ledge){lam_vec2_advance(top, along, -half.x),
                         lam_vec2_advance(top, along, half.x),
                         part->prop->kind == GAME_CRATE ? 2 * half.y : 0};
}

static void find_ledges(game_session *game) {
    for (uint32_t i = 0; i < game->state.part_count; i++) {
        game->ledges[i] = ledge_of(&game->parts[i], &game->state.parts[i]);
    }
}

void props_refresh(game_session *game) {
    physics_close(game->physics);
    lay_parts(game);
    find_ledges(game);
}

void props_begin(game_session *game) {
    game_state *state = &game->state;
    lay_parts(game);
    state->debris_count = 0;
    state->part_count = props_count(game_level_of(game));
    for (uint32_t i = 0; i < state->part_count; i++) {
        state->parts[i] = game->parts[i].home;
    }
    props_refresh(game);
}

/* ---- Debris ---- */

void props_shatter(game_session *game, game_cell brick) {
    game_state *state = &game->state;
    lam_random *random = &state->progress.random;
    for (uint32_t i = 0; i < 4; i++) {
        if (state->debris_count == GAME_MAX_DEBRIS) {
            memmove(state->debris, state->debris + 1, --state->debris_count * sizeof(game_debris));
        }
        const lam_vec2 corner = {i % 2 ? 1 : -1, i / 2 ? 1 : -1};
        const lam_vec2 centre = {(float)brick.column + 0.5f, (float)brick.row + 0.5f};
        game_motion motion = {lam_vec2_advance(centre, corner, 0.25f)};
        motion.velocity.x = corner.x * BURST.x * lam_random_range(random, 0.5f, 1.5f);
        motion.velocity.y = -BURST.y * lam_random_range(random, 0.7f, 1.3f);
        motion.spin = motion.velocity.x * 2;
        state->debris[state->debris_count++] =
            (game_debris){GAME_MAX_PARTS + ++state->progress.last_debris_id,
                          game_ticks_in(game->tuning.props.debris_life), motion};
    }
    physics_close(game->physics);
}

static void age_debris(game_session *game) {
    game_state *state = &game->state;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->debris_count; i++) {
        game_debris piece = state->debris[i];
        if (piece.ticks_left-- > 1 && !things_is_outside(game, piece.motion.position, 1)) {
            state->debris[kept++] = piece;
        }
    }
    if (kept < state->debris_count) {
        physics_close(game->physics);
    }
    state->debris_count = kept;
}

/* ---- A tick ---- */

static uint32_t find_pushed(const game_session *game, const game_thing *hero) {
    const model_body *body = &hero->body;
    const float front = body->position.x + (float)body->wall * game_mover(game, hero)->half.x;
    for (uint32_t i = 0; body->wall == body->facing && i < game->state.part_count; i++) {
        const model_ledge *ledge = &game->ledges[i];
        const lam_vec2 corner = body->wall > 0 ? ledge->left : ledge->right;
        if (fabsf(corner.x - front) < TOUCHING && body->position.y > corner.y &&
            body->position.y < corner.y + ledge->depth) {
            return i + 1;
        }
    }
    return 0;
}

static physics_load load_of(game_session *game, const model_body *before) {
    const game_thing *hero = game_hero(game);
    const model_body *body = &hero->body;
    if (hero->health == 0 || !body->grounded) {
        return (physics_load){0};
    }
    return (physics_load){
        .ridden = body->ledge,
        .feet = {body->position.x, body->position.y + game_mover(game, hero)->half.y},
        .landing = before->grounded ? 0 : lam_max(before->velocity.y, 0),
        .pushed = find_pushed(game, hero),
        .way = (float)body->wall};
}

/* A level may need its crates, so a fallen one waits below until its place is off the screen. */
static void recover_parts(game_session *game) {
    for (uint32_t i = 0; i < game->state.part_count; i++) {
        const game_part *part = &game->parts[i];
        game_motion *motion = &game->state.parts[i];
        const float reach = lam_min(lam_vec2_length(part->half), GAME_MARGIN / 4.0f);
        if (!things_is_outside(game, motion->position, reach + GAME_SCREEN_ROWS)) {
            continue;
        }
        *motion = part->home;
        if (part->prop->kind == GAME_CRATE &&
            sight_reaches(game, motion->position, part->half, 0)) {
            motion->position.y = (float)game_level_of(game)->height + reach + 2;
        }
        physics_close(game->physics);
    }
}

/* Whoever stands on a ledge goes where it went, and so is never seen above or inside it. */
static void carry(game_session *game, game_thing *rider, const model_ledge *before) {
    const model_ledge *after = &game->ledges[rider->body.ledge - 1];
    const model_mover *mover = game_mover(game, rider);
    const model_map map = game_map(game);
    lam_vec2 place = rider->body.position;
    const float slide = after->left.x - before->left.x;
    place.x += after->depth > 0 && fabsf(slide) < TOUCHING ? slide : 0;
    place.y = model_ledge_height(after, place.x) - mover->half.y;
    if (fabsf(place.y - rider->body.position.y) < TOUCHING && model_fits(mover, &map, place)) {
        rider->body.position = place;
    }
}

void props_step(game_session *game, const model_body *before) {
    game_state *state = &game->state;
    const physics_load load = load_of(game, before);
    physics_step(game, &load);
    age_debris(game);
    recover_parts(game);

    model_ledge old[GAME_MAX_PARTS];
    memcpy(old, game->ledges, state->part_count * sizeof *old);
    find_ledges(game);
    for (uint32_t i = 0; i < state->thing_count; i++) {
        game_thing *thing = &state->things[i];
        /* The ghost walks on the player's map, whose ledges are numbered otherwise. */
        if (thing->body.ledge && thing->kind != GAME_GHOST) {
            carry(game, thing, &old[thing->body.ledge - 1]);
        }
    }
}
