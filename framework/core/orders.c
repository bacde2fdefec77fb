/* An agent's side of orders: weighing them, showing them as facts, and reporting. */
#include "cursor.h"

#include <lamina/core/orders.h>

#include <float.h>
#include <string.h>

#define FOLLOWER_OFFER "follower"

static const float usual_steady = 0.5f;

struct lam_follower {
    lam_own_slot target, name, given_to, urgency, number, listening, role;
    lam_state_slot state;
    const lam_expression *morale;
    float steady;
};

/* What is not among the facts already. */
typedef struct follower_state {
    lam_agent sender; /* of the order, or of the last; null for the game */
    bool from_group;
    lam_name closed_as; /* the report that ended the last, to repeat if it comes again */
    uint32_t closed_number;
    uint32_t taken;
    float nerve; /* the throw of the dice for this order */
    lam_agent role_giver;
} follower_state;

static const lam_field state_fields[] = {
    LAM_FIELD(follower_state, sender, LAM_HANDLE),
    LAM_FIELD(follower_state, from_group, LAM_BOOL),
    LAM_FIELD(follower_state, closed_as, LAM_NAME),
    LAM_FIELD(follower_state, closed_number, LAM_UINT32),
    LAM_FIELD(follower_state, taken, LAM_UINT32),
    LAM_FIELD(follower_state, nerve, LAM_FLOAT),
    LAM_FIELD(follower_state, role_giver, LAM_HANDLE),
};
static const lam_table state_table = LAM_TABLE(follower_state, state_fields);

const lam_form *lam_morale_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_morale_def, level, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_morale_def, steady, LAM_SET_NUMBER), .has_default = true},
    };
    static const lam_form form = {LAM_FORM("morale", lam_morale_def, settings), .main = "level"};
    return &form;
}

static lam_own_slot declare_plain(lam_builder *builder, const char *name, lam_type type) {
    return lam_builder_fact(builder, name, lam_type_table(type), 1);
}

lam_follower *lam_follower_declare(lam_builder *builder, const char *layer) {
    uint32_t cursor = 0;
    const bool is_first = !lam_builder_next_offer(builder, FOLLOWER_OFFER, &cursor);
    lam_follower *follower = is_first ? lam_builder_allocate(builder, 1, sizeof *follower) : NULL;
    if (!follower) {
        return NULL;
    }
    lam_builder_offer(builder, FOLLOWER_OFFER, layer, follower);
    follower->target = lam_builder_fact(builder, "order", lam_percept_table(), 1);
    follower->name = declare_plain(builder, "order.name", LAM_NAME);
    follower->given_to = declare_plain(builder, "order.role", LAM_NAME);
    follower->urgency = declare_plain(builder, "order.urgency", LAM_FLOAT);
    follower->number = declare_plain(builder, "order.number", LAM_UINT32);
    follower->listening = declare_plain(builder, "order.listening", LAM_BOOL);
    follower->role = declare_plain(builder, "role", LAM_NAME);
    follower->state = lam_builder_state(builder, "follower", &state_table, 1);
    lam_builder_subscribe(builder, LAM_TOPIC_ORDER);
    lam_builder_subscribe(builder, LAM_TOPIC_ROLE);
    lam_builder_posts(builder, LAM_TOPIC_REPORT);
    lam_builder_offer(builder, LAM_TERMS_OFFER, "order.name", LAM_TERMS_ORDERS);
    lam_builder_offer(builder, LAM_TERMS_OFFER, "order.role", LAM_TERMS_ROLES);
    lam_builder_offer(builder, LAM_TERMS_OFFER, "role", LAM_TERMS_ROLES);
    static const char *const answers[] = {"accepted", "done", "failed", "refused"};
    for (uint32_t i = 0; i < LAM_COUNT(answers); i++) {
        lam_builder_name(builder, answers[i]);
        lam_builder_define(builder, LAM_TERMS_REPORTS, answers[i]);
        lam_builder_define(builder, LAM_TERMS_AWAITED, answers[i]);
    }
    lam_builder_name(builder, "withdrawn");
    lam_builder_define(builder, LAM_TERMS_ORDERS, "withdrawn");
    return follower;
}

void lam_follower_heed(lam_builder *builder) {
    uint32_t cursor = 0;
    if (lam_builder_next_offer(builder, FOLLOWER_OFFER, &cursor)) {
        lam_builder_bind(builder, "order.name", lam_type_table(LAM_NAME));
    }
}

