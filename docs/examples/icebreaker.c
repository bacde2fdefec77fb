/* The asteroids pilot in another game. A boat holds a channel while floes drift down it. The field
 * does not wrap, a tick is twice as long, the boat and its gun are slower, and a floe breaks in
 * two.
 *
 * Build it with pilot.c, foresight.c and gunner.c from demos/asteroids/ai. Its argument is a
 * pilot's file, such as demos/asteroids/data/pilots/layered.yaml.
 */
#include "pilot.h"

#include <lamina/addons/data.h>
#include <lamina/lamina.h>

#include <stdio.h>

/* ---- The game ---- */

enum {
    WIDTH = 1200,
    HEIGHT = 600,
    RATE = 30,
    MOST = 128,
    FLOE_RADIUS = 12
};
enum {
    BOAT,
    FLOE,
    SHELL,
    KINDS
};

static const float TICK = 1.0f / RATE;
static const float BOAT_RADIUS = 14, THRUST = 300, DRAG = 60, SPEED = 180, TURN_DEGREES = 200;
static const float SHELL_SPEED = 500, SHELL_LIFE = 1, RELOAD = 0.3f;

typedef struct thing {
    uint64_t id;
    uint32_t kind;
    lam_body body;
    float timer; /* a shell's life, or the boat's reload */
    bool is_gone;
} thing;

typedef struct game {
    thing things[MOST]; /* the boat is first */
    uint32_t count, shots, hits, bumps;
    uint64_t last_id;
    lam_random luck;
} game;

static void add(game *play, uint32_t kind, lam_body body, float timer) {
    if (play->count < MOST) {
        play->things[play->count++] = (thing){++play->last_id, kind, body, timer};
    }
}

static lam_vec2 half_velocity(lam_vec2 velocity, uint32_t half) {
    return lam_vec2_rotate(velocity, lam_vec2_from_angle(half == 0 ? -0.5f : 0.5f));
}

static void sail(game *play, lam_drive drive, bool fire) {
    thing *boat = &play->things[0];
    lam_body *body = &boat->body;
    body->heading =
        lam_angle_wrap(body->heading + drive.steer * TURN_DEGREES * LAM_PI / 180 * TICK);
    const lam_vec2 bow = lam_vec2_from_angle(body->heading);
    const lam_vec2 pushed = lam_vec2_advance(body->velocity, bow, drive.throttle * THRUST * TICK);
    body->velocity =
        lam_vec2_limit(pushed, lam_clamp(lam_vec2_length(pushed) - DRAG * TICK, 0, SPEED));
    body->position.x = lam_clamp(body->position.x, 0, WIDTH);
    body->position.y = lam_clamp(body->position.y, 0, HEIGHT);
    if (fire && boat->timer < TICK / 2) {
        const lam_vec2 muzzle = lam_vec2_advance(body->position, bow, BOAT_RADIUS);
        add(play, SHELL, (lam_body){muzzle, lam_vec2_scale(bow, SHELL_SPEED)}, SHELL_LIFE);
        boat->timer = RELOAD;
        play->shots++;
    }
}

static void meet(game *play, thing *mover, thing *floe) {
    const lam_vec2 offset = lam_vec2_subtract(floe->body.position, mover->body.position);
    const lam_vec2 closing = lam_vec2_subtract(floe->body.velocity, mover->body.velocity);
    const float reach = floe->body.radius + mover->body.radius;
    if (lam_plane_time_to_impact(&(lam_plane){0}, offset, closing, reach, TICK) < 0) {
        return;
    }
    const lam_vec2 place = lam_vec2_advance(floe->body.position, floe->body.velocity, TICK);
    floe->is_gone = true;
    mover->is_gone = mover->kind == SHELL;
    play->hits += mover->kind == SHELL;
    play->bumps += mover->kind == BOAT;
    for (uint32_t half = 0; mover->is_gone && floe->body.radius > FLOE_RADIUS && half < 2; half++) {
        add(play, FLOE,
            (lam_body){place, half_velocity(floe->body.velocity, half),
                       .radius = floe->body.radius - FLOE_RADIUS},
            0);
    }
}

static void drift(game *play) {
    if (lam_random_range(&play->luck, 0, 1) < 0.6f * TICK) {
        const lam_vec2 place = {0, lam_random_range(&play->luck, 0, HEIGHT)};
        const lam_vec2 current = {lam_random_range(&play->luck, 60, 160), 0};
        add(play, FLOE, (lam_body){place, current, .radius = 3 * FLOE_RADIUS}, 0);
    }
    thing *const things = play->things;
    const uint32_t count = play->count;
    for (thing *one = things; one < things + count; one++) {
        for (thing *floe = things; one->kind != FLOE && floe < things + count; floe++) {
            if (floe->kind == FLOE && !floe->is_gone && !one->is_gone) {
                meet(play, one, floe);
            }
        }
    }
    for (thing *one = things; one < things + count; one++) {
        one->body.position = lam_vec2_advance(one->body.position, one->body.velocity, TICK);
        one->timer = lam_max(one->timer - TICK, 0);
    }
    for (uint32_t i = play->count - 1; i > 0; i--) {
        const lam_vec2 at = things[i].body.position;
        const bool is_out = at.x < 0 || at.x > WIDTH || at.y < 0 || at.y > HEIGHT;
        if (things[i].is_gone || (things[i].kind == SHELL ? things[i].timer < TICK / 2 : is_out)) {
            things[i] = things[--play->count];
        }
    }
}

