#include "effects.h"

static const float QUAKE_LEFT = 0.86f; /* after a tick */
static const float HEAVY = 0.7f;       /* half the height of a thing that shakes the ground */

/* Particles that fly apart from one place. */
typedef struct burst {
    art_piece piece;
    uint32_t count;
    lam_vec2 speed; /* the most, across and upward or downward */
    float life;
    lam_color tint;
    float gravity;
} burst;

static const burst DUST = {ART_PUFF, 3, {3, 0.6f}, 0.3f, {255, 255, 255, 200}, -4};
static const burst SMOKE = {ART_PUFF, 7, {3.2f, 3.2f}, 0.36f};
static const burst GLITTER = {ART_SPARK, 4, {3, 3}, 0.35f, {255, 243, 166, 255}};
static const burst CLASH = {ART_SPARK, 6, {7, 6}, 0.25f};
static const burst BLOW = {ART_PUFF, 2, {0.6f, 3}, 0.2f, {251, 139, 60, 255}, -25};
static const burst MAGIC = {ART_SPARK, 14, {4, 4}, 0.6f, {240, 169, 240, 255}, -5};
static const burst DOWN = {ART_FLUFF, 12, {4, 3.5f}, 1.1f, .gravity = -2};
static const burst SEEDING = {ART_FLUFF, 60, {8, 5}, 2.4f, .gravity = -1.5f};

static void add(view_effects *effects, const view_stage *stage, effects_particle particle) {
    particle.born = stage->seconds;
    effects->particles[effects->count++ % EFFECTS_MAX_PARTICLES] = particle;
}

static void scatter(view_effects *effects, const view_stage *stage, const burst *kind,
                    lam_vec2 place) {
    lam_random *random = &effects->random;
    const float start = lam_random_range(random, 0, LAM_TAU);
    for (uint32_t i = 0; i < kind->count; i++) {
        const lam_vec2 way =
            lam_vec2_scale(lam_vec2_from_angle(start + LAM_TAU * (float)i / (float)kind->count),
                           lam_random_range(random, 0.4f, 1));
        add(effects, stage,
            (effects_particle){stage->clips[kind->piece], place,
                               .velocity = {way.x * kind->speed.x, way.y * kind->speed.y},
                               .gravity = kind->gravity,
                               .life = kind->life * lam_random_range(random, 0.7f, 1.2f),
                               .style.tint = kind->tint});
    }
}

/* A beaten foe turns over and drops out of the picture. */
static void topple(view_effects *effects, const view_stage *stage, const game_thing *foe) {
    const shell_atlas *atlas = art_of_thing(stage->art, foe);
    const float away = foe->body.position.x < stage->seen->hero->body.position.x ? -1 : 1;
    if (atlas) {
        add(effects, stage,
            (effects_particle){{atlas},
                               foe->body.position,
                               {away * 2.5f, -9},
                               45,
                               away * 2,
                               .life = 1,
                               .style = {.flip_x = foe->body.facing < 0, .flip_y = true}});
    }
}

static void take_coin(view_effects *effects, const view_stage *stage, lam_vec2 place) {
    const model_tile tile = model_tile_at(&stage->seen->backstage.tiles.map,
                                          (int32_t)floorf(place.x), (int32_t)floorf(place.y));
    if (model_is_solid(tile)) {
        place.y--;
        add(effects, stage,
            (effects_particle){stage->clips[ART_COIN], place, {0, -13}, 45, .life = 0.45f});
    }
    scatter(effects, stage, &GLITTER, place);
}

static void answer(view_effects *effects, const view_stage *stage, const game_event *event) {
    const game_thing *thing = &event->thing;
    const float half = stage->seen->breeds[thing->breed].mover.half.y;
    const lam_vec2 place = thing->body.position;
    switch (event->kind) {
    case GAME_EVENT_JUMPED:
    case GAME_EVENT_LANDED:
        if (thing->kind == GAME_HERO || thing->kind == GAME_FOE) {
            scatter(effects, stage, &DUST, stage_offset(place, 0, half - 0.1f));
        }
        effects->quake = half > HEAVY && event->kind == GAME_EVENT_LANDED ? 0.2f : effects->quake;
        break;
    case GAME_EVENT_FIRED:
        scatter(effects, stage, &SMOKE, stage_offset(place, 0.7f * (float)thing->body.facing, 0));
        break;
    case GAME_EVENT_BROKE:
        scatter(effects, stage, &SMOKE, event->position);
        break;
    case GAME_EVENT_COIN:
        take_coin(effects, stage, event->position);
        break;
    case GAME_EVENT_STOMPED:
    case GAME_EVENT_KICKED:
    case GAME_EVENT_PARRIED:
        scatter(effects, stage, &CLASH, stage_offset(place, 0, -half));
        break;
    case GAME_EVENT_DEFEATED:
        scatter(effects, stage, half > HEAVY ? &SEEDING : &SMOKE, place);
        topple(effects, stage, thing);
        effects->quake = half > HEAVY ? 0.3f : effects->quake;
        break;
    case GAME_EVENT_HURT:
    case GAME_EVENT_DIED:
        scatter(effects, stage, thing->kind == GAME_HERO ? &DOWN : &SMOKE, place);
        effects->quake = 0.12f;
        break;
    case GAME_EVENT_PRIZE:
    case GAME_EVENT_POWERED:
    case GAME_EVENT_LIFE:
    case GAME_EVENT_CHECKPOINT:
        scatter(effects, stage, &MAGIC, place);
        break;
    case GAME_EVENT_CLEARED:
        scatter(effects, stage, &SEEDING, stage_offset(place, 0.5f, -3));
        break;
    default:
        break;
    }
}

