/* Walkers that are steered together get the bits that each would get alone. */
#include "support/harness.h"

#include <lamina/base/random.h>
#include <lamina/techniques/space/grid.h>
#include <lamina/techniques/steer/crowd.h>

#include <string.h>

enum {
    WALKERS = 200,
    STEPS = 50,
    COLUMNS = 70, /* more than a word of cells */
    ROWS = 24,
    ROCK = 1 << 1, /* a tag */
};

typedef struct fair {
    lam_crowd_walker walkers[WALKERS];
    lam_crowd_state states[WALKERS];
    lam_crowd *crowd;
} fair;

typedef struct ground {
    lam_grid *grid;
    lam_walls walls;
    lam_vec2 origin, size;
    float unit;
} ground;

static bool cast_at_grid(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    return lam_grid_cast(user, from, to, hit);
}

/* Scattered cells make every kind of corner and narrow way. */
static ground lay_ground(lam_random *random, uint32_t seed) {
    const float unit = seed % 2 ? 1 : 13.7f;
    const lam_grid_def def = {COLUMNS,
                              ROWS,
                              {-3 * unit, 0.3f * (float)(seed % 3)},
                              {unit, seed % 4 == 3 ? 1.3f * unit : unit},
                              .solid_outside = seed % 3 == 0};
    ground made = {lam_grid_create(&def, NULL), .origin = def.origin, .unit = unit,
                   .size = {COLUMNS * def.cell_size.x, ROWS * def.cell_size.y}};
    REQUIRE(made.grid);
    for (uint32_t i = 0; i < 80 * (1 + seed % 4); i++) {
        const int32_t column = (int32_t)lam_random_below(random, COLUMNS);
        lam_grid_set(made.grid, (lam_cell){column, (int32_t)lam_random_below(random, ROWS)}, true);
    }
    made.walls = seed == 5 ? (lam_walls){cast_at_grid, made.grid} : lam_grid_walls(made.grid);
    return made;
}

static lam_vec2 place_on(const ground *land, lam_random *random) {
    const float across = lam_random_unit(random);
    const float down = lam_random_unit(random);
    return lam_vec2_add(land->origin,
                        lam_vec2_make(across * across * land->size.x, down * land->size.y));
}

/* Packed at one side and sparse at the other. Some start in walls or in each other. */
static void populate(fair *all, const ground *land, lam_random *random, bool has_giant) {
    for (uint32_t i = 0; i < WALKERS; i++) {
        const lam_vec2 place = place_on(land, random);
        const lam_vec2 goal = i % 5 == 0 ? lam_vec2_advance(place, (lam_vec2){1, 0}, land->unit)
                                         : place_on(land, random);
        const float radius = has_giant && i == 7 ? 2 : lam_random_range(random, 0.2f, 0.45f);
        const float speed = (i % 41 == 0 ? 0 : lam_random_range(random, 1, 4)) * land->unit;
        const lam_crowd_agent agent = {
            {place, .radius = radius * land->unit, .id = i + 1, .tags = i % 7 == 0 ? ROCK : 1},
            speed,
            .goal = goal,
            .reach = i % 3 == 0 ? 0 : 0.2f * land->unit,
            .space = i % 4 == 0 ? 0.3f * land->unit : 0,
            .lag = (float)(i % 5) * (i % 23 == 0 ? 0.3f : 0.1f),
            .priority = (float)(i % 13 == 0),
            .ignored = i % 6 == 1 ? ROCK : 0,
            .tags = i % 17 == 2 ? ROCK : 0,
            .target = i % 9 < 2 ? i + 2 : 0,
        };
        all->walkers[i] = (lam_crowd_walker){agent, &all->states[i], .top_speed = 3 * land->unit,
                                             .acceleration = (float)(i % 4 * 8) * land->unit + 1};
        all->states[i] = (lam_crowd_state){0};
    }
}

static void add_walkers(void *user, lam_crowd *crowd, uint32_t first, uint32_t end) {
    const fair *all = user;
    for (uint32_t i = first; i < end; i++) {
        lam_crowd_add(crowd, &all->walkers[i].agent.body, &all->states[i]);
    }
}

