/* The bot's perception: the computation `screen`, and `landmark`, which picks a target from it. */
#include "bot.h"

#include <lamina/core/standard.h>
#include <lamina/layers/perception/computation.h>

#include <string.h>

static const float LONGEST_LAG = 1; /* seconds */

const lam_table *bot_scene_table(void) {
    static const lam_field body_fields[] = {
        LAM_FIELD(model_body, position, LAM_VEC2), LAM_FIELD(model_body, velocity, LAM_VEC2),
        LAM_FIELD(model_body, facing, LAM_UINT8),  LAM_FIELD(model_body, wall, LAM_UINT8),
        LAM_FIELD(model_body, grounded, LAM_BOOL), LAM_FIELD(model_body, jump_held, LAM_BOOL),
        LAM_FIELD(model_body, lift, LAM_UINT8),    LAM_FIELD(model_body, grace, LAM_UINT8),
        LAM_FIELD(model_body, buffer, LAM_UINT8),  LAM_FIELD(model_body, ledge, LAM_UINT8),
    };
    static const lam_table body = LAM_TABLE(model_body, body_fields);
    static const lam_field sighting_fields[] = {
        LAM_FIELD_STRUCT(bot_sighting, body, &body), LAM_FIELD(bot_sighting, kind, LAM_UINT32),
        LAM_FIELD(bot_sighting, breed, LAM_UINT32),  LAM_FIELD(bot_sighting, health, LAM_UINT32),
        LAM_FIELD(bot_sighting, mercy, LAM_UINT32),  LAM_FIELD(bot_sighting, reload, LAM_UINT32),
        LAM_FIELD(bot_sighting, guarded, LAM_BOOL),  LAM_FIELD(bot_sighting, striking, LAM_BOOL),
    };
    static const lam_table sighting = LAM_TABLE(bot_sighting, sighting_fields);
    static const lam_field glance_fields[] = {
        LAM_FIELD_STRUCT(bot_glance, things, &sighting),
        LAM_FIELD(bot_glance, count, LAM_UINT32),
        LAM_FIELD(bot_glance, age, LAM_UINT32),
    };
    static const lam_table glance = LAM_TABLE(bot_glance, glance_fields);
    static const lam_field fields[] = {
        LAM_FIELD(bot_scene, known, LAM_BOOL),
        LAM_FIELD(bot_scene, barred, LAM_BOOL),
        LAM_FIELD(bot_scene, lead, LAM_FLOAT),
        LAM_FIELD_STRUCT(bot_scene, self, &sighting),
        LAM_FIELD_STRUCT(bot_scene, taken_in, &glance),
        LAM_FIELD_STRUCT(bot_scene, pending, &glance),
    };
    static const lam_table table = LAM_TABLE(bot_scene, fields);
    return &table;
}

bool bot_sighting_is_sound(const bot_player *player, const bot_sighting *seen) {
    const model_body *body = &seen->body;
    const float furthest = 1 << 20;
    return seen->breed < player->breed_count && fabsf(body->position.x) < furthest &&
           fabsf(body->position.y) < furthest && fabsf(body->velocity.x) <= MODEL_TOP_SPEED &&
           fabsf(body->velocity.y) <= 2 * MODEL_TOP_SPEED;
}

/* ---- screen ---- */

typedef struct screen_def {
    float range; /* tiles within which it notices things; all on the screen */
    float lag;   /* seconds: it looks this often, and acts on the look before the last */
} screen_def;