/* What runs fast along the ground leaves a trail of dust. */
static void raise_dust(view_effects *effects, const view_stage *stage, const game_thing *thing) {
    const model_mover *mover = &stage->seen->breeds[thing->breed].mover;
    const model_body *body = &thing->body;
    const float forward = body->velocity.x * (float)body->facing;
    const bool skids = forward < -mover->walk / 2;
    const bool runs = forward > mover->walk * 1.3f;
    if (body->grounded && thing->kind <= GAME_FOE && (skids || runs)) {
        add(effects, stage,
            (effects_particle){stage->clips[ART_PUFF],
                               stage_offset(body->position, 0, mover->half.y - 0.1f),
                               {0, -lam_random_range(&effects->random, 0.3f, 1.8f)},
                               .life = 0.26f,
                               .style.tint = DUST.tint});
    }
}

/* Sparks fly all along the ground that a blow hurts. */
static void show_blow(view_effects *effects, const view_stage *stage, const game_thing *thing) {
    const model_breed *breed = &stage->seen->breeds[thing->breed];
    for (int32_t side = -1; side <= 1; side += 2) {
        const float out = breed->mover.half.x + breed->reach * lam_random_unit(&effects->random);
        scatter(effects, stage, &BLOW,
                stage_offset(thing->body.position, (float)side * out, breed->mover.half.y - 0.2f));
    }
}

static void answer_cues(view_effects *effects, const view_stage *stage) {
    const struct {
        const char *name;
        const burst *burst;
        float quake;
    } answers[] = {{"thud", &SMOKE, 0}, {"stamp", &DUST, 0.04f}, {"impact", &SMOKE, 0.25f}};
    for (uint32_t i = 0; i < LAM_COUNT(answers); i++) {
        const game_thing *thing = stage_cued(stage, answers[i].name);
        if (thing) {
            const float half = stage->seen->breeds[thing->breed].mover.half.y;
            scatter(effects, stage, answers[i].burst,
                    stage_offset(thing->body.position, 0, half - 0.1f));
            effects->quake = lam_max(effects->quake, answers[i].quake);
        }
    }
}

void effects_watch(view_effects *effects, const view_stage *stage) {
    const game_observation *seen = stage->seen;
    effects->quake = effects->quake > STAGE_PIXEL / 2 ? effects->quake * QUAKE_LEFT : 0;
    for (uint32_t i = 0; i < seen->event_count; i++) {
        const game_event *event = &seen->events[i];
        if (event->kind == GAME_EVENT_BEGAN) {
            *effects = (view_effects){.random = lam_random_make(seen->tick, 0)};
        } else if (stage_shows(stage, event->position, 2)) {
            answer(effects, stage, event);
        }
    }
    answer_cues(effects, stage);
    for (uint32_t i = 0; seen->phase == GAME_PLAYING && i < seen->sight.thing_count; i++) {
        const game_thing *thing = &seen->sight.things[i];
        if (thing->striking) {
            show_blow(effects, stage, thing);
        } else if (seen->tick % 2 == 0) {
            raise_dust(effects, stage, thing);
        }
    }
}

void effects_draw(const view_effects *effects, const view_stage *stage) {
    for (uint32_t i = 0; i < EFFECTS_MAX_PARTICLES; i++) {
        const effects_particle *particle = &effects->particles[i];
        const float age = lam_max(stage->seconds - particle->born, 0);
        if (age >= particle->life) {
            continue;
        }
        const float share = age / particle->life;
        const art_clip clip = particle->clip;
        const art_frame frame = clip.tag
                                    ? art_step(clip, (uint32_t)(share * (float)art_length(clip)))
                                    : (art_frame){clip.atlas, 0};
        lam_vec2 place = lam_vec2_advance(particle->place, particle->velocity, age);
        place.y += particle->gravity * age * age / 2;
        lam_sprite style = particle->style;
        style.angle = particle->spin * age;
        style.fade = (share - 0.75f) * 4;
        stage_center(stage, frame, place, style);
    }
}

lam_vec2 effects_shake(const view_effects *effects, float seconds) {
    /* Only upward, or the picture would show what is under the level. */
    return lam_vec2_make(0, -effects->quake * fabsf(sinf(seconds * 45)));
}
