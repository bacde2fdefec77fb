/* A world with the standard layers, in which one agent walks and one other body coasts. */
#ifndef TESTS_STACK_ARENA_H
#define TESTS_STACK_ARENA_H

#include <support/harness.h>

#include <lamina/lamina.h>

static const float arena_step = 1.0f / 60;

typedef struct arena {
    lam_world *world;
    lam_agent agent, other;
    lam_body body, other_body;
} arena;

static inline arena arena_open(lam_vec2 wrap) {
    const lam_world_def def = {.layers = lam_layers_standard(), .plane.wrap = wrap};
    const arena made = {lam_world_create(&def, NULL)};
    REQUIRE(made.world);
    lam_bus_listen(made.world, &(lam_listener_def){LAM_TOPIC_FINISHED});
    return made;
}

static inline void arena_cast(arena *game, const lam_archetype_def *def, lam_body body) {
    game->body = body;
    game->agent = lam_agent_spawn(game->world, lam_archetype_create(game->world, def), &body);
    CHECK_TEXT(lam_world_error(game->world)->message, "");
}

/* It has the tag "other". */
static inline void arena_add_other(arena *game, lam_body body) {
    const lam_archetype kind =
        lam_archetype_create(game->world, &(lam_archetype_def){"other", "other"});
    game->other_body = body;
    game->other = lam_agent_spawn(game->world, kind, &body);
}

static inline void arena_move_body(arena *game, lam_agent agent, lam_body *body) {
    const lam_plane *plane = lam_world_plane(game->world);
    const lam_vec2 stride = lam_vec2_scale(body->velocity, arena_step);
    if (lam_walls_cast(lam_world_walls(game->world), plane, body->position,
                       lam_vec2_scale(stride, 2), NULL)) {
        body->velocity = lam_vec2_make(0, 0);
    } else {
        body->position = lam_plane_wrap(plane, lam_vec2_add(body->position, stride));
    }
    lam_agent_set_body(game->world, agent, body);
}

/* The game's half of a tick. The agent is a walker with the usual turn rate. */
static inline void arena_move(arena *game) {
    const lam_drive drive = lam_agent_drive(game->world, game->agent);
    game->body.velocity = drive.velocity;
    game->body.heading += drive.steer * 4 * LAM_PI * arena_step;
    arena_move_body(game, game->agent, &game->body);
    if (!lam_agent_is_null(game->other)) {
        arena_move_body(game, game->other, &game->other_body);
    }
}

static inline void arena_run(arena *game, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        lam_world_step(game->world);
        arena_move(game);
    }
}

/* Runs until an entry ends; LAM_RESULT_RUNNING if none has within `ticks`. */
static inline lam_result arena_finish(arena *game, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        arena_run(game, 1);
        lam_message message;
        if (lam_bus_next(game->world, LAM_TOPIC_FINISHED, &message)) {
            return (lam_result)((const lam_finish *)message.payload)->result;
        }
    }
    return LAM_RESULT_RUNNING;
}

static inline float arena_distance(const arena *game, lam_vec2 point) {
    return lam_plane_distance(lam_world_plane(game->world), game->body.position, point);
}

#endif
