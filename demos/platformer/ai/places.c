/* The location layer's share of the wiring: smart objects, trails, and the level's triggers. */
#include "places.h"

#include <lamina/core/resource.h>
#include <lamina/layers/location.h>

/* A route counts for as long as a level takes. A patrol counts for about one round of it. */
static const lam_named_trail_def hero_trail = {
    PLACES_HERO_TRAIL, {.half_life = 300, .capacity = 8192}, "hero"};
static const lam_named_trail_def foe_trail = {PLACES_FOE_TRAIL,
                                              {.half_life = 3, .faintest = 0.1f, .capacity = 1024}};

static const lam_color hero_trail_color = {255, 240, 150, 255};
static const lam_color foe_trail_color = {255, 110, 110, 255};

typedef struct level_places {
    uint32_t level; /* one more than the index of the one that is set up; or 0 */
    uint32_t first_trigger, trigger_count; /* their handles run on from the first */
    uint32_t sign;                         /* one more than the index of the one being read; or 0 */
} level_places;

static const lam_field level_fields[] = {
    LAM_FIELD(level_places, level, LAM_UINT32),
    LAM_FIELD(level_places, first_trigger, LAM_UINT32),
    LAM_FIELD(level_places, trigger_count, LAM_UINT32),
    LAM_FIELD(level_places, sign, LAM_UINT32),
};
static const lam_table level_table = LAM_TABLE(level_places, level_fields);

typedef struct places {
    lam_allocator allocator;
    places_objects objects;
    lam_trail *hero_trail, *foe_trail;
    level_places state;
} places;

static places *places_of(const assembly *minds) {
    return lam_resource_find(minds->world, "platformer", "places");
}

static void transfer(void *data, lam_archive *archive) {
    lam_archive_values(archive, &level_table, &((places *)data)->state, 1);
}

static void destroy(void *data) {
    const lam_allocator allocator = ((places *)data)->allocator;
    lam_release(&allocator, data, 1, sizeof(places));
}

static lam_status wire(assembly *minds) {
    places *own = lam_allocate(&minds->allocator, 1, sizeof *own);
    if (!own) {
        return lam_world_report(minds->world, LAM_NO_MEMORY,
                                "out of memory for the level's places");
    }
    own->allocator = minds->allocator;
    own->hero_trail = lam_location_add_trail(minds->world, &hero_trail);
    own->foe_trail = own->hero_trail ? lam_location_add_trail(minds->world, &foe_trail) : NULL;
    const lam_resource_def resource = {"platformer", "places", own, transfer, .destroy = destroy};
    if (own->foe_trail && lam_resource_add(minds->world, &resource) == LAM_OK) {
        return LAM_OK;
    }
    destroy(own);
    return lam_world_error(minds->world)->status;
}

static bool load(assembly *minds, const assembly_cast *cast, lam_error *error) {
    static const char *const files[PLACES_KINDS] = {"coin", "block", "brick", "power_up"};
    lam_archetype *kinds = places_of(minds)->objects.kinds;
    for (places_kind kind = 0; kind < PLACES_KINDS; kind++) {
        kinds[kind] = minds_add(cast, "objects", (lam_data_use){files[kind]}, error);
        if (kinds[kind].id == 0) {
            return false;
        }
    }
    return true;
}

/* Any mind can hear of the hero's coming and going. The game hears of signs, to show them. */
static lam_trigger add_trigger(lam_world *world, const game_trigger *trigger, uint32_t index) {
    const game_box box = trigger->box;
    const lam_vec2 size = lam_vec2_subtract(box.most, box.least);
    const lam_trigger_def def = {
        trigger->name,
        lam_vec2_advance(box.least, size, 0.5f),
        .size = {lam_max(size.x, FLT_EPSILON), lam_max(size.y, FLT_EPSILON)},
        .tags = "hero",
        .touch = true,
        .tells = LAM_TELL_ALL | (*trigger->text ? LAM_TELL_GAME : 0),
        .id = index + 1,
    };
    return lam_trigger_add(world, &def);
}

static lam_status begin_level(const assembly *minds, places *own) {
    level_places *state = &own->state;
    const game_backstage *stage = &minds->seen.backstage;
    lam_status status = LAM_OK;
    for (uint32_t i = 0; i < state->trigger_count && status == LAM_OK; i++) {
        status = lam_trigger_remove(minds->world, (lam_trigger){state->first_trigger + i});
    }
    *state = (level_places){minds->seen.level + 1};
    lam_trail_clear(own->hero_trail);
    lam_trail_clear(own->foe_trail);
    for (uint32_t i = 0; i < stage->trigger_count && status == LAM_OK; i++) {
        const lam_trigger added = add_trigger(minds->world, &stage->triggers[i], i);
        state->first_trigger = i == 0 ? added.id : state->first_trigger;
        state->trigger_count += added.id != 0;
        status = added.id != 0 ? LAM_OK : lam_world_error(minds->world)->status;
    }
    return status;
}

/* A footprint tells of the breed, since what is unseen shifts the things' ids. */
static void watch_foes(lam_trail *trail, const game_sight *sight, const model_breed *breeds) {
    for (const game_thing *thing = sight->things; thing < sight->things + sight->thing_count;
         thing++) {
        if ((thing->kind == GAME_FOE || thing->kind == GAME_FOE_SHOT) &&
            breeds[thing->breed].hurts) {
            const model_body *body = &thing->body;
            const lam_vec2 from =
                lam_vec2_advance(body->position, body->velocity, -1.0f / MODEL_TICK_RATE);
            lam_trail_lay(trail, &(lam_tread){from, body->position, thing->breed + 1}, NULL);
        }
    }
}

static lam_status observe(assembly *minds) {
    places *own = places_of(minds);
    const game_observation *seen = &minds->seen;
    const lam_status status =
        own->state.level == seen->level + 1 ? LAM_OK : begin_level(minds, own);
    watch_foes(own->foe_trail, &seen->sight, seen->breeds);
    return status == LAM_OK ? places_mirror_objects(&own->objects, minds->world, &seen->sight)
                            : status;
}

static void conclude(assembly *minds, game_controls *controls) {
    (void)controls;
    for (lam_crossing crossing; lam_trigger_next_crossing(minds->world, &crossing);) {
        level_places *state = &places_of(minds)->state;
        if (crossing.entered) {
            state->sign = (uint32_t)crossing.id;
        } else if (crossing.id == state->sign) {
            state->sign = 0;
        }
    }
}

const char *assembly_sign(const assembly *minds, game_box *box) {
    const uint32_t sign = places_of(minds)->state.sign;
    if (sign == 0 || sign > minds->seen.backstage.trigger_count) {
        return "";
    }
    const game_trigger *trigger = &minds->seen.backstage.triggers[sign - 1];
    if (box) {
        *box = trigger->box;
    }
    return trigger->text;
}

static void draw(const assembly *minds, const lam_draw *canvas) {
    const places *own = places_of(minds);
    lam_trail_draw(own->hero_trail, canvas, hero_trail_color);
    lam_trail_draw(own->foe_trail, canvas, foe_trail_color);
    lam_triggers_draw(minds->world, canvas);
}

const minds_part places_part = {wire, load, .observe = observe, .conclude = conclude, .draw = draw};
