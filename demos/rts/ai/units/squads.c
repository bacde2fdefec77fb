/* A move that has a shape makes its selection a squad: a group agent, which marches them in
 * formation. It breaks ranks on contact, and forms again when the fight is over. */
#include "corps.h"

#include <lamina/layers/motion/march.h>

enum {
    MOST_MEMBERS = 64, /* as data/units/squad.yaml has slots for; any more go loose */
    CHECK_TICKS = 3,
    QUIET_TICKS = 2 * MODEL_TICK_RATE,
};

/* In tiles. One that is farther than this from the squad's core is not waited for, or walked back
 * to. */
static const float MUSTER_RANGE = 12;
static const float NEAR_GOAL = 5;

static bool has_shape(const game_order *order) {
    return corps_is_move(order->verb) && order->shape != GAME_LOOSE && order->number != 0;
}

static corps_squad *numbered(corps *all, uint32_t number) {
    for (uint32_t i = 0; i < CORPS_MAX_SQUADS; i++) {
        if (all->squads[i].number == number) {
            return &all->squads[i];
        }
    }
    return NULL;
}

const corps_squad *squad_of(const corps *all, const game_order *order) {
    for (uint32_t i = 0; has_shape(order) && i < CORPS_MAX_SQUADS; i++) {
        if (all->squads[i].number == order->number) {
            return &all->squads[i];
        }
    }
    return NULL;
}

static lam_agent agent_at(const corps *all, uint32_t slot) {
    return all->entries[all->minds->side][slot].agent;
}

static bool belongs(const corps *all, uint32_t slot, const corps_squad *squad) {
    const game_order *order = &all->members[slot].order;
    return all->minds->seen.own[slot].id != 0 && has_shape(order) && order->number == squad->number;
}

/* A squad that is sent on as a whole keeps its agent, and so its ranks. */
static corps_squad *carried_over(corps *all, uint32_t slot) {
    const lam_world *world = all->minds->world;
    const lam_agent group = lam_agent_group(world, agent_at(all, slot));
    int32_t lead = 0;
    for (lam_agent member = {0};
         !lam_agent_is_null(group) && lam_agent_next_member(world, group, &member);) {
        const uint32_t id = (uint32_t)lam_agent_id(world, member);
        const game_inner *inner =
            corps_find(all, id) ? &all->minds->seen.inner[game_slot_of(id)] : NULL;
        lead += inner && inner->order_count > 0 &&
                        inner->orders[0].number == all->members[slot].order.number
                    ? 1
                    : -1;
    }
    for (uint32_t i = 0; lead > 0 && i < CORPS_MAX_SQUADS; i++) {
        if (lam_agent_equal(all->squads[i].agent, group)) {
            return &all->squads[i];
        }
    }
    return NULL;
}

static void fall_out(corps *all, uint32_t slot) {
    all->members[slot].in_ranks = false;
    lam_agent_join(all->minds->world, agent_at(all, slot), (lam_agent){0});
}

void squads_enlist(corps *all, uint32_t slot) {
    corps_member *member = &all->members[slot];
    if (!has_shape(&member->order)) {
        /* One that has only arrived keeps its slot, or the rest would close up. */
        if (member->order.verb != GAME_IDLE) {
            fall_out(all, slot);
        }
        return;
    }
    corps_squad *squad = numbered(all, member->order.number);
    if (!squad) {
        squad = carried_over(all, slot);
        squad = squad ? squad : numbered(all, 0);
    }
    if (!squad) {
        fall_out(all, slot);
        return;
    }
    *squad =
        (corps_squad){member->order.number, squad->agent, member->goal,
                      squad->number == member->order.number ? squad->contact : 0, .changed = true};
}

static void break_ranks(corps *all, corps_squad *squad) {
    lam_world *world = all->minds->world;
    if (lam_agent_is_null(squad->agent)) {
        return;
    }
    for (uint32_t slot = 0; slot < all->minds->seen.slot_count; slot++) {
        all->members[slot].in_ranks &=
            !lam_agent_equal(lam_agent_group(world, agent_at(all, slot)), squad->agent);
    }
    lam_agent_remove(world, squad->agent);
    squad->agent = (lam_agent){0};
    squad->halted = false;
}

