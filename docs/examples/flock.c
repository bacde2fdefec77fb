/* Forty birds flock within a fence, and scatter when a hawk flies through them. */
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    BIRDS = 40,
    TICK_RATE = 60,
    HAWK_COMES = 12, /* seconds */
    SECONDS = 24,
};

static lam_archetype create_bird(lam_world *world) {
    const lam_percept_def percepts[] = {
        {.name = "mates", .tags = "bird", .range = 8, .capacity = 8, .list = true},
        {.name = "hawk", .tags = "hawk", .range = 12},
    };
    const lam_force_def forces[] = {
        {LAM_FORCE_CONTAIN, .point = &(lam_vec2){0, 0}, .with = {.size = {60, 40}, .horizon = 1}},
        {LAM_FORCE_SEPARATE, .with = {.others = "mates", .gap = 0.4f}},
        {LAM_FORCE_EVADE, "hawk", .weight = 3, .with = {.range = 12}},
        {LAM_FORCE_FLOCK, .with = {.others = "mates"}},
    };
    const lam_combine_def flight = {forces, LAM_COUNT(forces), LAM_COMBINE_PRIORITY};
    const lam_entry_def fly = {"fly", .action = "combine", .settings = &flight};
    const lam_perception_def senses = {percepts, LAM_COUNT(percepts)};
    const lam_behavior_def stack = {&fly, 1};
    const lam_archetype_def bird = {
        .name = "bird",
        .tags = "bird",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(NULL)},
    };
    return lam_archetype_create(world, &bird);
}

static void move(lam_world *world, lam_agent agent, lam_vec2 velocity) {
    lam_body body = *lam_agent_body(world, agent);
    body.velocity = velocity;
    body.position = lam_vec2_advance(body.position, velocity, 1.0f / TICK_RATE);
    lam_agent_set_body(world, agent, &body);
}

/* 1 if they all fly one way, and about 0 if each flies its own. */
static float agreement(const lam_world *world, const lam_agent *birds) {
    lam_vec2 sum = {0, 0};
    for (int i = 0; i < BIRDS; i++) {
        sum = lam_vec2_add(sum, lam_vec2_normalize(lam_agent_body(world, birds[i])->velocity));
    }
    return lam_vec2_length(sum) / BIRDS;
}

static void show(const lam_world *world, const lam_agent *birds, int second) {
    char rows[20][61];
    for (int i = 0; i < 20 * 61; i++) {
        rows[i / 61][i % 61] = i % 61 == 60 ? '\0' : '.';
    }
    for (int i = 0; i < BIRDS; i++) {
        const lam_body *body = lam_agent_body(world, birds[i]);
        const int column = (int)lam_clamp(body->position.x + 30, 0, 59);
        const int row = (int)lam_clamp(body->position.y / 2 + 10, 0, 19);
        rows[row][column] = "<^>v<"[(int)(lam_vec2_angle(body->velocity) / (LAM_PI / 2) + 2.5f)];
    }
    printf("%d s: agreement %.2f\n", second, (double)agreement(world, birds));
    for (int row = 0; row < 20; row++) {
        puts(rows[row]);
    }
}

int main(void) {
    const lam_world_def def = {
        .layers = lam_layers_standard(), .tick_rate = TICK_RATE, .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    if (!world) {
        return 1;
    }
    const lam_archetype hawk_kind =
        lam_archetype_create(world, &(lam_archetype_def){.name = "hawk", .tags = "hawk"});
    const lam_archetype bird_kind = create_bird(world);
    lam_agent birds[BIRDS];
    for (int i = 0; i < BIRDS; i++) {
        const lam_vec2 place =
            lam_vec2_scale(lam_vec2_from_angle(2.4f * (float)i), 2 * sqrtf((float)i));
        birds[i] = lam_agent_spawn(world, bird_kind,
                                   &(lam_body){place, .heading = (float)i, .radius = 0.4f});
    }

    lam_agent hawk = {0};
    float best = 0;
    for (int tick = 1; tick <= SECONDS * TICK_RATE; tick++) {
        if (tick == HAWK_COMES * TICK_RATE) {
            const lam_vec2 start =
                lam_vec2_add(lam_agent_body(world, birds[0])->position, (lam_vec2){-24, 0});
            hawk = lam_agent_spawn(world, hawk_kind, &(lam_body){start, .radius = 1});
        }
        lam_world_step(world);
        for (int i = 0; i < BIRDS; i++) {
            move(world, birds[i], lam_agent_drive(world, birds[i]).velocity);
        }
        if (!lam_agent_is_null(hawk)) {
            move(world, hawk, (lam_vec2){6, 0});
        }
        best = lam_max(best, agreement(world, birds));
        if (tick % (4 * TICK_RATE) == 0) {
            show(world, birds, tick / TICK_RATE);
        }
    }
    lam_world_destroy(world);
    return best > 0.8f ? 0 : 1;
}
