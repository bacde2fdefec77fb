/* A world's trails: adding and laying them, and answering questions about them. */
#include "plan.h"

#include <lamina/core/resource.h>

static void transfer_trail(void *data, lam_archive *archive) {
    lam_trail_transfer(data, archive);
}

static void destroy_trail(void *data) {
    lam_trail_destroy(data);
}

lam_trail *lam_location_trail(const lam_world *world, const char *name) {
    return lam_resource_find(world, LAM_TRAIL_KIND, name);
}

lam_trail *lam_location_add_trail(lam_world *world, const lam_named_trail_def *def) {
    location_site *site = NULL;
    if (lami_site_to_change(world, __func__, &site) != LAM_OK) {
        return NULL;
    }
    if (!def || !def->name || def->name[0] == '\0') {
        lam_world_report(world, LAM_INVALID, "a trail needs a definition with a name");
        return NULL;
    }
    lam_trail_def fitted = def->trail;
    fitted.plane = *lam_world_plane(world);
    fitted.allocator = site->allocator;
    lam_error error;
    kept_trail kept = {lam_trail_create(&fitted, &error)};
    const lam_resource_def resource = {LAM_TRAIL_KIND, def->name, kept.trail, transfer_trail,
                                       .destroy = destroy_trail};
    if (!kept.trail) {
        lam_world_report(world, error.status, "'%s': %s", def->name, error.message);
    } else if (!LIST_RESERVE(&site->allocator, site->trails, (size_t)site->trails.count + 1)) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the trail '%s'", def->name);
    } else if (lami_location_tags(world, def->tags, &kept.tags) &&
               lam_resource_add(world, &resource) == LAM_OK) {
        site->trails.items[site->trails.count++] = kept;
        return kept.trail;
    }
    lam_trail_destroy(kept.trail);
    return NULL;
}

/* A body that is too far out for the trail's cells leaves none. */
static void lay(const location_site *site, lam_trail *trail, lam_agent agent, float strength) {
    const lam_body *body = lam_agent_body(site->world, agent);
    lam_tread tread = {body->position, body->position, lam_trail_who(agent), strength};
    tread.begins = !lami_site_last_place(site, agent, &tread.from);
    lam_trail_lay(trail, &tread, NULL);
}

static bool lays_by_plan(const location_site *site, lam_agent agent, const lam_trail *trail) {
    lam_view view;
    const location_plan *plan = lami_location_view(site->world, agent, &view) ? view.plan : NULL;
    for (uint32_t i = 0; plan && i < plan->lay_count; i++) {
        if (plan->lays[i].trail == trail) {
            return true;
        }
    }
    return false;
}

void lami_trails_run(location_site *site) {
    const lam_roster roster = lam_world_roster(site->world);
    for (uint32_t at = 0; at < site->trails.count; at++) {
        const kept_trail *kept = &site->trails.items[at];
        lam_trail_step(kept->trail, lam_world_tick_seconds(site->world));
        for (uint32_t i = 0; kept->tags != 0 && i < roster.count; i++) {
            if ((roster.bodies[i].tags & kept->tags) != 0 &&
                !lays_by_plan(site, roster.agents[i], kept->trail)) {
                lay(site, kept->trail, roster.agents[i], 1);
            }
        }
    }
    for (uint32_t at = 0; site->trails.count > 0 && at < site->cast.count; at++) {
        const location_plan *plan = site->cast.items[at].plan;
        for (uint32_t i = 0; i < plan->lay_count; i++) {
            lay(site, plan->lays[i].trail, site->cast.items[at].agent, plan->lays[i].strength);
        }
    }
}

/* ---- Questions ---- */

typedef struct asker {
    const lam_self *self;
    const lam_question *def;
} asker;

static bool is_wanted(const void *context, const lam_footprint *print, lam_vec2 offset) {
    const lam_self *self = ((const asker *)context)->self;
    const lam_question *def = ((const asker *)context)->def;
    return !(def->ignores_self && print->who == lam_trail_who(self->agent)) &&
           !(def->in_sight &&
             lam_walls_cast(lam_world_walls(self->world), self->plane, self->body->position,
                            lam_vec2_advance(offset, self->body->velocity, def->ahead), NULL));
}

static lam_footprint find_print(const lam_self *self, const question_plan *question) {
    const lam_question *def = &question->def;
    const asker who = {self, def};
    const lam_trail_query query = {question_point(question, self->body), def->range, def->limit,
                                   .accept = is_wanted, .user = &who};
    lam_footprint print = {0};
    if (def->ask == LAM_ASK_VALUE) {
        print = lam_trail_at(question->trail, query.center);
        return is_wanted(&who, &print, lam_vec2_make(0, 0)) ? print : (lam_footprint){0};
    }
    if (def->ask == LAM_ASK_FRESHEST) {
        return lam_trail_freshest(question->trail, &query);
    }
    lam_trail_most_trodden(question->trail, &query, &print, 1);
    return print;
}

void lami_trail_answer(lam_self *self, const question_plan *question) {
    const lam_footprint print = find_print(self, question);
    lam_footprint *last = lam_self_edit(self, question->print);
    if (self->tracing && (print.found != last->found || print.who != last->who)) {
        const lam_reason reason = {print.found ? "came upon" : "lost", question->def.name,
                                   .subject = lam_trail_agent(print.who),
                                   .measure = question->def.trail, .value = print.strength};
        lam_self_because(self, &reason);
        lam_self_explain(self, question->fact);
    }
    *last = print;
    void *fact = lam_self_edit(self, question->fact);
    if (question->def.ask == LAM_ASK_VALUE) {
        *(float *)fact = print.strength;
    } else if (!print.found) {
        *(lam_percept *)fact = (lam_percept){0};
    } else {
        *(lam_percept *)fact = (lam_percept){
            .visible = true,
            .known = true,
            .position = print.position,
            .distance = lam_plane_distance(self->plane, self->body->position, print.position),
            .age = print.age,
            .strength = print.strength,
            .awareness = 1,
            .impact = LAM_NEVER,
            .count = 1,
        };
    }
}
