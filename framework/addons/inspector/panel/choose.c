/* Which agent is shown. */
#include "scene.h"

#include <lamina/core/layer.h>

#include <string.h>

enum {
    DEEPEST_GROUPS = 8
};

bool lami_choice_exists(const lam_inspector *inspector, lami_choice choice) {
    return choice.world < LAM_INSPECTOR_MAX_WORLDS && inspector->worlds[choice.world].world &&
           lam_agent_exists(inspector->worlds[choice.world].world, choice.agent);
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

static lami_choice first_thinker(const lam_inspector *inspector) {
    lami_choice none = {0};
    for (uint32_t i = LAM_INSPECTOR_MAX_WORLDS; i-- > 0;) {
        none.world = inspector->worlds[i].world ? i : none.world;
    }
    const lam_world *world = inspector->worlds[none.world].world;
    for (lam_agent agent = {0}; world && lam_world_next_agent(world, &agent);) {
        if (lami_has_layers(world, agent)) {
            return (lami_choice){none.world, agent};
        }
    }
    return none;
}

static lami_choice due_choice(const lam_inspector *inspector) {
    if (lami_choice_exists(inspector, inspector->wish)) {
        return inspector->wish;
    }
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        const lami_choice player = {i, inspector->worlds[i].player};
        if (lami_choice_exists(inspector, player)) {
            return player;
        }
    }
    return lami_choice_exists(inspector, inspector->chosen) ? inspector->chosen
                                                            : first_thinker(inspector);
}

void lami_settle_choice(lam_inspector *inspector) {
    const lami_choice due = due_choice(inspector);
    if (lami_choice_equal(due, inspector->chosen)) {
        return;
    }
    if (lami_choice_equal(inspector->chosen, inspector->wish) &&
        !lam_agent_is_null(inspector->wish.agent) && lami_inspected(inspector)->world) {
        lami_inspector_say(inspector, LAM_OK, "%s is gone.", inspector->wish_name);
    }
    inspector->chosen = due;
    inspector->edition++;
    memset(inspector->heights, 0, sizeof inspector->heights);
}

static void wish_for(lam_inspector *inspector, lami_choice choice) {
    inspector->wish = choice;
    lami_text_cut(lami_agent_name(inspector, choice.world, choice.agent), LAMI_UI_TEXT,
                  inspector->wish_name);
    lami_settle_choice(inspector);
}

void lam_inspector_choose(lam_inspector *inspector, uint32_t world, lam_agent agent) {
    const lami_choice choice = {world, agent};
    if (!lami_choice_exists(inspector, choice)) {
        return;
    }
    lami_settle_choice(inspector);
    if (!lami_choice_equal(choice, inspector->chosen) &&
        lami_choice_exists(inspector, inspector->chosen)) {
        if (inspector->history_count == LAMI_HISTORY) {
            memmove(inspector->history, inspector->history + 1,
                    --inspector->history_count * sizeof choice);
        }
        inspector->history[inspector->history_count++] = inspector->chosen;
    }
    wish_for(inspector, choice);
    inspector->wants_look = true;
}

lam_agent lam_inspector_chosen(const lam_inspector *inspector, uint32_t *world) {
    const lami_choice choice = due_choice(inspector);
    if (world) {
        *world = choice.world;
    }
    return choice.agent;
}

void lami_go_to(lam_inspector *inspector, lami_choice choice) {
    lam_inspector_choose(inspector, choice.world, choice.agent);
}

void lami_go_back(lam_inspector *inspector) {
    while (inspector->history_count > 0) {
        const lami_choice choice = inspector->history[--inspector->history_count];
        if (lami_choice_exists(inspector, choice) &&
            !lami_choice_equal(choice, inspector->chosen)) {
            wish_for(inspector, choice);
            inspector->wants_look = true;
            return;
        }
    }
}

bool lam_inspector_wants_to_see(lam_inspector *inspector, lam_vec2 *place) {
    const bool wanted = inspector->open && (inspector->wants_look || inspector->follows);
    inspector->wants_look = false;
    return wanted && lami_choice_exists(inspector, inspector->chosen) &&
           lami_agent_place(lami_inspected(inspector)->world, inspector->chosen.agent, place);
}

lami_choice lami_pick(const lam_inspector *inspector, lam_vec2 point, float reach) {
    lami_choice best = {0};
    float best_gap = INFINITY;
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        const lam_world *world = inspector->worlds[i].world;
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