/* The slot of the member that is nearest to their middle. */
static uint32_t core_of(const corps *all, const corps_squad *squad, uint32_t count) {
    const game_sight *seen = &all->minds->seen;
    lam_vec2 middle = {0, 0};
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (belongs(all, slot, squad)) {
            middle = lam_vec2_advance(middle, seen->own[slot].position, 1 / (float)count);
        }
    }
    uint32_t core = 0;
    float least = FLT_MAX;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const float distance = corps_distance(seen->own[slot].position, middle);
        if (belongs(all, slot, squad) && distance < least) {
            least = distance;
            core = slot;
        }
    }
    return core;
}

static void fall_in(corps *all, const corps_squad *squad, const unit *core) {
    lam_world *world = all->minds->world;
    const game_sight *seen = &all->minds->seen;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (seen->own[slot].id == 0) {
            continue;
        }
        const lam_vec2 position = seen->own[slot].position;
        const bool was_in =
            lam_agent_equal(lam_agent_group(world, agent_at(all, slot)), squad->agent);
        const bool is_due = belongs(all, slot, squad);
        if (is_due && count < MOST_MEMBERS &&
            corps_distance(position, core->thing->position) < MUSTER_RANGE &&
            ground_connects(core, position)) {
            count++;
            all->members[slot].in_ranks =
                was_in || lam_agent_join(world, agent_at(all, slot), squad->agent) == LAM_OK;
        } else if (is_due || was_in) {
            fall_out(all, slot);
        }
    }
}

static lam_status form(corps *all, corps_squad *squad, uint32_t count) {
    static const uint32_t shapes[] = {[GAME_LINE] = LAM_FORMATION_LINE,
                                      [GAME_COLUMN] = LAM_FORMATION_COLUMN,
                                      [GAME_WEDGE] = LAM_FORMATION_WEDGE};
    lam_world *world = all->minds->world;
    const unit core = unit_at(all, core_of(all, squad, count));
    const game_order *order = &core.member->order;
    squad->changed = false;
    if (!ground_connects(&core, squad->goal)) {
        break_ranks(all, squad);
        return LAM_OK;
    }
    if (lam_agent_is_null(squad->agent)) {
        squad->agent = lam_agent_spawn(world, all->archetypes[CORPS_SQUAD], NULL);
    }
    if (lam_agent_is_null(squad->agent)) {
        return lam_world_error(world)->status;
    }
    fall_in(all, squad, &core);
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = squad->goal};
    const lam_drill drill = {shapes[order->shape < LAM_COUNT(shapes) ? order->shape : GAME_LINE],
                             order->shape == GAME_COLUMN ? 2 + count / 16 : 0};
    lam_squad_drill(world, squad->agent, &drill);
    lam_signal_write(world, squad->agent, LAM_SIGNAL_MOVE, "order",
                     &(lam_write){LAM_PAYLOAD(goal), .cause = order->cause});
    return LAM_OK;
}

static lam_status review(corps *all, corps_squad *squad) {
    const game_sight *seen = &all->minds->seen;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        if (belongs(all, slot, squad)) {
            const corps_member *member = &all->members[slot];
            const bool fights = member->order.verb == GAME_ATTACK_MOVE &&
                                (member->deed.claim != 0 || member->breach != 0);
            squad->contact = fights ? seen->tick : squad->contact;
            count++;
        }
    }
    const uint32_t least = squad->changed ? 2 : 1; /* the last to arrive still has its slot */
    if (count < least || (squad->contact != 0 && seen->tick - squad->contact < QUIET_TICKS)) {
        break_ranks(all, squad);
        squad->changed = true;
        *squad = count > 0 ? *squad : (corps_squad){0};
        return LAM_OK;
    }
    if (squad->changed) {
        return form(all, squad, count);
    }
    const lam_squad_summary summary = lam_squad_summarize(all->minds->world, squad->agent);
    squad->halted = !summary.marching && summary.count > 0 &&
                    corps_distance(summary.middle, squad->goal) < NEAR_GOAL;
    return LAM_OK;
}

lam_status squads_muster(corps *all) {
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < CORPS_MAX_SQUADS; i++) {
        corps_squad *squad = &all->squads[i];
        if (squad->number != 0 && ((squad->changed && squad->contact == 0) ||
                                   (all->minds->seen.tick + i) % CHECK_TICKS == 0)) {
            status = review(all, squad);
        }
    }
    return status;
}