static const lam_setting screen_settings[] = {
    {LAM_SETTING(screen_def, range, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(screen_def, lag, LAM_SET_NUMBER), .most = LONGEST_LAG},
};
static const lam_form screen_form = {LAM_FORM("the screen", screen_def, screen_settings)};

static void bind_screen(lam_builder *builder, const void *settings, void *memory) {
    const screen_def *given = settings ? settings : &(const screen_def){0};
    screen_def *plan = memory;
    plan->range = lam_or_default(lam_builder_setting(builder, "range", &given->range, 0, LAM_NEVER),
                                 LAM_NEVER);
    plan->lag = lam_builder_setting(builder, "lag", &given->lag, 0, LONGEST_LAG);
    lam_builder_note(builder, "screen: the things that a player can see, the nearest first");
}

static bot_sighting sighting_of(const game_thing *thing) {
    return (bot_sighting){thing->body,  thing->kind,   thing->breed,   thing->health,
                          thing->mercy, thing->reload, thing->guarded, thing->striking};
}

/* The order rests on looks alone. */
static bool comes_before(const bot_sighting *first, const bot_sighting *second, lam_vec2 eye) {
    const lam_vec2 one = lam_vec2_subtract(first->body.position, eye);
    const lam_vec2 other = lam_vec2_subtract(second->body.position, eye);
    const float marks[][2] = {
        {lam_vec2_length_squared(one), lam_vec2_length_squared(other)},
        {one.x, other.x},
        {one.y, other.y},
        {first->body.velocity.x, second->body.velocity.x},
        {(float)first->breed, (float)second->breed},
    };
    for (uint32_t i = 0; i < LAM_COUNT(marks); i++) {
        if (marks[i][0] != marks[i][1]) {
            return marks[i][0] < marks[i][1];
        }
    }
    return false;
}

static void look(const game_sight *sight, lam_vec2 eye, float range, bot_glance *glance) {
    memset(glance, 0, sizeof *glance);
    for (uint32_t i = 0; i < sight->thing_count; i++) {
        const game_thing *thing = &sight->things[i];
        const bool matters =
            thing->kind != GAME_HERO && thing->kind != GAME_COMPANION && thing->kind != GAME_GHOST;
        if (!matters || lam_vec2_length(lam_vec2_subtract(thing->body.position, eye)) > range) {
            continue;
        }
        const bot_sighting seen = sighting_of(thing);
        uint32_t at = glance->count;
        glance->count += glance->count < BOT_MAX_SIGHTINGS;
        for (; at > 0 && comes_before(&seen, &glance->things[at - 1], eye); at--) {
            if (at < BOT_MAX_SIGHTINGS) {
                glance->things[at] = glance->things[at - 1];
            }
        }
        if (at < BOT_MAX_SIGHTINGS) {
            glance->things[at] = seen;
        }
    }
}

static const game_thing *own_figure(const lam_self *self, const bot_player *player) {
    if ((self->body->tags & player->ghost_tag) == 0) {
        return player->hero;
    }
    for (uint32_t i = 0; i < player->sight->thing_count; i++) {
        if (player->sight->things[i].kind == GAME_GHOST) {
            return &player->sight->things[i];
        }
    }
    return NULL;
}

static void compute_screen(const lam_self *self, const void *memory, void *user, void *value) {
    const screen_def *plan = memory;
    const bot_player *player = user;
    bot_scene *scene = value;
    const game_thing *figure = player->playing ? own_figure(self, player) : NULL;
    if (!figure) {
        memset(scene, 0, sizeof *scene);
        return;
    }
    const lam_vec2 eye = figure->body.position;
    const uint32_t lag = (uint32_t)(plan->lag * MODEL_TICK_RATE + 0.5f);
    if (lag == 0) {
        look(player->sight, eye, plan->range, &scene->taken_in);
    } else {
        scene->taken_in.age++;
        if (++scene->pending.age >= lag || !scene->known) {
            scene->taken_in = scene->pending;
            look(player->sight, eye, plan->range, &scene->pending);
        }
    }
    scene->known = true;
    scene->barred = player->sight->barred;
    scene->lead = eye.x - player->hero->body.position.x;
    scene->self = sighting_of(figure);
}

/* ---- landmark ---- */

enum {
    LANDMARK_FINISH,
    LANDMARK_BOSS,
};

typedef struct landmark_def {
    uint32_t of;
} landmark_def;

typedef struct landmark_plan {
    uint32_t of;
    lam_slot screen;
} landmark_plan;

static const lam_setting landmark_settings[] = {
    {LAM_SETTING(landmark_def, of, LAM_SET_CHOICE), .choices = "finish boss", .required = true},
};
static const lam_form landmark_form = {LAM_FORM("a landmark", landmark_def, landmark_settings)};

static void bind_landmark(lam_builder *builder, const void *settings, void *plan) {
    *(landmark_plan *)plan =
        (landmark_plan){settings ? ((const landmark_def *)settings)->of : 0,
                        lam_builder_bind(builder, "screen", bot_scene_table())};
}

static lam_percept percept_at(const lam_self *self, lam_vec2 position, lam_vec2 velocity) {
    const float distance = lam_vec2_length(lam_vec2_subtract(position, self->body->position));
    return (lam_percept){true,
                         true,
                         .position = position,
                         .velocity = velocity,
                         .distance = distance,
                         .strength = 1,
                         .awareness = 1,
                         .impact = LAM_NEVER,
                         .count = 1};
}

/* A boss that has left the screen is remembered for as long as it bars the finish. */
static void compute_landmark(const lam_self *self, const void *memory, void *user, void *value) {
    const landmark_plan *plan = memory;
    const bot_player *player = user;
    const bot_scene *scene = lam_self_fact(self, plan->screen);
    lam_percept *percept = value;
    lam_percept found = {0};
    if (plan->of == LANDMARK_FINISH && scene->known && player->sight->finish_seen) {
        found = percept_at(self, (lam_vec2){player->sight->finish, self->body->position.y},
                           (lam_vec2){0});
    } else if (plan->of == LANDMARK_BOSS && scene->barred && percept->known) {
        found = percept_at(self, percept->position, (lam_vec2){0});
        found.visible = false;
    }
    const bot_glance *glance = &scene->taken_in;
    for (uint32_t i = 0; plan->of == LANDMARK_BOSS && i < glance->count && i < BOT_MAX_SIGHTINGS;
         i++) {
        const bot_sighting *seen = &glance->things[i];
        if (!found.visible && bot_sighting_is_sound(player, seen) &&
            player->breeds[seen->breed].bars) {
            found = percept_at(self, seen->body.position, seen->body.velocity);
        }
    }
    *percept = found;
}

static void explain_screen(lam_self *self, const void *plan, void *user, const void *value,
                           lam_reason *reason) {
    const bot_scene *scene = value;
    (void)self;
    (void)plan;
    (void)user;
    reason->verb = !scene->known   ? "sees nothing on the {name}"
                   : scene->barred ? "saw on the {name} that a boss bars the way"
                                   : "looked at the {name}";
    reason->kind = LAM_REASON_SENSED;
}

static void explain_landmark(lam_self *self, const void *plan, void *user, const void *value,
                             lam_reason *reason) {
    const lam_percept *landmark = value;
    (void)self;
    (void)plan;
    (void)user;
    reason->verb = landmark->visible ? "saw the {name}"
                   : landmark->known ? "remembers the {name}"
                                     : "has not seen the {name}";
    reason->kind = LAM_REASON_SENSED;
}

lam_status bot_senses_register(lam_world *world, bot_player *player) {
    const lam_computation screen = {compute_screen,           bind_screen,    sizeof(screen_def),
                                    bot_scene_table(),        .user = player, .form = &screen_form,
                                    .explain = explain_screen};
    const lam_computation landmark = {
        compute_landmark, bind_landmark,          sizeof(landmark_plan),      lam_percept_table(),
        .user = player,   .form = &landmark_form, .explain = explain_landmark};
    const lam_status status = lam_computation_register(world, "screen", &screen);
    return status == LAM_OK ? lam_computation_register(world, "landmark", &landmark) : status;
}
