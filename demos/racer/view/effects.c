#include "effects.h"

#include "cars.h"

enum {
    RAIN_DROPS = 170,
    PUFF_TICKS = 3, /* between a car's puffs */
};

#define MARK_LENGTH 1.2f
#define LONGEST_MARK 6.0f /* a wheel that moved further was put there */
#define NEAR 220.0f

static const struct {
    lam_color color;
    float seconds;
    float first_radius, last_radius;
    float slowing; /* the share of its speed that it keeps each tick */
} KINDS[] = {
    [EFFECTS_SMOKE] = {{228, 228, 232, 84}, 1.1f, 0.35f, 1.9f, 0.94f},
    [EFFECTS_DUST] = {{172, 146, 96, 110}, 0.9f, 0.35f, 1.8f, 0.94f},
    [EFFECTS_SPRAY] = {{206, 222, 240, 44}, 0.6f, 0.45f, 1.9f, 0.97f},
    [EFFECTS_SPARK] = {{255, 206, 96, 255}, 0.4f, 0, 0, 0.95f},
};

static void add_puff(view_effects *effects, effects_puff puff, float scatter) {
    const lam_vec2 out = lam_vec2_from_angle(lam_random_range(&effects->random, 0, LAM_TAU));
    puff.velocity =
        lam_vec2_advance(puff.velocity, out, scatter * lam_random_unit(&effects->random));
    puff.left = KINDS[puff.kind].seconds;
    effects->puffs[effects->puffs_made++ % EFFECTS_PUFFS] = puff;
}

static void leave_marks(view_effects *effects, const game_observation *seen, uint32_t index,
                        bool skidding) {
    const game_car *car = &seen->cars[index];
    const stage_place place = {car->motion.position, lam_vec2_from_angle(car->motion.heading)};
    const bool rut = car->surface == MODEL_GRASS;
    const bool marking = skidding || rut || car->surface == MODEL_OIL;
    effects_trail *trail = &effects->trails[index];
    for (uint32_t i = 0; marking && i < LAM_COUNT(trail->wheels); i++) {
        const lam_vec2 wheel = cars_wheel(&seen->entries[index].car, place, i);
        const float moved = lam_vec2_length(lam_vec2_subtract(wheel, trail->wheels[i]));
        if (trail->open && moved < MARK_LENGTH) {
            continue;
        }
        if (trail->open && moved < LONGEST_MARK && (i >= 2 || car->front_slip > 1)) {
            effects->marks[effects->marks_made++ % EFFECTS_MARKS] = (effects_mark){
                trail->wheels[i], wheel, rut, stage_is_aloft(seen->circuit, car->spot.along)};
        }
        trail->wheels[i] = wheel;
    }
    trail->open = marking;
}

static void raise_puffs(view_effects *effects, const game_observation *seen, uint32_t index,
                        bool skidding) {
    const game_car *car = &seen->cars[index];
    const stage_place place = {car->motion.position, lam_vec2_from_angle(car->motion.heading)};
    const float speed = lam_vec2_length(car->motion.velocity);
    effects_puff puff = {.velocity = lam_vec2_scale(car->motion.velocity, 0.3f),
                         .aloft = stage_is_aloft(seen->circuit, car->spot.along)};
    if (car->surface == MODEL_GRASS) {
        puff.kind = EFFECTS_DUST;
        puff.strength = lam_min(speed / 12, 1);
    } else if (seen->wetness > 0.25f) {
        puff.kind = EFFECTS_SPRAY;
        puff.strength = seen->wetness * lam_min(speed / 35, 1);
        puff.velocity = lam_vec2_scale(car->motion.velocity, 0.75f);
    } else {
        puff.strength = skidding;
    }
    for (uint32_t wheel = 2; puff.strength > 0.1f && wheel < 4; wheel++) {
        puff.position = cars_wheel(&seen->entries[index].car, place, wheel);
        add_puff(effects, puff, 3);
    }
}

static void strike_sparks(view_effects *effects, const game_observation *seen,
                          const game_event *event) {
    const game_car *car = &seen->cars[event->car];
    const effects_puff spark = {event->position, lam_vec2_scale(car->motion.velocity, 0.8f),
                                .strength = 1, .kind = EFFECTS_SPARK,
                                .aloft = stage_is_aloft(seen->circuit, car->spot.along)};
    for (uint32_t i = (uint32_t)lam_clamp(4 + 2 * event->amount, 4, 28); i > 0; i--) {
        add_puff(effects, spark, 18);
    }
}