/* Now and then one changes its mind, its kind of goal or its pace between two plans. */
static void begin_step(fair *all, uint32_t step) {
    REQUIRE(lam_crowd_build(all->crowd, WALKERS, add_walkers, all, NULL, NULL) == LAM_OK);
    for (uint32_t i = 0; i < WALKERS; i++) {
        lam_crowd_agent *agent = &all->walkers[i].agent;
        const uint32_t whim = (i * 7 + step) % 97;
        agent->speed *= whim == 0 ? 1.5f : 1;
        agent->reach = whim == 1 ? agent->body.radius - agent->reach * 0.5f : agent->reach;
        agent->wanted =
            lam_vec2_scale(lam_vec2_subtract(agent->goal, agent->body.position), whim == 2 ? 0 : 2);
    }
}

static void walk_one_by_one(fair *all, const lam_walls *walls, float seconds) {
    for (uint32_t i = 0; i < WALKERS; i++) {
        lam_crowd_walker *walker = &all->walkers[i];
        lam_crowd_limits limits;
        const lam_vec2 wanted =
            lam_crowd_steer(all->crowd, &walker->agent, walls, seconds, walker->state, &limits);
        walker->velocity = lam_crowd_accelerate(&limits, walker->velocity,
                                                lam_steer_trim(wanted, walker->top_speed),
                                                walker->acceleration * seconds);
    }
}

static void move(fair *all, float seconds) {
    for (uint32_t i = 0; i < WALKERS; i++) {
        lam_crowd_body *body = &all->walkers[i].agent.body;
        body->velocity = all->walkers[i].velocity;
        body->position = lam_vec2_advance(body->position, body->velocity, seconds);
    }
}

static uint32_t count_unlike(const fair *first, const fair *second) {
    uint32_t unlike = 0;
    for (uint32_t i = 0; i < WALKERS; i++) {
        uint64_t velocities[2];
        uint8_t states[2][sizeof(lam_crowd_state)];
        memcpy(&velocities[0], &first->walkers[i].velocity, sizeof *velocities);
        memcpy(&velocities[1], &second->walkers[i].velocity, sizeof *velocities);
        memcpy(states[0], &first->states[i], sizeof *states);
        memcpy(states[1], &second->states[i], sizeof *states);
        unlike +=
            velocities[0] != velocities[1] || memcmp(states[0], states[1], sizeof *states) != 0;
    }
    return unlike;
}

static void walking_together_gives_each_the_bits_that_it_gets_alone(void) {
    static fair together;
    static fair alone;
    together.crowd = lam_crowd_create(NULL, NULL);
    alone.crowd = lam_crowd_create(&(lam_crowd_def){.vectors = LAM_VECTORS_PLAIN}, NULL);
    for (uint32_t seed = 0; seed < 8; seed++) {
        lam_random random = lam_random_make(seed, 0);
        const ground land = lay_ground(&random, seed);
        const lam_walls *walls = seed == 6 ? NULL : &land.walls;
        const float seconds = seed % 3 == 1 ? 0.05f : 1.0f / 60;
        lam_random same = random;
        populate(&together, &land, &random, seed == 4);
        populate(&alone, &land, &same, seed == 4);
        uint32_t unlike = 0;
        for (uint32_t step = 0; step < STEPS && unlike == 0; step++) {
            begin_step(&together, step);
            begin_step(&alone, step);
            lam_crowd_walk(together.crowd, together.walkers, step, walls, seconds);
            lam_crowd_walk(together.crowd, together.walkers + step, WALKERS - step, walls, seconds);
            walk_one_by_one(&alone, walls, seconds);
            unlike = count_unlike(&together, &alone);
            move(&together, seconds);
            move(&alone, seconds);
        }
        CHECK_INT(unlike, 0);
        lam_grid_destroy(land.grid);
    }
    lam_crowd_destroy(together.crowd);
    lam_crowd_destroy(alone.crowd);
}

int main(void) {
    const test_case cases[] = {TEST(walking_together_gives_each_the_bits_that_it_gets_alone)};
    return test_run(cases, LAM_COUNT(cases));
}
