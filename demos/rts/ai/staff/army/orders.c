#include "camp.h"

static const uint32_t first_key = 0x4D000000;
static const float new_order_gap = 0.7f; /* seconds, with full attention */
static const float reminder_gap = 3;
static const float least_attention = 0.2f;
static const float pressing = 0.75f; /* the urgency that does not wait for the desk to be clear */
static const uint32_t least_ranks = 4;
static const float same_place = 1.5f;

void camp_compile_task(lam_compiler *compiler, const char *target, camp_task *task) {
    lam_builder *builder = lam_compiler_builder(compiler);
    task->army = lam_compiler_kind(compiler)->user;
    task->name = lam_compiler_text(compiler, lam_compiler_kind(compiler)->name);
    task->place = target ? lam_compiler_text(compiler, target) : NULL;
    task->target = lam_compiler_target(compiler, target, NULL);
    if (builder) {
        task->order = lam_builder_bind(builder, "order", lam_percept_table());
        task->attention = lam_builder_bind(builder, "group.attention", lam_type_table(LAM_FLOAT));
    }
}

void camp_muster_own(const camp_task *task, const lam_self *self, census_band *band) {
    const uint32_t force = camp_force_of(task->army, self->agent);
    census_muster(task->army, force > 0 ? force : CAMP_ANY_FORCE, band);
}

static bool is_same(const game_order *first, const game_order *second) {
    return first->verb == second->verb && first->target == second->target &&
           (first->target != 0 || first->verb == GAME_HOLD ||
            camp_is_within(first->position, second->position, same_place));
}

static bool complies(const ledger_own *member, const game_order *order, float room) {
    const bool is_move = order->verb == GAME_MOVE || order->verb == GAME_ATTACK_MOVE;
    return is_same(&member->told.order, order) ||
           (is_move && member->told.order_count == 0 &&
            camp_is_within(member->told.thing.position, order->position, room));
}

/* A force that makes for its order's place does so because of the order, whatever it has met on the
 * way. One that turns aside does so because of its commander's last choice. */
static lam_cause explain(const camp_task *task, lam_self *self, uint32_t count) {
    const bool turns_aside =
        task->place && task->target.fact.id != task->order.id && self->cause.id != 0;
    static const char *const verbs[2][2] = {
        {"{agent} sent a soldier to {name}", "{agent} sent {value} soldiers to {name}"},
        {"{agent} sent a soldier to {name}, with the target {detail}",
         "{agent} sent {value} soldiers to {name}, with the target {detail}"}};
    const lam_reason reason = {verbs[turns_aside][count > 1],
                               task->name,
                               turns_aside ? self->cause : lam_self_fact_cause(self, task->order),
                               .measure = "soldiers",
                               .value = (float)count,
                               .detail = task->place};
    return lam_self_because_of(self, &reason, task->target.fact);
}

void orders_keep(const camp_task *task, lam_self *self, const census_band *band,
                 const orders_wish *wish) {
    camp *army = task->army;
    const desk *hands = army->office->desk;
    const uint32_t number = camp_force_of(army, self->agent);
    const uint32_t key = first_key + number * CAMP_PARTS + wish->part;
    camp_force *force = &army->forces[number];
    const bool is_new = !is_same(&force->given[wish->part], &wish->order);
    const float gap = (is_new ? new_order_gap : reminder_gap) /
                      lam_clamp(lam_self_float(self, task->attention), least_attention, 1);
    if (camp_seconds_since(army, force->asked[wish->part]) < gap ||
        (wish->urgency < pressing && !is_new && desk_slack(hands) < 1) ||
        (!is_new && desk_has(hands, key))) {
        return;
    }
    desk_request request = {{wish->order}, wish->urgency, .key = key};
    uint32_t count = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        if (!complies(band->members[i], &wish->order, band->room)) {
            game_select(&request.command.who, game_slot_of(band->members[i]->told.thing.id));
            count++;
        }
    }
    /* Stragglers hurry after the rest, rather than keep ranks among themselves. */
    if (count * 2 <= band->count || count < least_ranks) {
        request.command.order.shape = GAME_LOOSE;
    }
    if (count > 0) {
        force->given[wish->part] = wish->order;
        force->asked[wish->part] = self->tick;
        const lam_cause choice = self->cause;
        self->cause = explain(task, self, count);
        desk_ask(hands, self, &request);
        self->cause = choice;
    }
}
