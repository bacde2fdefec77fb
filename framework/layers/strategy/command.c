/* The task `order`. */
#include "plan.h"

#include <string.h>

typedef struct addressee {
    lam_name role;
    bool in_play; /* a role of the play around the order, rather than a standing one */
} addressee;

typedef struct command_plan {
    lam_name order;
    const char *text;
    addressee *to;
    uint32_t to_count;
    bool optional; /* none of its roles needs anyone */
    const play_plan *play;
    lam_target_slot target;
    float lead;
    lam_vec2 offset;
    const lam_expression *urgency;
    bool any;
    bool keep;
    uint32_t run;
} command_plan;

/* How those that it is for stand. */
typedef struct tally {
    uint32_t busy; /* with it, or with another order ahead of it */
    uint32_t done;
    uint32_t failed;
} tally;

static const lam_role_need *find_role(const cast_plan *cast, const char *name, lam_hint *hint) {
    for (uint32_t i = 0; i < cast->count; i++) {
        if (strcmp(cast->roles[i].text, name) == 0) {
            return &cast->needs[i];
        }
        lam_hint_offer(hint, cast->roles[i].text);
    }
    return NULL;
}

static void compile_addressees(lam_compiler *compiler, const strategy_plan *layer,
                               const char *given, command_plan *command) {
    const char *list = lam_compiler_resolve(compiler, given);
    uint32_t count = 0;
    lam_word word;
    for (const char *rest = list; lam_word_next(&rest, &word);) {
        count++;
    }
    command->to = lam_compiler_allocate(compiler, count, sizeof *command->to);
    command->optional = count > 0;
    while (command->to && lam_word_next(&list, &word)) {
        lam_hint hint = {word.text};
        const lam_role_need *part =
            command->play ? find_role(&command->play->cast, word.text, &hint) : NULL;
        const lam_role_need *need = part ? part : find_role(&layer->cast, word.text, &hint);
        if (!need) {
            lam_compiler_fault(compiler, given, LAM_NOT_FOUND, "there is no role '%s'%s", word.text,
                               *lam_hint_text(&hint) ? lam_hint_text(&hint)
                                                     : "; list it under `roles`, or leave `to` out "
                                                       "to order everyone");
        }
        command->optional = command->optional && need && need->least == 0;
        command->to[command->to_count++] = (addressee){lam_name_of(word.text), part != NULL};
    }
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_probe(compiler, NULL, NULL);
    const lam_command_def *def = settings;
    const strategy_plan *layer = lami_strategy_plan(compiler);
    const char *order = lam_compiler_resolve(compiler, def->order);
    command_plan *command = plan;
    if (!layer) {
        return;
    }
    if (!order || !*order) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "an order needs a name");
        return;
    }
    lam_compiler_shape(compiler, order);
    command->order = lam_compiler_name(compiler, def->order);
    lam_compiler_define(compiler, LAM_TERMS_ORDERS, def->order);
    lam_compiler_mention(compiler, LAM_TERMS_OBEYED, def->order);
    if (lam_compiler_is_once(compiler)) {
        lam_compiler_fault(compiler, NULL, LAM_SUSPECT,
                           "a task here gets one turn, so the order would be withdrawn as it is "
                           "given; put it under `do`");
    }
    command->text = lam_compiler_text(compiler, order);
    command->play = layer->open_play;
    compile_addressees(compiler, layer, def->to, command);
    command->target = lam_compiler_target(compiler, def->target, def->point);
    command->lead = lam_compiler_number(compiler, "lead", &def->lead, 0, LONGEST_SECONDS);
    const float most = LAM_MAX_LENGTH;
    command->offset.x = lam_compiler_number(compiler, "offset", &def->offset.x, -most, most);
    command->offset.y = lam_compiler_number(compiler, "offset", &def->offset.y, -most, most);
    command->urgency = lam_compiler_bounded(compiler, "urgency", def->urgency, 0, 1);
    command->any = def->any;
    command->keep = def->keep;
    command->run = lam_compiler_state(compiler, "run", lam_type_table(LAM_UINT32), 1);
    if (!def->target && !def->point &&
        (def->lead != 0 || def->offset.x != 0 || def->offset.y != 0)) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "`lead` and `offset` need a target");
    }
    lam_compiler_caption(compiler, "%s%s%s%s%s", order, def->to ? " to " : "",
                         def->to ? def->to : "", *command->target.name ? " at " : "",
                         command->target.name);
}

