/* Three saucers, three stacks, all of built-in actions. */
#include "minds.h"

#include <lamina/layers/animation.h>
#include <lamina/layers/behavior.h>
#include <lamina/layers/motion.h>
#include <lamina/layers/perception.h>

/* What tells one saucer from another. */
typedef struct character {
    const char *name;
    float skill;    /* the share of its shots that are meant to hit */
    float reaction; /* seconds */
    lam_perception_def perception;
    lam_behavior_def behavior;
} character;

static const lam_clip_def clips[] = {{"lights", 8, 0.08f}, {"recoil", 4, 0.06f, true}};
static const lam_row_def light_rows[] = {{"lights"}};
static const lam_row_def gun_rows[] = {{"recoil", .when = "reload > 0.02"}};

static const lam_channel_def channels[] = {
    {"lights", light_rows, LAM_COUNT(light_rows)},
    {"gun", gun_rows, LAM_COUNT(gun_rows), .turn_rate = 2 * LAM_PI, .linger = MODEL_TICK},
};

static const lam_animation_def animation = {clips, LAM_COUNT(clips), channels, LAM_COUNT(channels)};

static lam_archetype build(lam_world *world, const model_saucer *model, const character *who) {
    const lam_trait traits[] = {{"skill", who->skill}, {"reaction", who->reaction}};
    const lam_walker hover = {.top_speed = model->top_speed, .acceleration = model->acceleration};
    const lam_motion_def motion = {.model = "walker", .settings = &hover};
    return lam_archetype_create(
        world,
        &(lam_archetype_def){
            .name = who->name,
            .tags = "saucer",
            .traits = traits,
            .trait_count = LAM_COUNT(traits),
            .layers = {lam_perception_use(&who->perception), lam_behavior_use(&who->behavior),
                       lam_motion_use(&motion), lam_animation_use(&animation)},
            .file = "demos/asteroids/ai/saucers.c",
        });
}

static lam_fire_def gun_of(const model_saucer *model) {
    return (lam_fire_def){
        .speed = model->gun.speed,
        .muzzle = model->radius,
        .range = model->gun.speed * (float)model->gun.life_ticks * MODEL_TICK,
        .reload = (float)model->gun.reload_ticks * MODEL_TICK,
        .turret = true,
    };
}

/* Flies a figure of eight and a zigzag by turns, whatever the ship does, and takes pot shots. */
static lam_archetype create_dancer(lam_world *world, const model_saucer *model) {
    static const lam_vec2 eight[] = {{180, 110}, {320, 130}, {620, 300}, {790, 310}, {870, 210},
                                     {790, 110}, {650, 130}, {350, 300}, {180, 310}, {100, 210}};
    static const lam_vec2 zigzag[] = {{120, 480}, {220, 700}, {320, 480}, {420, 700}, {520, 480}};
    const lam_step_def dance[] = {
        {"patrol",
         .settings = &(lam_patrol_def){eight, LAM_COUNT(eight), .distance = 40, .laps = 1}},
        {"patrol", .settings = &(lam_patrol_def){zigzag, LAM_COUNT(zigzag), .laps = 1}},
    };
    const lam_percept_def ship = {"ship", .tags = "ship", .capacity = 1};
    const lam_fire_def gun = gun_of(model);
    const lam_entry_def entries[] = {
        {"shoot", "ship.visible", "fire", "ship", &gun},
        {"dance", .steps = dance, .step_count = LAM_COUNT(dance)},
    };
    return build(world, model,
                 &(character){"dancer", 0.3f, 0.8f, {&ship, 1}, {entries, LAM_COUNT(entries)}});
}

/* Runs the ship down, sidesteps a shot now and then, and can be shaken off behind the planet. */
static lam_archetype create_hunter(lam_world *world, const model_saucer *model) {
    const lam_percept_def percepts[] = {
        {"ship", .tags = "ship", .range = 520, .capacity = 1, .remember = 3},
        {"incoming", .timing = {.instant = true}, .tags = "shot", .range = 450, .capacity = 8,
         .rank = LAM_RANK_SOONEST, .horizon = 1},
        {"bump", LAM_SENSE_TOUCH, {.instant = true}, .capacity = 1, .remember = 0.5f},
    };
    const lam_fire_def gun = gun_of(model);
    const lam_entry_def entries[] = {
        {"retreat", NULL, "flee", "bump"},
        {"sidestep", "incoming.known and incoming.impact < 0.6", "evade", "incoming", .hold = 0.2f,
         .cooldown = 1.2f},
        {"shoot", "ship.visible and ship.distance < 380", "fire", "ship", &gun},
        {"chase", "ship.visible", "pursue", "ship", &(lam_move_def){.distance = 170}},
        {"search", NULL, "go", "ship"},
        {"prowl", NULL, "wander", .settings = &(lam_move_def){.pace = 0.6f}},
    };
    return build(
        world, model,
        &(character){
            "hunter", 0.55f, 0.6f, {percepts, LAM_COUNT(percepts)}, {entries, LAM_COUNT(entries)}});
}

/* Keeps the planet between itself and the ship, and slips out to take one good shot. */
static lam_archetype create_lurker(lam_world *world, const model_saucer *model) {
    const lam_percept_def percepts[] = {
        {"ship", .tags = "ship", .through_walls = true, .capacity = 1},
        {"planet", .timing = {.instant = true}, .tags = "planet", .through_walls = true,
         .capacity = 1},
    };
    const lam_value_def places[] = {{"cover", .computation = "cover"},
                                    {"vantage", .computation = "vantage"}};
    const lam_fire_def gun = gun_of(model);
    lam_fire_def one_shot = gun;
    one_shot.shots = 1;
    one_shot.range = 0;
    const lam_step_def sortie[] = {
        {"go", "vantage", &(lam_move_def){.distance = 10}},
        {"fire", "ship", &one_shot},
    };
    const lam_entry_def entries[] = {
        {"snipe", "cover.visible and ship.known", .steps = sortie, .step_count = LAM_COUNT(sortie),
         .timeout = 2, .hold = 4, .cooldown = 2.5f},
        {"hide", NULL, "pursue", "cover", &(lam_move_def){.distance = 4}},
        {"shoot", "not planet.known", "fire", "ship", &gun},
        {"drift", NULL, "wander", .settings = &(lam_move_def){.pace = 0.5f}},
    };
    return build(world, model,
                 &(character){"lurker",
                              0.8f,
                              0.4f,
                              {percepts, LAM_COUNT(percepts), places, LAM_COUNT(places)},
                              {entries, LAM_COUNT(entries)}});
}

lam_archetype saucer_create(lam_world *world, game_saucer_kind kind, const model_saucer *model) {
    switch (kind) {
    case GAME_SAUCER_DANCER:
        return create_dancer(world, model);
    case GAME_SAUCER_HUNTER:
        return create_hunter(world, model);
    default:
        return create_lurker(world, model);
    }
}