void lam_follower_bind(lam_builder *builder, lam_follower *follower, const lam_morale_def *morale) {
    if (!morale || !morale->level) {
        return;
    }
    if (!follower) {
        lam_builder_fault(builder, morale->level, LAM_INVALID,
                          "an earlier layer takes this archetype's orders; give it the morale");
        return;
    }
    follower->morale = lam_builder_expression(builder, morale->level);
    follower->steady = lam_builder_number(builder, "steady",
                                          lam_or_default(morale->steady, usual_steady), 0, FLT_MAX);
}

static lam_name name_in(const lam_self *self, lam_own_slot own) {
    return *(const lam_name *)lam_self_fact(self, own.slot);
}

static uint32_t number_of(const lam_self *self, const lam_follower *follower) {
    return *(const uint32_t *)lam_self_fact(self, follower->number.slot);
}

static bool is_under_orders(const lam_self *self, const lam_follower *follower) {
    return name_in(self, follower->name).id != 0;
}

static void measure_target(const lam_self *self, const lam_follower *follower) {
    lam_percept *target = lam_self_edit(self, follower->target);
    if (!target->known) {
        return;
    }
    if (lam_agent_body(self->world, self->agent)) {
        target->distance = lam_plane_distance(self->plane, self->body->position, target->position);
    }
    if (target->tick != 0 && target->tick <= self->tick) {
        target->age = (float)(self->tick - target->tick) * self->tick_seconds;
    }
}

static void show_target(const lam_self *self, const lam_follower *follower,
                        const lam_order *order) {
    lam_percept *target = lam_self_edit(self, follower->target);
    *target = (lam_percept){0};
    if (order->name.id != 0 && !order->aimless) {
        *target = (lam_percept){
            !order->remembered,  true,
            order->target,       order->position,
            order->velocity,     order->radius,
            .strength = 1,       .awareness = 1,
            .count = 1,          .impact = LAM_NEVER,
            .tick = order->tick,
        };
        measure_target(self, follower);
    }
    *(float *)lam_self_edit(self, follower->urgency) = lam_clamp(order->urgency, 0, 1);
}

static void show(lam_self *self, const lam_follower *follower, const lam_order *order) {
    show_target(self, follower, order);
    *(lam_name *)lam_self_edit(self, follower->name) = order->name;
    *(lam_name *)lam_self_edit(self, follower->given_to) = order->role;
    *(uint32_t *)lam_self_edit(self, follower->number) = order->number;
    const lam_own_slot shown[] = {follower->target, follower->name, follower->given_to,
                                  follower->urgency, follower->number};
    for (uint32_t i = 0; self->tracing && i < LAM_COUNT(shown); i++) {
        lam_self_explain(self, shown[i]);
    }
}

static bool send(lam_self *self, lam_agent to, const lam_report *report) {
    if (!lam_agent_is_null(to) && !lam_agent_exists(self->world, to)) {
        return false;
    }
    const lam_address address = lam_agent_is_null(to) ? lam_to_game() : lam_to_agent(to);
    return lam_self_post(self, &(lam_post){LAM_TOPIC_REPORT, address, LAM_PAYLOAD(*report)}).id !=
           0;
}

static void answer(lam_self *self, lam_agent to, const lam_order *order, lam_name name) {
    if (order->number != 0) {
        send(self, to, &(lam_report){name, order->name, order->number, 1});
    }
}

static bool report(lam_self *self, const lam_follower *follower, lam_name name, float amount,
                   bool closes) {
    follower_state *state = lam_self_state(self, follower->state);
    const lam_report made = {name, name_in(self, follower->name), number_of(self, follower),
                             amount};
    const lam_agent group = lam_agent_group(self->world, self->agent);
    bool told = false;
    if (made.number != 0) {
        told = send(self, state->sender, &made);
    } else if (!closes && !lam_agent_is_null(group)) {
        told = send(self, group, &made);
    }
    if (closes && made.order.id != 0) {
        state->closed_as = name;
        state->closed_number = made.number;
        show(self, follower, &(lam_order){0});
        return true;
    }
    return told;
}

static bool is_closing(const char *name) {
    return strcmp(name, "done") == 0 || strcmp(name, "failed") == 0 || strcmp(name, "refused") == 0;
}

bool lam_follower_report(lam_self *self, const lam_follower *follower, const char *name,
                         float amount) {
    return follower && name && report(self, follower, lam_name_of(name), amount, is_closing(name));
}