static void start(lam_turn *turn, const void *plan) {
    *(uint32_t *)lam_turn_state(turn, ((const command_plan *)plan)->run) =
        lami_strategy_draw_number(lam_turn_self(turn));
}

static void aim_order(const lam_self *self, const command_plan *command, const lam_percept *seen,
                      lam_order *order) {
    order->target = seen->agent;
    order->position = seen->position;
    order->velocity = seen->velocity;
    order->radius = seen->radius;
    order->tick = seen->tick;
    order->remembered = seen->known && !seen->visible;
    order->aimless = !seen->known;
    if (command->lead == 0 && lam_vec2_length_squared(command->offset) == 0) {
        return;
    }
    const bool moves = lam_vec2_length_squared(seen->velocity) > 0;
    const lam_vec2 ahead = moves ? lam_vec2_normalize(seen->velocity) : lam_vec2_make(1, 0);
    const lam_vec2 place = lam_vec2_add(lam_self_foresee(self, seen, command->lead),
                                        lam_vec2_rotate(command->offset, ahead));
    order->target = (lam_agent){0};
    order->position = lam_plane_wrap(self->plane, place);
    order->radius = 0;
    order->tick = 0;
}

/* Whether the order is for this member, and if so by which role. */
static bool is_addressed(const command_plan *command, uint32_t play, const seat *member,
                         lam_name *role) {
    *role = member->play != 0 ? member->part.role : member->standing.role;
    for (uint32_t i = 0; i < command->to_count; i++) {
        const addressee *to = &command->to[i];
        *role = to->role;
        if (to->in_play ? member->play == play && lam_name_equal(member->part.role, to->role)
                        : lam_name_equal(member->standing.role, to->role)) {
            return true;
        }
    }
    return command->to_count == 0 && (play == 0 || member->play == play);
}

static bool is_same_vector(lam_vec2 first, lam_vec2 second) {
    return first.x == second.x && first.y == second.y;
}

/* Looking at the member, rather than remembering what was sent, mends any message that was lost. */
static bool knows_order(const lam_self *self, lam_agent member, const lam_order *order) {
    const strategy_plan *layer = self->plan;
    const lam_world *world = self->world;
    const uint32_t *number =
        lam_fact_get(world, member, layer->order_number, lam_type_table(LAM_UINT32));
    const lam_percept *seen = lam_fact_get(world, member, layer->order_target, lam_percept_table());
    return number && seen && *number == order->number &&
           lam_fact_get_float(world, member, layer->order_urgency) == order->urgency &&
           seen->known != order->aimless &&
           (order->aimless ||
            (seen->tick == order->tick && seen->radius == order->radius &&
             seen->visible != order->remembered && lam_agent_equal(seen->agent, order->target) &&
             is_same_vector(seen->position, order->position) &&
             is_same_vector(seen->velocity, order->velocity)));
}

static void send(lam_self *self, const command_plan *command, seat *member,
                 const lam_order *order) {
    const lam_cause choice = self->cause;
    if (member->cause.id == 0) {
        const lam_reason reason = {"ordered", command->text, .subject = member->agent};
        member->cause = lam_self_because_of(self, &reason, command->target.fact);
    }
    self->cause = member->cause;
    lam_self_post(self,
                  &(lam_post){LAM_TOPIC_ORDER, lam_to_agent(member->agent), LAM_PAYLOAD(*order)});
    self->cause = choice;
    member->has_order = true;
}

/* Urgency and then age rank all orders, so no two can each wait for a member that the other has. */
static bool outranks(uint32_t run, float urgency, uint32_t other, float others_urgency) {
    return other == 0 || other == run ||
           (urgency != others_urgency ? urgency > others_urgency : run < other);
}

