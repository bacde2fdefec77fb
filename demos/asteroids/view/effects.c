#include "effects.h"

#include "sprites.h"

#include <stdio.h>

/* The shares of speed and of shaking that are left after a tick. */
#define SPEED_KEPT 0.965f
#define SHAKE_KEPT 0.88f

#define POINTS_REACH 60.0f

static effects_particle *add(view_effects *effects, effects_particle particle) {
    effects_particle *place = &effects->particles[effects->next];
    effects->next = (effects->next + 1) % EFFECTS_CAPACITY;
    *place = particle;
    return place;
}

static void add_still(view_effects *effects, effects_shape shape, const game_thing *thing,
                      float size, float life) {
    add(effects, (effects_particle){shape, thing->position, .color = stage_color_of(thing),
                                    .size = size, .life = life});
}

static void scatter(view_effects *effects, effects_shape shape, const game_thing *thing,
                    uint32_t count, float speed, float life) {
    lam_random *dice = &effects->dice;
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 way = lam_vec2_from_angle(lam_random_range(dice, 0, LAM_TAU));
        const float vigour = lam_random_range(dice, 0.25f, 1);
        const float lasting = lam_random_range(dice, 0.5f, 1);
        const float heat = lam_random_unit(dice);
        const float spin = lam_random_range(dice, -9, 9);
        const lam_vec2 drift = lam_vec2_limit(thing->velocity, speed / 3);
        add(effects, (effects_particle){
                         .shape = shape,
                         .position = lam_vec2_advance(thing->position, way, thing->radius * vigour),
                         .velocity = lam_vec2_advance(drift, way, speed * vigour),
                         .color = shell_mix(stage_color_of(thing), (lam_color){255, 240, 200, 255},
                                            heat * heat),
                         .size = 2 + thing->radius * 0.2f * heat,
                         .life = life * lasting,
                         .spin = spin});
    }
}

static effects_particle *add_words(view_effects *effects, const game_thing *thing, float size) {
    const lam_vec2 above = {thing->position.x, thing->position.y - thing->radius - 2 * size};
    return add(effects, (effects_particle){EFFECTS_WORDS,
                                           above,
                                           {0, -60},
                                           shell_mix(stage_color_of(thing), STAGE_WHITE, 0.5f),
                                           size,
                                           .life = size / 16});
}

/* Points won close together add up in one number, rather than pile up unreadably. */
static void show_points(view_effects *effects, const game_event *event, float size) {
    const lam_plane plane = model_plane();
    effects_particle *words = add_words(effects, &event->thing, size);
    words->points = event->points;
    for (uint32_t i = 0; i < EFFECTS_CAPACITY; i++) {
        effects_particle *earlier = &effects->particles[i];
        if (earlier != words && earlier->points > 0 && earlier->age < earlier->life &&
            earlier->size == size &&
            lam_plane_distance(&plane, earlier->position, words->position) < POINTS_REACH) {
            words->points += earlier->points;
            earlier->life = 0;
        }
    }
    snprintf(words->words, sizeof words->words, "%u", (unsigned)words->points);
}

static void explode(view_effects *effects, const game_event *event, bool scored) {
    const game_thing *thing = &event->thing;
    const bool craft = thing->kind != GAME_ROCK;
    const float force = craft ? 7 : (float)thing->size;
    add_still(effects, EFFECTS_FLASH, thing, 26 + 20 * force, 0.2f + 0.04f * force);
    add_still(effects, EFFECTS_RING, thing, 10 + 19 * force, 0.3f + 0.06f * force);
    scatter(effects, EFFECTS_SPARK, thing, 6 + 6 * (uint32_t)force, 170 + 40 * force, 0.75f);
    scatter(effects, EFFECTS_SHARD, thing, 1 + 2 * (uint32_t)force, 90 + 14 * force,
            0.8f + 0.15f * force);
    if (craft) {
        add_still(effects, EFFECTS_RING, thing, 90, 0.9f);
    }
    effects->shake = lam_max(effects->shake, 0.2f * force * (force - 1));
    if (scored && event->points > 0) {
        show_points(effects, event, craft ? 20 : 14);
    }
}