/* If it refuses, the reason becomes the agent's cause. */
static bool refuses(lam_self *self, const lam_follower *follower, const lam_order *order,
                    float nerve, lam_cause cause) {
    const float morale = lam_expression_value(follower->morale, self->facts);
    if (isnan(morale)) {
        lam_self_fail(self, "the morale \"%s\" gives NaN", lam_expression_text(follower->morale));
        return false;
    }
    const float want = lam_clamp(1 - morale / follower->steady, 0, 1);
    if (nerve >= want * (1 - lam_clamp(order->urgency, 0, 1))) {
        return false;
    }
    if (self->tracing) {
        lam_self_because(self,
                         &(lam_reason){"refused", lam_world_name_text(self->world, order->name),
                                       cause, .measure = "morale", .value = morale});
    }
    return true;
}

lam_duty lam_follower_duty(const lam_self *self, const lam_follower *follower) {
    if (!follower) {
        return (lam_duty){0};
    }
    const lam_percept *target = lam_self_fact(self, follower->target.slot);
    const lam_order order = {
        name_in(self, follower->name),
        target->agent,
        target->position,
        target->velocity,
        target->radius,
        target->tick,
        number_of(self, follower),
        name_in(self, follower->given_to),
        lam_self_float(self, follower->urgency.slot),
        target->known && !target->visible,
        !target->known,
    };
    const follower_state *state = lam_self_state(self, follower->state);
    return (lam_duty){order, state->taken, lam_self_fact_cause(self, follower->name.slot)};
}

static void reconsider(lam_self *self, const lam_follower *follower, lam_agent group) {
    const follower_state *state = lam_self_state(self, follower->state);
    const bool is_orphan = state->from_group ? !lam_agent_equal(state->sender, group)
                                             : !lam_agent_is_null(state->sender) &&
                                                   !lam_agent_exists(self->world, state->sender);
    if (is_orphan) {
        show(self, follower, &(lam_order){0});
        return;
    }
    measure_target(self, follower);
    if (follower->morale) {
        const lam_duty duty = lam_follower_duty(self, follower);
        if (refuses(self, follower, &duty.order, state->nerve,
                    lam_self_expression_cause(self, follower->morale))) {
            lam_follower_report(self, follower, "refused", 1);
        }
    }
}

void lam_follower_refresh(lam_self *self, const lam_follower *follower) {
    if (!follower) {
        return;
    }
    *(bool *)lam_self_edit(self, follower->listening) = true;
    lam_name *role = lam_self_edit(self, follower->role);
    if (role->id == 0 && !is_under_orders(self, follower)) {
        return;
    }
    const follower_state *state = lam_self_state(self, follower->state);
    const lam_agent group = lam_agent_group(self->world, self->agent);
    if (!lam_agent_is_null(state->role_giver) && !lam_agent_equal(state->role_giver, group)) {
        *role = (lam_name){0};
    }
    if (is_under_orders(self, follower)) {
        reconsider(self, follower, group);
    }
}

static void warn_if_unheeded(lam_self *self, const lam_follower *follower) {
    const lami_cursor *cursor = lami_cursor_of(self);
    const lam_own_slot shown[] = {follower->target, follower->name, follower->given_to,
                                  follower->urgency, follower->number};
    for (uint32_t i = 0; i < LAM_COUNT(shown); i++) {
        if (!cursor || cursor->archetype->facts[shown[i].slot.id - 1].readers != 0) {
            return;
        }
    }
    lam_self_warn(self, "its group gives it orders, but nothing acts on them, so they will never "
                        "end; add the task `obey`, or a condition on `order.name`");
}

static bool take(lam_self *self, const lam_follower *follower, const lam_message *message) {
    const lam_order *order = message->payload;
    follower_state *state = lam_self_state(self, follower->state);
    const bool from_game = lam_agent_is_null(message->sender);
    const bool is_busy = is_under_orders(self, follower);
    const bool is_outranked = is_busy && !from_game && lam_agent_is_null(state->sender) &&
                              order->urgency <= lam_self_float(self, follower->urgency.slot);
    const float nerve = follower->morale ? lam_random_unit(self->random) : 0;
    if (is_outranked ||
        (follower->morale && refuses(self, follower, order, nerve, message->cause))) {
        answer(self, message->sender, order, lam_name_of("refused"));
        if (!is_busy) {
            state->sender = message->sender;
            state->closed_as = lam_name_of("refused");
            state->closed_number = order->number;
        }
        return false;
    }
    if (is_busy && !lam_agent_equal(state->sender, message->sender)) {
        lam_follower_report(self, follower, "refused", 1);
    }
    state->sender = message->sender;
    state->from_group =
        !from_game && lam_agent_equal(message->sender, lam_agent_group(self->world, self->agent));
    if (state->from_group) {
        warn_if_unheeded(self, follower);
    }
    state->closed_number = 0;
    state->nerve = nerve;
    state->taken++;
    if (self->tracing) {
        lam_self_because(self,
                         &(lam_reason){"accepted", lam_world_name_text(self->world, order->name),
                                       message->cause, message->sender});
    }
    show(self, follower, order);
    answer(self, message->sender, order, lam_name_of("accepted"));
    return true;
}