/* If it cannot have the member, it waits in line. */
static bool try_to_take(seat *member, uint32_t run, float urgency) {
    if (member->command != run && !outranks(run, urgency, member->waiter, member->waiter_urgency)) {
        return false;
    }
    if (outranks(run, urgency, member->command, member->urgency) ||
        (member->play != 0 && member->command_play != member->play)) {
        return true;
    }
    member->waiter = run;
    member->waiter_urgency = urgency;
    return false;
}

static void command_member(lam_self *self, const command_plan *command, uint32_t run, seat *member,
                           lam_order *order) {
    const bool has_ended = member->status == LAM_MEMBER_DONE || member->status == LAM_MEMBER_FAILED;
    const bool is_new =
        member->command != run || (has_ended ? command->keep && self->scheduled
                                             : !lam_name_equal(member->given_as, order->role));
    if (is_new) {
        member->command = run;
        member->order = order->name;
        member->given_as = order->role;
        member->number = lami_strategy_draw_number(self);
        member->status = LAM_MEMBER_ORDERED;
        member->cause = (lam_cause){0};
    }
    member->command_renewed = true;
    member->urgency = order->urgency;
    order->number = member->number;
    if (is_new || (!has_ended && !knows_order(self, member->agent, order))) {
        send(self, command, member, order);
    }
}

static tally command_all(lam_turn *turn, const command_plan *command, lam_order *order) {
    lam_self *self = lam_turn_self(turn);
    const uint32_t run = *(const uint32_t *)lam_turn_state(turn, command->run);
    const uint32_t play =
        command->play ? *(const uint32_t *)lam_turn_state(turn, command->play->run) : 0;
    const seating all = seating_of(self);
    tally counted = {0};
    for (seat *member = all.seats; member != all.seats + all.count; member++) {
        const bool is_for_it =
            is_addressed(command, play, member, &order->role) && !is_resting(member, self->tick);
        const bool is_engaged = member->play != 0 && member->play != play;
        if (member->command == run && (!is_for_it || is_engaged)) {
            lami_seat_clear_order(member);
        }
        if (!is_for_it) {
            continue;
        }
        if (is_engaged || !try_to_take(member, run, order->urgency)) {
            counted.busy++;
            continue;
        }
        member->command_play = play;
        command_member(self, command, run, member, order);
        counted.done += member->status == LAM_MEMBER_DONE;
        counted.failed += member->status == LAM_MEMBER_FAILED;
        counted.busy += member->status <= LAM_MEMBER_ACCEPTED;
    }
    return counted;
}

static lam_result update(lam_turn *turn, const void *plan) {
    const command_plan *command = plan;
    const lam_self *self = lam_turn_self(turn);
    const lam_percept seen = lam_self_target(self, &command->target);
    if (!seen.known && command->target.kind != LAM_TARGET_NONE) {
        return command->keep ? LAM_RESULT_RUNNING : LAM_RESULT_FAILED;
    }
    lam_order order = {command->order,
                       .urgency = lam_clamp(lam_turn_value(turn, command->urgency, 0), 0, 1)};
    if (turn->failed) {
        return LAM_RESULT_FAILED;
    }
    aim_order(self, command, &seen, &order);
    const tally counted = command_all(turn, command, &order);
    if (command->keep) {
        return LAM_RESULT_RUNNING;
    }
    if (command->any ? counted.done > 0 : counted.failed > 0) {
        return command->any ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
    }
    if (counted.busy > 0) {
        return LAM_RESULT_RUNNING;
    }
    return counted.done > 0 || (command->optional && counted.failed == 0) ? LAM_RESULT_SUCCEEDED
                                                                          : LAM_RESULT_FAILED;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    const uint32_t run = *(const uint32_t *)lam_turn_state(turn, ((const command_plan *)plan)->run);
    const seating all = seating_of(lam_turn_self(turn));
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.seats[i].command == run) {
            lami_seat_clear_order(&all.seats[i]);
        }
    }
}

lam_task_def lam_command_use(const lam_command_def *def) {
    static const lam_task_kind kind = {
        "order", &lami_command_form, sizeof(command_plan), compile, start, update, stop};
    return (lam_task_def){&kind, def};
}