static void react(view_effects *effects, const game_event *event, const game_observation *seen) {
    const game_thing *thing = &event->thing;
    switch (event->kind) {
    case GAME_EVENT_DESTROYED:
        explode(effects, event, !seen->gauntlet);
        break;
    case GAME_EVENT_DAMAGED:
    case GAME_EVENT_BLOCKED:
        add_still(effects, EFFECTS_FLASH, thing, 24 + 2 * thing->radius, 0.2f);
        scatter(effects, EFFECTS_SPARK, thing, 9, 190, 0.4f);
        break;
    case GAME_EVENT_BOUNCED:
        scatter(effects, EFFECTS_SPARK, thing, 5, 90, 0.4f);
        break;
    case GAME_EVENT_APPEARED:
        add_still(effects, EFFECTS_INWARD_RING, thing, 5 * thing->radius, 0.45f);
        break;
    case GAME_EVENT_EXPIRED:
        add_still(effects, EFFECTS_FLASH, thing, 8 + 3 * thing->radius, 0.25f);
        break;
    case GAME_EVENT_COLLECTED: {
        add_still(effects, EFFECTS_RING, thing, 70, 0.45f);
        scatter(effects, EFFECTS_SPARK, thing, 18, 220, 0.6f);
        effects_particle *words = add_words(effects, thing, 20);
        snprintf(words->words, sizeof words->words, "%s", sprites_power_name(thing->variant));
        break;
    }
    case GAME_EVENT_JUMPED:
        add_still(effects, EFFECTS_INWARD_RING, thing, 70, 0.35f);
        scatter(effects, EFFECTS_SPARK, thing, 20, 160, 0.5f);
        if (seen->ship) {
            add_still(effects, EFFECTS_INWARD_RING, seen->ship, 220, 0.45f);
            add_still(effects, EFFECTS_FLASH, seen->ship, 110, 0.5f);
        }
        break;
    case GAME_EVENT_WAVE:
        for (uint32_t i = 0; i < seen->thing_count; i++) {
            if (seen->things[i].kind == GAME_ROCK) {
                add_still(effects, EFFECTS_FLASH, &seen->things[i], 90, 0.5f);
            }
        }
        break;
    default:
        break;
    }
}

void effects_watch(view_effects *effects, const game_observation *seen) {
    for (uint32_t i = 0; i < EFFECTS_CAPACITY; i++) {
        effects_particle *particle = &effects->particles[i];
        if (particle->age < particle->life) {
            particle->velocity = lam_vec2_scale(particle->velocity, SPEED_KEPT);
            particle->position = model_move(particle->position, particle->velocity, 1);
            particle->age += MODEL_TICK;
        }
    }
    effects->shake *= SHAKE_KEPT;
    for (uint32_t i = 0; i < seen->event_count; i++) {
        react(effects, &seen->events[i], seen);
    }
}

void effects_add_exhaust(view_effects *effects, const game_thing *ship) {
    const float aside = lam_random_range(&effects->dice, -0.25f, 0.25f);
    const float speed = lam_random_range(&effects->dice, 160, 300);
    const lam_vec2 back = lam_vec2_from_angle(ship->heading + LAM_PI + aside);
    add(effects,
        (effects_particle){EFFECTS_SPARK, lam_vec2_advance(ship->position, back, ship->radius),
                           lam_vec2_advance(ship->velocity, back, speed),
                           shell_mix(STAGE_FLAME, STAGE_GOLD, 0.5f + 2 * aside), .life = 0.5f});
}

static void draw_particle(const view_stage *stage, const effects_particle *particle,
                          lam_vec2 place) {
    const float age = lam_max(particle->age - stage->lag, 0);
    const float left = 1 - age / particle->life;
    const lam_color color = lam_color_fade(particle->color, left * 1.4f);
    switch (particle->shape) {
    case EFFECTS_SPARK:
        lam_canvas_line(stage->canvas, place, lam_vec2_advance(place, particle->velocity, -0.04f),
                        &(lam_pen){color, 1.5f, 3, true});
        break;
    case EFFECTS_SHARD: {
        static const lam_vec2 shard[] = {{1, 0}, {-0.6f, 0.55f}, {-0.35f, -0.6f}};
        stage_figure(stage, (stage_place){place, particle->spin * (age + 1), particle->size}, shard,
                     LAM_COUNT(shard), lam_color_fade(color, 0.3f), &(lam_pen){color, 1});
        break;
    }
    case EFFECTS_RING:
        lam_canvas_circle(
            stage->canvas, place, particle->size * (1 - 0.85f * left * left),
            &(lam_pen){lam_color_fade(color, 0.55f * left), 0.6f + 2 * left, 7, true});
        break;
    case EFFECTS_INWARD_RING:
        lam_canvas_circle(stage->canvas, place, particle->size * left * left,
                          &(lam_pen){lam_color_fade(particle->color, 1.1f - left), 1.6f, 7, true});
        break;
    case EFFECTS_FLASH:
        lam_canvas_glow(stage->canvas, place, particle->size, lam_color_fade(color, 0.75f * left));
        lam_canvas_glow(stage->canvas, place, particle->size * 0.4f,
                        lam_color_fade(STAGE_WHITE, left * left));
        break;
    case EFFECTS_WORDS:
        lam_canvas_text(
            stage->canvas, place,
            &(lam_text_style){color, particle->size, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER}, "%s",
            particle->words);
        break;
    }
}

void effects_draw(const view_effects *effects, const view_stage *stage) {
    for (uint32_t i = 0; i < EFFECTS_CAPACITY; i++) {
        const effects_particle *particle = &effects->particles[i];
        if (particle->age >= particle->life) {
            continue;
        }
        lam_vec2 images[STAGE_MAX_IMAGES];
        const lam_vec2 place =
            lam_vec2_advance(particle->position, particle->velocity, -stage->lag);
        const uint32_t count = stage_images(place, particle->size + 24, images);
        for (uint32_t j = 0; j < count; j++) {
            draw_particle(stage, particle, images[j]);
        }
    }
}

lam_vec2 effects_shake(const view_effects *effects, const view_stage *stage) {
    return lam_vec2_make(effects->shake * lam_sin(stage->seconds * 97),
                         effects->shake * lam_sin(stage->seconds * 71));
}
