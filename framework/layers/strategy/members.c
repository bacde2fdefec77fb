/* A group's roll of members: who is there, what each has been told, and what each has answered. */
#include "plan.h"

#include <string.h>

static const float usual_respite = 5;

enum {
    USUAL_CAPACITY = 32
};

static const lam_field post_fields[] = {
    LAM_FIELD(post, role, LAM_NAME),
    LAM_FIELD(post, since, LAM_UINT32),
};
static const lam_table post_table = LAM_TABLE(post, post_fields);

static const lam_field seat_fields[] = {
    LAM_FIELD(seat, agent, LAM_HANDLE),         LAM_FIELD_STRUCT(seat, standing, &post_table),
    LAM_FIELD_STRUCT(seat, part, &post_table),  LAM_FIELD(seat, play, LAM_UINT32),
    LAM_FIELD(seat, command, LAM_UINT32),       LAM_FIELD(seat, command_play, LAM_UINT32),
    LAM_FIELD(seat, order, LAM_NAME),           LAM_FIELD(seat, given_as, LAM_NAME),
    LAM_FIELD(seat, number, LAM_UINT32),        LAM_FIELD(seat, urgency, LAM_FLOAT),
    LAM_FIELD(seat, waiter, LAM_UINT32),        LAM_FIELD(seat, waiter_urgency, LAM_FLOAT),
    LAM_FIELD(seat, rests_until, LAM_UINT32),   LAM_FIELD(seat, cause, LAM_CAUSE),
    LAM_FIELD(seat, status, LAM_UINT8),         LAM_FIELD(seat, play_renewed, LAM_BOOL),
    LAM_FIELD(seat, command_renewed, LAM_BOOL), LAM_FIELD(seat, has_order, LAM_BOOL),
    LAM_FIELD(seat, has_role, LAM_BOOL),
};
static const lam_table seat_table = LAM_TABLE(seat, seat_fields);

static const lam_field roll_fields[] = {
    LAM_FIELD(roll, count, LAM_UINT32),
    LAM_FIELD(roll, number, LAM_UINT32),
};
static const lam_table roll_table = LAM_TABLE(roll, roll_fields);

void lami_members_declare(lam_builder *builder, const lam_strategy_def *def) {
    strategy_plan *plan = lam_builder_plan(builder);
    const lam_table *whole = lam_type_table(LAM_UINT32);
    const float respite = lam_builder_number(
        builder, "respite", lam_or_default(def->respite, usual_respite), 0, LONGEST_SECONDS);
    const float capacity = lam_or_default((float)def->capacity, USUAL_CAPACITY);
    plan->respite = lam_world_ticks_in(lam_builder_world(builder), respite);
    plan->capacity =
        (uint32_t)lam_builder_number(builder, "capacity", capacity, 1, LAM_MAX_CANDIDATES);
    plan->roll = lam_builder_state(builder, "roll", &roll_table, 1);
    plan->seats = lam_builder_state(builder, "seats", &seat_table, plan->capacity);
    plan->count = lam_builder_fact(builder, "members.count", whole, 1);
    plan->ready = lam_builder_fact(builder, "members.ready", whole, 1);
    plan->bodies = lam_builder_fact(builder, "members.bodies", whole, 1);
    plan->center = lam_builder_fact(builder, "members.center", lam_type_table(LAM_VEC2), 1);
    plan->spread = lam_builder_fact(builder, "members.spread", lam_type_table(LAM_FLOAT), 1);
    plan->listening = lam_builder_watch(builder, "order.listening");
    plan->order_target = lam_builder_watch(builder, "order");
    plan->order_number = lam_builder_watch(builder, "order.number");
    plan->order_urgency = lam_builder_watch(builder, "order.urgency");
    plan->role = lam_builder_watch(builder, "role");
    lam_builder_subscribe(builder, LAM_TOPIC_REPORT);
    lam_builder_posts(builder, LAM_TOPIC_ORDER);
    lam_builder_posts(builder, LAM_TOPIC_ROLE);
}

