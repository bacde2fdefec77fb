/* Which agent is shown. */
#include "scene.h"

#include <lamina/core/layer.h>

#include <string.h>

enum {
    DEEPEST_GROUPS = 8
};

bool lami_choice_exists(const lam_inspector *self, lami_choice choice) {
    return choice.world < LAM_INSPECTOR_MAX_WORLDS && self->worlds[choice.world].world &&
           lam_agent_exists(self->worlds[choice.world].world, choice.agent);
}

bool lami_choice_equal(lami_choice first, lami_choice second) {
    return first.world == second.world && lam_agent_equal(first.agent, second.agent);
}

bool lami_has_layers(const lam_world *world, lam_agent agent) {
    lam_view view;
    for (uint32_t i = 0; lam_world_layer(world, i); i++) {
        if (lam_agent_view(world, agent, lam_world_layer(world, i), &view)) {
            return true;
        }
    }
    return false;
}

bool lami_agent_place(const lam_world *world, lam_agent agent, lam_vec2 *place) {
    const lam_body *own = lam_agent_body(world, agent);
    if (own) {
        *place = own->position;
        return true;
    }
    lam_agent groups[DEEPEST_GROUPS] = {agent};
    lam_agent members[DEEPEST_GROUPS] = {{0}};
    float count = 0;
    *place = lam_vec2_make(0, 0);
    for (int32_t depth = 0; depth >= 0;) {
        if (!lam_agent_next_member(world, groups[depth], &members[depth])) {
            depth--;
            continue;
        }
        const lam_body *body = lam_agent_body(world, members[depth]);
        if (body) {
            const lam_vec2 offset =
                lam_plane_offset(lam_world_plane(world), *place, body->position);
            *place = lam_vec2_advance(*place, offset, 1 / ++count);
        } else if (depth + 1 < DEEPEST_GROUPS) {
            groups[depth + 1] = members[depth];
            members[++depth] = (lam_agent){0};
        }
    }
    *place = lam_plane_wrap(lam_world_plane(world), *place);
    return count > 0;
}

static lami_choice first_thinker(const lam_inspector *self) {
    lami_choice none = {0};
    for (uint32_t i = LAM_INSPECTOR_MAX_WORLDS; i-- > 0;) {
        none.world = self->worlds[i].world ? i : none.world;
    }
    const lam_world *world = self->worlds[none.world].world;
    for (lam_agent agent = {0}; world && lam_world_next_agent(world, &agent);) {
        if (lami_has_layers(world, agent)) {
            return (lami_choice){none.world, agent};
        }
    }
    return none;
}

static lami_choice due_choice(const lam_inspector *self) {
    if (lami_choice_exists(self, self->wish)) {
        return self->wish;
    }
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        const lami_choice player = {i, self->worlds[i].player};
        if (lami_choice_exists(self, player)) {
            return player;
        }
    }
    return lami_choice_exists(self, self->chosen) ? self->chosen : first_thinker(self);
}

void lami_settle_choice(lam_inspector *self) {
    const lami_choice due = due_choice(self);
    if (lami_choice_equal(due, self->chosen)) {
        return;
    }
    if (lami_choice_equal(self->chosen, self->wish) && !lam_agent_is_null(self->wish.agent) &&
        lami_inspected(self)->world) {
        lami_inspector_say(self, LAM_OK, "%s is gone.", self->wish_name);
    }
    self->chosen = due;
    self->edition++;
    memset(self->heights, 0, sizeof self->heights);
}

static void wish_for(lam_inspector *self, lami_choice choice) {
    self->wish = choice;
    lami_text_cut(lami_agent_name(self, choice.world, choice.agent), LAMI_UI_TEXT, self->wish_name);
    lami_settle_choice(self);
}

void lam_inspector_choose(lam_inspector *self, uint32_t world, lam_agent agent) {
    const lami_choice choice = {world, agent};
    if (!lami_choice_exists(self, choice)) {
        return;
    }
    lami_settle_choice(self);
    if (!lami_choice_equal(choice, self->chosen) && lami_choice_exists(self, self->chosen)) {
        if (self->history_count == LAMI_HISTORY) {
            memmove(self->history, self->history + 1, --self->history_count * sizeof choice);
        }
        self->history[self->history_count++] = self->chosen;
    }
    wish_for(self, choice);
    self->wants_look = true;
}

lam_agent lam_inspector_chosen(const lam_inspector *self, uint32_t *world) {
    const lami_choice choice = due_choice(self);
    if (world) {
        *world = choice.world;
    }
    return choice.agent;
}

void lami_go_to(lam_inspector *self, lami_choice choice) {
    lam_inspector_choose(self, choice.world, choice.agent);
}

void lami_go_back(lam_inspector *self) {
    while (self->history_count > 0) {
        const lami_choice choice = self->history[--self->history_count];
        if (lami_choice_exists(self, choice) && !lami_choice_equal(choice, self->chosen)) {
            wish_for(self, choice);
            self->wants_look = true;
            return;
        }
    }
}

bool lam_inspector_wants_to_see(lam_inspector *self, lam_vec2 *place) {
    const bool wanted = self->open && (self->wants_look || self->follows);
    self->wants_look = false;
    return wanted && lami_choice_exists(self, self->chosen) &&
           lami_agent_place(lami_inspected(self)->world, self->chosen.agent, place);
}

lami_choice lami_pick(const lam_inspector *self, lam_vec2 point, float reach) {
    lami_choice best = {0};
    float best_gap = INFINITY;
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        const lam_world *world = self->worlds[i].world;
        for (lam_agent agent = {0}; world && lam_world_next_agent(world, &agent);) {
            const lam_body *body = lam_agent_body(world, agent);
            if (!body) {
                continue;
            }
            float gap = lam_plane_distance(lam_world_plane(world), point, body->position);
            if (!(gap <= body->radius + reach)) {
                continue;
            }
            /* One that thinks is meant rather than a thing beneath it, or than the likeness of it
             * in the other side's world; but not rather than a thing that is hit squarely. */
            const bool hit = gap <= body->radius;
            gap = hit ? reach * gap / lam_max(body->radius, reach) : gap - body->radius + reach;
            gap += lami_has_layers(world, agent) ? 0 : 1.5f * reach;
            if (gap < best_gap) {
                best = (lami_choice){i, agent};
                best_gap = gap;
            }
        }
    }
    return best;
}