static bool hear_order(lam_self *self, const lam_follower *follower, const lam_message *message,
                       lam_news *news) {
    const lam_order *order = message->payload;
    follower_state *state = lam_self_state(self, follower->state);
    const bool same_sender = lam_agent_equal(state->sender, message->sender);
    if (order->name.id == 0) {
        const bool applies = same_sender && is_under_orders(self, follower);
        state->closed_number = same_sender ? 0 : state->closed_number;
        if (applies) {
            show(self, follower, &(lam_order){0});
            news->detail = lam_name_of("withdrawn");
        }
        return applies;
    }
    if (same_sender && order->number != 0 && order->number == number_of(self, follower)) {
        show_target(self, follower, order);
        return false;
    }
    if (same_sender && order->number != 0 && order->number == state->closed_number) {
        answer(self, message->sender, order, state->closed_as);
        return false;
    }
    return take(self, follower, message);
}

bool lam_follower_hear(lam_self *self, const lam_follower *follower, const lam_message *message,
                       lam_news *news) {
    const bool is_role = message->topic.id == LAM_TOPIC_ROLE.id;
    if (!follower || (!is_role && message->topic.id != LAM_TOPIC_ORDER.id)) {
        return true;
    }
    /* What a group posts to itself and all in it is not meant for the group. */
    if (lam_agent_equal(message->sender, self->agent)) {
        return false;
    }
    const lam_cause before = self->cause;
    self->cause = message->cause;
    bool is_news = true;
    if (is_role) {
        const lam_name role = ((const lam_event *)message->payload)->name;
        is_news = !lam_name_equal(role, name_in(self, follower->role));
        ((follower_state *)lam_self_state(self, follower->state))->role_giver = message->sender;
        *(lam_name *)lam_self_edit(self, follower->role) = role;
        lam_self_explain(self, follower->role);
    } else {
        is_news = hear_order(self, follower, message, news);
    }
    self->cause = before;
    return is_news;
}

/* ---- The task `report` ---- */

typedef struct report_plan {
    const lam_follower *follower;
    lam_name name;
    bool closes;
    const lam_expression *amount;
} report_plan;

static void compile_report(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_report_def *def = settings;
    lam_builder *builder = lam_compiler_builder(compiler);
    const char *name = lam_compiler_resolve(compiler, def->name);
    if (!builder) {
        return;
    }
    const lam_follower *follower =
        lam_builder_find_offer(builder, FOLLOWER_OFFER, lam_compiler_layer(compiler));
    if (!name || !*name) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a report needs a name, such as 'done'");
    } else if (!follower) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID,
                           "only the layer that takes this archetype's orders can report");
    } else {
        lam_compiler_caption(compiler, "%s", name);
        lam_compiler_define(compiler, LAM_TERMS_REPORTS, def->name);
        lam_compiler_mention(compiler, LAM_TERMS_AWAITED, def->name);
        lam_follower_heed(builder);
        *(report_plan *)plan =
            (report_plan){follower, lam_compiler_name(compiler, def->name), is_closing(name),
                          lam_compiler_expression(compiler, def->amount)};
    }
}

static lam_result update_report(lam_turn *turn, const void *plan) {
    const report_plan *made = plan;
    const float amount = lam_turn_value(turn, made->amount, 1);
    return !turn->failed &&
                   report(lam_turn_self(turn), made->follower, made->name, amount, made->closes)
               ? LAM_RESULT_SUCCEEDED
               : LAM_RESULT_FAILED;
}

lam_task_def lam_report_use(const lam_report_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_report_def, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_report_def, amount, LAM_SET_TEXT)},
    };
    static const lam_form form = {LAM_FORM("report", lam_report_def, settings), .main = "name"};
    static const lam_task_kind kind = {"report", &form, sizeof(report_plan), compile_report,
                                       .update = update_report};
    return (lam_task_def){&kind, def};
}