uint32_t lami_strategy_draw_number(const lam_self *self) {
    roll *state = lam_self_state(self, ((const strategy_plan *)self->plan)->roll);
    /* Counting from the clock makes an old report unlikely to match after the layer has been off.
     */
    state->number = state->number < self->tick || state->number == UINT32_MAX ? self->tick + 1
                                                                              : state->number + 1;
    return state->number;
}

void lami_seat_clear_order(seat *member) {
    member->command = 0;
    member->number = 0;
    member->order = (lam_name){0};
    member->status = LAM_MEMBER_IDLE;
}

/* ---- Where they are ---- */

/* Steps through all within a group, depth first, from the group itself. */
static bool next_within(const lam_world *world, lam_agent group, lam_agent *agent) {
    lam_agent first = {0};
    if (lam_agent_next_member(world, *agent, &first)) {
        *agent = first;
        return true;
    }
    while (!lam_agent_equal(*agent, group)) {
        const lam_agent above = lam_agent_group(world, *agent);
        if (lam_agent_next_member(world, above, agent)) {
            return true;
        }
        *agent = above;
    }
    return false;
}

/* Returns how many bodies there are. A running mean, so that it holds across the wrap. */
static uint32_t find_center(const lam_world *world, lam_agent group, lam_vec2 *center) {
    const lam_plane *plane = lam_world_plane(world);
    uint32_t count = 0;
    *center = lam_vec2_make(0, 0);
    for (lam_agent agent = group; next_within(world, group, &agent);) {
        const lam_body *body = lam_agent_body(world, agent);
        if (body) {
            const lam_vec2 offset = lam_plane_offset(plane, *center, body->position);
            *center = lam_vec2_advance(*center, offset, 1 / (float)++count);
        }
    }
    *center = count > 0 ? lam_plane_wrap(plane, *center) : *center;
    return count;
}

bool lami_member_position(const lam_world *world, lam_agent member, lam_vec2 *position) {
    const lam_body *body = lam_agent_body(world, member);
    if (body) {
        *position = body->position;
    }
    return body || find_center(world, member, position) > 0;
}

static void publish_extent(const lam_self *self) {
    const strategy_plan *plan = self->plan;
    lam_vec2 *center = lam_self_edit(self, plan->center);
    *(uint32_t *)lam_self_edit(self, plan->bodies) = find_center(self->world, self->agent, center);
    float spread = 0;
    for (lam_agent agent = self->agent; next_within(self->world, self->agent, &agent);) {
        const lam_body *body = lam_agent_body(self->world, agent);
        if (body) {
            spread = lam_max(spread, lam_plane_distance(self->plane, *center, body->position));
        }
    }
    *(float *)lam_self_edit(self, plan->spread) = spread;
}

/* ---- The roll ---- */

/* Seats are mostly in the order of joining, so the search starts where the member is expected. */
static seat *find_seat(seating all, lam_agent agent, uint32_t expected) {
    for (uint32_t i = 0; i < all.count; i++) {
        seat *member = &all.seats[(expected + i) % all.count];
        if (lam_agent_equal(member->agent, agent)) {
            return member;
        }
    }
    return NULL;
}

static bool is_listening(const lam_self *self, lam_agent agent) {
    return lam_fact_get_bool(self->world, agent, ((const strategy_plan *)self->plan)->listening);
}

static seating drop_the_lost(const lam_self *self) {
    const seating all = seating_of(self);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const lam_agent agent = all.seats[i].agent;
        if (lam_agent_equal(lam_agent_group(self->world, agent), self->agent) &&
            is_listening(self, agent)) {
            all.seats[kept] = all.seats[i];
            all.seats[kept].play_renewed = false;
            all.seats[kept++].command_renewed = false;
        }
    }
    memset(all.seats + kept, 0, (all.count - kept) * sizeof *all.seats);
    return (seating){all.seats, kept};
}

static void publish_ready(const lam_self *self) {
    const seating all = seating_of(self);
    uint32_t ready = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        ready += !is_resting(&all.seats[i], self->tick);
    }
    *(uint32_t *)lam_self_edit(self, ((const strategy_plan *)self->plan)->ready) = ready;
}