void effects_watch(view_effects *effects, const game_observation *seen, const assembly *minds,
                   uint32_t followed) {
    for (effects_puff *puff = effects->puffs; puff < effects->puffs + EFFECTS_PUFFS; puff++) {
        if (puff->left > 0) {
            puff->left -= MODEL_TICK;
            puff->velocity = lam_vec2_scale(puff->velocity, KINDS[puff->kind].slowing);
            puff->position = lam_vec2_advance(puff->position, puff->velocity, MODEL_TICK);
        }
    }
    for (uint32_t i = 0; i < seen->car_count; i++) {
        const bool skidding = assembly_pose_of(minds, i).skidding;
        const lam_vec2 away =
            lam_vec2_subtract(seen->cars[i].motion.position, seen->cars[followed].motion.position);
        leave_marks(effects, seen, i, skidding);
        if ((seen->tick + i) % PUFF_TICKS == 0 && lam_vec2_length(away) < NEAR) {
            raise_puffs(effects, seen, i, skidding);
        }
    }
    for (uint32_t i = 0; i < seen->event_count; i++) {
        const game_event *event = &seen->events[i];
        if (event->kind == GAME_EVENT_CONTACT || event->kind == GAME_EVENT_BARRIER) {
            strike_sparks(effects, seen, event);
        }
    }
}

void effects_draw_marks(const view_effects *effects, const view_stage *stage, bool aloft) {
    const uint32_t count =
        effects->marks_made < EFFECTS_MARKS ? effects->marks_made : EFFECTS_MARKS;
    for (const effects_mark *mark = effects->marks; mark < effects->marks + count; mark++) {
        if (mark->aloft == aloft && stage_shows(stage, mark->to, LONGEST_MARK)) {
            const lam_color color =
                mark->rut ? (lam_color){84, 66, 36, 120} : (lam_color){12, 12, 16, 76};
            /* Short of its start, where its round end would darken the one before. */
            const lam_vec2 start =
                lam_vec2_advance(mark->from, lam_vec2_subtract(mark->to, mark->from), 0.15f);
            lam_canvas_line(stage->canvas, start, mark->to, &(lam_pen){color, 0.32f});
        }
    }
}

void effects_draw_puffs(const view_effects *effects, const view_stage *stage, bool aloft) {
    for (const effects_puff *puff = effects->puffs; puff < effects->puffs + EFFECTS_PUFFS; puff++) {
        if (puff->left <= 0 || puff->aloft != aloft) {
            continue;
        }
        const float fresh = puff->left / KINDS[puff->kind].seconds;
        const lam_vec2 place = lam_vec2_advance(puff->position, puff->velocity, -stage->lag);
        const lam_color color = lam_color_fade(KINDS[puff->kind].color, fresh * puff->strength);
        if (puff->kind == EFFECTS_SPARK) {
            lam_canvas_line(stage->canvas, place, lam_vec2_advance(place, puff->velocity, -0.025f),
                            &(lam_pen){color, 0.14f, 0.3f, true});
        } else {
            lam_canvas_fill_circle(
                stage->canvas, place,
                lam_lerp(KINDS[puff->kind].last_radius, KINDS[puff->kind].first_radius, fresh),
                color);
        }
    }
}

/* Seen from above, drops fall away toward the middle of the screen. */
void effects_draw_rain(const view_stage *stage) {
    const lam_vec2 middle = lam_vec2_scale(stage->screen, 0.5f);
    for (uint32_t i = 0; (float)i < stage->seen->rain * RAIN_DROPS; i++) {
        const float falls = stage->seconds * 2.6f + (float)i * 0.618f;
        const float fallen = falls - floorf(falls);
        lam_random random = lam_random_make((uint64_t)falls, i);
        const float x = lam_random_range(&random, -middle.x, middle.x);
        const lam_vec2 out = {x, lam_random_range(&random, -middle.y, middle.y)};
        const lam_vec2 lands = lam_vec2_add(middle, out);
        const lam_vec2 slant = lam_vec2_advance(lam_vec2_make(-40, -110), out, 0.2f);
        const lam_color color = {214, 228, 246, 120};
        if (fallen < 0.7f) {
            const lam_vec2 drop = lam_vec2_advance(lands, slant, 0.7f - fallen);
            lam_canvas_line(stage->canvas, drop, lam_vec2_advance(drop, slant, 0.16f),
                            &(lam_pen){lam_color_fade(color, 0.3f + fallen)});
        } else {
            lam_canvas_circle(stage->canvas, lands, 18 * (fallen - 0.65f),
                              &(lam_pen){lam_color_fade(color, 3 * (1 - fallen))});
        }
    }
}