/* ---- What the pilot asks of a game ---- */

uint32_t pilot_rock_size(float radius) {
    return (uint32_t)(radius / FLOE_RADIUS);
}

uint32_t pilot_split_rock(const lam_disc *rock, lam_disc *fragments) {
    for (uint32_t half = 0; half < 2; half++) {
        fragments[half].label--;
        fragments[half].radius -= FLOE_RADIUS;
        fragments[half].velocity = half_velocity(rock->velocity, half);
    }
    return rock->label > 1 ? 2 : 0;
}

typedef struct minds {
    lam_world *world;
    lam_roll *roll;
    lam_archetype kinds[KINDS];
    lam_fact life, reload, gun, alarm;
} minds;

static bool wire(minds *ai, const char *pilot, lam_error *error) {
    lam_world *world = ai->world;
    ai->roll = lam_roll_create(world, MOST);
    ai->life = lam_fact_declare(world, "life", LAM_FLOAT);
    ai->kinds[FLOE] = lam_archetype_create(world, &(lam_archetype_def){"floe", .tags = "rock"});
    ai->kinds[SHELL] = lam_archetype_create(world, &(lam_archetype_def){"shell", .tags = "shot"});
    /* The pilot also looks for these, and would warn if nothing could ever have them. */
    lam_archetype_create(world, &(lam_archetype_def){"absent", .tags = "saucer bolt planet prize"});
    ai->reload = lam_fact_declare(world, "reload", LAM_FLOAT);
    ai->alarm = lam_fact_declare(world, "alarm", LAM_FLOAT);
    ai->gun = lam_fact_declare_structs(world, "gun", gun_status_table(), 1);
    lam_fact_declare(world, "can_jump", LAM_BOOL);
    pilot_register(world, (lam_vec2){WIDTH, HEIGHT});
    if (lam_world_pass_error(world, lam_world_error(world)->status, error) != LAM_OK) {
        return false;
    }
    const lam_data_constant numbers[] = {
        {"ship.radius", (double)BOAT_RADIUS}, {"ship.speed", (double)SPEED},
        {"ship.turn", (double)TURN_DEGREES},  {"ship.thrust", (double)THRUST},
        {"ship.drag", (double)DRAG},          {"gun.speed", (double)SHELL_SPEED}};
    lam_data *data = lam_data_create(
        &(lam_data_def){world, .constants = numbers, .constant_count = LAM_COUNT(numbers)}, error);
    if (data) {
        ai->kinds[BOAT] = lam_data_add_archetype(data, &(lam_data_use){pilot}, error);
    }
    lam_data_destroy(data);
    return ai->kinds[BOAT].id != 0;
}

static void think(const minds *ai, game *play) {
    uint64_t ids[MOST];
    for (uint32_t i = 0; i < play->count; i++) {
        ids[i] = play->things[i].id;
    }
    lam_roll_call(ai->roll, ids, play->count);
    for (uint32_t i = 0; i < play->count; i++) {
        const thing *one = &play->things[i];
        const lam_agent agent = lam_roll_place(ai->roll, i, ai->kinds[one->kind], &one->body, NULL);
        lam_fact_set_float(ai->world, agent, one->kind == BOAT ? ai->reload : ai->life, one->timer);
    }
    const thing *boat = &play->things[0];
    const lam_agent pilot = lam_roll_agent(ai->roll, boat->id);
    const gun_status gun = {SHELL_SPEED, SHELL_LIFE,  TURN_DEGREES * LAM_PI / 180,
                            RELOAD,      boat->timer, .most_shots = 8};
    lam_fact_set(ai->world, pilot, ai->gun, gun_status_table(), &gun, 1);
    lam_fact_set_float(ai->world, pilot, ai->alarm, 1.3f);

    lam_world_step(ai->world);
    const lam_drive drive = lam_agent_drive(ai->world, pilot);
    bool fire = false;
    for (lam_act act; lam_world_next_act(ai->world, &act);) {
        fire = pilot_is_on_target(&act, boat->body.heading + drive.steer * gun.turn_rate * TICK);
    }
    sail(play, drive, fire);
}

int main(int count, char **arguments) {
    lam_error error = {.message = "give the path of a pilot's file"};
    const lam_world_def def = {.seed = 1,
                               .layers = lam_layers_standard(),
                               .tick_rate = RATE,
                               .on_report = lam_report_print};
    minds ai = {count == 2 ? lam_world_create(&def, &error) : NULL};
    game play = {.luck = lam_random_make(1, 0)};
    if (ai.world && wire(&ai, arguments[1], &error)) {
        add(&play, BOAT, (lam_body){{WIDTH / 2.0f, HEIGHT / 2.0f}, .radius = BOAT_RADIUS}, 0);
        for (uint32_t tick = 0; tick < 120 * RATE; tick++) {
            think(&ai, &play);
            drift(&play);
        }
        printf("two minutes: %u shots, %u hits, %u bumps\n", play.shots, play.hits, play.bumps);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_roll_destroy(ai.roll);
    lam_world_destroy(ai.world);
    return play.hits > 200 && play.hits > play.shots * 9 / 10 && play.bumps == 0 ? 0 : 1;
}
