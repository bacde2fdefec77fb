/* Feeding the maps from bodies and events. */
#include "map_state.h"

#include <lamina/core/team.h>

#include <string.h>

typedef struct body_source {
    const map_state *map;
    lam_roster roster;
} body_source;

static bool stamp_of_body(const void *context, uint32_t index, lam_stamp *stamp) {
    const body_source *source = context;
    const lam_body *body = &source->roster.bodies[index / source->map->body_count];
    const body_feed *feed = &source->map->bodies[index % source->map->body_count];
    return (body->tags & feed->tags) != 0 &&
           lami_location_body_stamp(source->map, &feed->mark, body, stamp);
}

static void follow(const map_state *map, lam_roster roster) {
    for (uint32_t i = 0; i < roster.count; i++) {
        if ((roster.bodies[i].tags & map->follows) != 0) {
            lam_influence_center_on(map->influence, roster.bodies[i].position, NULL);
            return;
        }
    }
}

void lami_location_run_maps(lam_world *world, void *user) {
    (void)user;
    map_list *list = lami_location_list(world);
    if (!list) {
        return;
    }
    const lam_jobs *jobs = lam_world_jobs(world);
    list->last_run = lam_world_tick(world);
    lami_teams_run(world, list);
    for (const map_state *map = list->first; map; map = map->next) {
        if ((list->last_run - 1) % map->period != 0) {
            continue;
        }
        if (map->follows != 0) {
            follow(map, lam_world_roster(world));
        }
        if (map->formula) {
            lam_formula_paint(map->formula, map->influence, map->team, map->samples);
        } else if (map->body_count > 0) {
            const body_source source = {map, lam_world_roster(world)};
            lam_influence_refresh(map->influence, stamp_of_body, &source,
                                  source.roster.count * map->body_count, jobs);
        }
        lam_influence_step(map->influence, (float)map->period * lam_world_tick_seconds(world), jobs,
                           NULL);
        if (map->feed) {
            map->feed(map->user, map->influence);
        }
    }
}

static bool place_event(const event_feed *feed, const lam_world *world, const lam_message *message,
                        lam_vec2 *position) {
    if (feed->has_position) {
        memcpy(position, (const uint8_t *)message->payload + feed->position_offset,
               sizeof *position);
        return true;
    }
    if (message->to.audience == LAM_TO_AREA) {
        *position = message->to.center;
        return true;
    }
    const lam_body *body = lam_agent_body(world, message->sender);
    body = body ? body : lam_agent_body(world, message->to.agent);
    if (body) {
        *position = body->position;
    }
    return body != NULL;
}

void lami_location_hear(void *user, lam_world *world, const lam_message *message) {
    const event_feed *feed = user;
    map_state *map = feed->map;
    lam_stamp stamp = location_stamp(&feed->mark);
    /* While the layer is off nothing fades, so deposits would only pile up. */
    const bool is_off = lam_world_tick(world) - map->list->last_run > 1;
    if (is_off || !place_event(feed, world, message, &stamp.position)) {
        return;
    }
    if (feed->has_scale) {
        float scale = 0;
        memcpy(&scale, (const uint8_t *)message->payload + feed->scale_offset, sizeof scale);
        stamp.strength *= scale;
    }
    if (lami_location_side(map, lam_agent_team(world, message->sender)) < 0) {
        stamp.strength = -stamp.strength;
    }
    if (stamp.strength == 0) {
        return;
    }
    lam_error error;
    if (lam_influence_deposit(map->influence, &stamp, &error) != LAM_OK) {
        lam_world_report(world, error.status, "map '%s' passed over a message of '%s': %s",
                         lam_world_name_text(world, map->name),
                         lam_topic_name(world, message->topic), error.message);
        return;
    }
    if (message->cause.id != 0) {
        const float cell = lam_vec2_length(lam_influence_cells(map->influence)->cell_size);
        map->deposits[map->deposit_count++ % REMEMBERED_DEPOSITS] =
            (deposit_record){stamp.position, stamp.radius + stamp.reach + cell, message->cause};
    }
}

/* Four bytes that only explain go with the causes too, as a number that no cause can have. */
static void hold_word(void *word, lam_archive *archive) {
    uint32_t bits;
    memcpy(&bits, word, sizeof bits);
    lam_cause carrier = {bits != 0 ? (uint64_t)1 << 63 | bits : 0};
    lam_archive_values(archive, lam_type_table(LAM_CAUSE), &carrier, 1);
    bits = (uint32_t)carrier.id;
    memcpy(word, &bits, sizeof bits);
}

void lami_location_hold_deposits(map_state *map, lam_archive *archive) {
    hold_word(&map->deposit_count, archive);
    for (uint32_t i = 0; map->event_count > 0 && i < REMEMBERED_DEPOSITS; i++) {
        deposit_record *record = &map->deposits[i];
        lam_archive_values(archive, lam_type_table(LAM_CAUSE), &record->cause, 1);
        hold_word(&record->position.x, archive);
        hold_word(&record->position.y, archive);
        hold_word(&record->extent, archive);
    }
}

lam_cause lami_location_cause_at(const map_state *map, const lam_plane *plane, lam_vec2 point) {
    for (uint32_t age = 1; age <= REMEMBERED_DEPOSITS; age++) {
        const deposit_record *record =
            &map->deposits[(map->deposit_count - age) % REMEMBERED_DEPOSITS];
        if (lam_plane_distance(plane, point, record->position) < record->extent) {
            return record->cause;
        }
    }
    return lami_formula_cause_at(map->formula, plane, point);
}