void lami_members_open(lam_self *self) {
    const strategy_plan *plan = self->plan;
    roll *state = lam_self_state(self, plan->roll);
    seating all = drop_the_lost(self);
    uint32_t members = 0;
    uint32_t seated = 0;
    for (lam_agent agent = {0}; lam_agent_next_member(self->world, self->agent, &agent);) {
        members++;
        if (!is_listening(self, agent) || find_seat(all, agent, seated++)) {
            continue;
        }
        if (all.count < plan->capacity) {
            all.seats[all.count++] = (seat){agent};
        } else {
            lam_self_warn(self,
                          "it commands only %u members, and the rest get no orders; raise its "
                          "`capacity`, or split it into groups",
                          plan->capacity);
        }
    }
    state->count = all.count;
    *(uint32_t *)lam_self_edit(self, plan->count) = members;
    publish_ready(self);
    publish_extent(self);
}

bool lami_members_hear(lam_self *self, const lam_message *message) {
    const lam_report *report = message->payload;
    seat *member = find_seat(seating_of(self), message->sender, 0);
    if (!member || report->number == 0 || report->number != member->number ||
        member->status > LAM_MEMBER_ACCEPTED) {
        return false;
    }
    if (lam_name_equal(report->name, lam_name_of("accepted"))) {
        member->status = LAM_MEMBER_ACCEPTED;
    } else if (lam_name_equal(report->name, lam_name_of("done"))) {
        member->status = LAM_MEMBER_DONE;
    } else if (lam_name_equal(report->name, lam_name_of("failed"))) {
        member->status = LAM_MEMBER_FAILED;
    } else if (lam_name_equal(report->name, lam_name_of("refused"))) {
        lami_seat_clear_order(member);
        member->rests_until = self->tick + ((const strategy_plan *)self->plan)->respite;
        publish_ready(self);
        return true;
    }
    return false;
}

static void tell_role(lam_self *self, seat *member) {
    const strategy_plan *plan = self->plan;
    const lam_name role = member->standing.role;
    const lam_name *known =
        lam_fact_get(self->world, member->agent, plan->role, lam_type_table(LAM_NAME));
    /* One who was never given a role may have one from the game. */
    if (role.id != 0 ? known && lam_name_equal(*known, role) : !member->has_role) {
        member->has_role = role.id != 0;
        return;
    }
    member->has_role = role.id != 0;
    if (self->tracing) {
        lam_self_because(self, &(lam_reason){role.id != 0 ? "gave the role" : "took back a role",
                                             lam_world_name_text(self->world, role),
                                             .subject = member->agent});
    }
    const lam_event event = {role, member->agent};
    lam_self_post(self,
                  &(lam_post){LAM_TOPIC_ROLE, lam_to_agent(member->agent), LAM_PAYLOAD(event)});
}

void lami_members_close(lam_self *self) {
    const seating all = seating_of(self);
    const lam_cause choice = self->cause;
    for (seat *member = all.seats; member != all.seats + all.count; member++) {
        if (!member->play_renewed) {
            member->play = 0;
            member->part = (post){0};
        }
        if (!member->command_renewed ||
            (member->play != 0 && member->play != member->command_play)) {
            lami_seat_clear_order(member);
        }
        /* It came free too late in the turn for an order that waits. That one gets it in the next
         * tick, and no withdrawal stops it in between. */
        const bool is_handed_on = member->waiter != 0 && member->command == 0;
        member->waiter = 0;
        if (is_handed_on) {
            lam_self_sleep(self, 0);
        }
        /* As the layer stops, the roll may be older than a removal. */
        if (!lam_agent_equal(lam_agent_group(self->world, member->agent), self->agent)) {
            continue;
        }
        if (member->has_order && member->command == 0 && !is_handed_on) {
            const lam_order none = {0};
            member->has_order = false;
            self->cause = choice;
            lam_self_post(
                self, &(lam_post){LAM_TOPIC_ORDER, lam_to_agent(member->agent), LAM_PAYLOAD(none)});
        }
        tell_role(self, member);
    }
}
