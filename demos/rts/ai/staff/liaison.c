#include "liaison.h"

#include "army/army.h"
#include "general/household.h"

#include <lamina/core/fact.h>
#include <lamina/core/standard.h>
#include <lamina/layers/tactics.h>

#include <string.h>

static const lam_field presence_fields[] = {
    LAM_FIELD(liaison_presence, token, LAM_UINT32),
    LAM_FIELD(liaison_presence, brain, LAM_NAME),
    LAM_FIELD(liaison_presence, requests, LAM_UINT32),
};
static const lam_table presence_table = LAM_TABLE(liaison_presence, presence_fields);

static const lam_field directive_fields[] = {
    LAM_FIELD(liaison_directive, token, LAM_UINT32),
    LAM_FIELD(liaison_directive, brain, LAM_NAME),
    LAM_FIELD(liaison_directive, stance, LAM_NAME),
    LAM_FIELD(liaison_directive, urgency, LAM_FLOAT),
    LAM_FIELD(liaison_directive, aggression, LAM_FLOAT),
    LAM_FIELD(liaison_directive, guile, LAM_FLOAT),
    LAM_FIELD(liaison_directive, caution, LAM_FLOAT),
    LAM_FIELD(liaison_directive, anger, LAM_FLOAT),
    LAM_FIELD(liaison_directive, fear, LAM_FLOAT),
    LAM_FIELD(liaison_directive, pride, LAM_FLOAT),
    LAM_FIELD(liaison_directive, economy, LAM_FLOAT),
    LAM_FIELD(liaison_directive, defence, LAM_FLOAT),
    LAM_FIELD(liaison_directive, attack, LAM_FLOAT),
    LAM_FIELD(liaison_directive, research, LAM_FLOAT),
};
static const lam_table directive_table = LAM_TABLE(liaison_directive, directive_fields);

static const lam_field record_fields[] = {
    LAM_FIELD(liaison_record, in_command, LAM_BOOL),
    LAM_FIELD(liaison_record, token, LAM_UINT32),
    LAM_FIELD(liaison_record, brain, LAM_NAME),
    LAM_FIELD(liaison_record, takeovers, LAM_UINT32),
    LAM_FIELD(liaison_record, lapses, LAM_UINT32),
    LAM_FIELD(liaison_record, ticks, LAM_UINT32),
};
static const lam_table record_table = LAM_TABLE(liaison_record, record_fields);

/* What strategy writes and others read: the marshal, the taunts and the spectator's panel. */
static const struct carried_fact {
    const char *name;
    size_t offset; /* in a directive */
    bool is_trait;
} carried[] = {
    {"aggression", offsetof(liaison_directive, aggression), true},
    {"guile", offsetof(liaison_directive, guile), true},
    {"caution", offsetof(liaison_directive, caution), true},
    {"anger", offsetof(liaison_directive, anger)},
    {"fear", offsetof(liaison_directive, fear)},
    {"pride", offsetof(liaison_directive, pride)},
    {"effort.economy", offsetof(liaison_directive, economy)},
    {"effort.defence", offsetof(liaison_directive, defence)},
    {"effort.attack", offsetof(liaison_directive, attack)},
    {"effort.research", offsetof(liaison_directive, research)},
};

static const char *const accounts[HOUSEHOLD_ACCOUNTS] = {"wants1", "wants2", "wants3", "wants4",
                                                         "wants5", "wants6", "wants7", "wants8"};

static float *number_in(liaison_directive *directive, const struct carried_fact *fact) {
    return (void *)((char *)directive + fact->offset);
}

/* ---- Wiring ---- */

static lam_status wire(staff *office) {
    lam_world *world = office->world;
    if (office->share == STAFF_WHOLE) {
        return LAM_OK;
    }
    bool wired =
        lam_signal_declare(world, &(lam_signal_def){"presence", &presence_table}).id != 0 &&
        lam_signal_declare(world, &(lam_signal_def){"directive", &directive_table}).id != 0;
    for (uint32_t i = 0; wired && i < HOUSEHOLD_ACCOUNTS; i++) {
        wired =
            lam_signal_declare(world, &(lam_signal_def){accounts[i], &town_wants_table}).id != 0;
    }
    return wired ? LAM_OK : lam_world_error(world)->status;
}

/* In the far world a courier stands in for the marshal. It only holds the order. */
static lam_status appoint(staff *office) {
    lam_world *world = office->world;
    if (office->share == STAFF_WHOLE) {
        return LAM_OK;
    }
    if (office->share == STAFF_FAR) {
        const lam_archetype kind = lam_archetype_create(
            world, &(lam_archetype_def){
                       "courier", .layers = {lam_tactics_use(&(lam_tactics_def){.interval = 0})}});
        office->courier = kind.id != 0 ? lam_agent_spawn(world, kind, NULL) : (lam_agent){0};
        if (lam_agent_is_null(office->courier) ||
            lam_agent_join(world, office->courier, office->general) != LAM_OK) {
            return lam_world_error(world)->status;
        }
    }
    return lam_agent_set_id(world, office->general, LIAISON_ID);
}

const staff_part liaison_part = {wire, .appoint = appoint};

void liaison_adjust(void *user, lam_archetype_def *def) {
    const staff *office = user;
    lam_layer_use *spare = NULL;
    for (lam_layer_use *use = def->layers; use < def->layers + LAM_MAX_LAYERS; use++) {
        const char *away = office->share == STAFF_FAR ? "tactics behavior" : "strategy";
        if (!use->layer || strstr(away, use->layer)) {
            *use = (lam_layer_use){0};
            spare = use;
        }
    }
    if (office->share == STAFF_NEAR && spare) {
        spare->layer = liaison_layer.name;
    }
    lam_data_add_source(def, &(lam_source_def){LIAISON_SOURCE, LIAISON_SIGNALS});
    def->game_reads = office->share == STAFF_FAR ? "wants" : def->game_reads;
}

/* ---- Checks ---- */

static const char *check_wants(const model_rules *rules, const town_wants *wants) {
    if (wants->need_count > WANTS_NEEDS) {
        return "an account has too many needs";
    }
    if (wants->weight < 0 || wants->weight > 1) {
        return "an account's weight is not from 0 to 1";
    }
    for (const town_need *need = wants->needs; need < wants->needs + wants->need_count; need++) {
        if (need->what < TREE_ITEMS ? tree_recipe(rules, need->what)->makers == 0
                                    : need->what >= TREE_ITEMS + TOWN_ROLES) {
            return "a need is for something that cannot be made";
        }
    }
    return NULL;
}

const char *liaison_check(const staff *office, lam_signal signal, const void *value) {
    const char *name = lam_signal_name(office->world, signal);
    if (strcmp(name, "presence") == 0) {
        return ((const liaison_presence *)value)->token == 0 ? "a general needs a token" : NULL;
    }
    if (strcmp(name, "directive") != 0) {
        return check_wants(&office->rules, value);
    }
    const float most = 100; /* far beyond any temper, and far short of overflowing a formula */
    liaison_directive directive = *(const liaison_directive *)value;
    for (uint32_t i = 0; i < LAM_COUNT(carried); i++) {
        if (fabsf(*number_in(&directive, &carried[i])) > most) {
            return "a trait, mood or effort is beyond 100";
        }
    }
    return directive.urgency < 0 || directive.urgency > 1 ? "an urgency is not from 0 to 1" : NULL;
}

/* ---- The layer, in the game ---- */

typedef struct liaison_plan {
    const staff *office;
    lam_signal directive, accounts[HOUSEHOLD_ACCOUNTS];
    lam_source sources[HOUSEHOLD_ACCOUNTS];
    lam_shifted_trait facts[LAM_COUNT(carried)]; /* only a trait has a `base` */
    lam_own_slot record;
    lam_state_slot causes; /* of each account's needs */
    lam_fact order, listening;
} liaison_plan;

static void declare(lam_builder *builder, const void *def) {
    liaison_plan *plan = lam_builder_plan(builder);
    const lam_signal wants = lam_builder_signal(builder, "wants");
    (void)def;
    plan->office = staff_of(lam_builder_world(builder));
    plan->directive = lam_builder_signal(builder, "directive");
    lam_builder_reads(builder, plan->directive);
    for (uint32_t i = 0; i < HOUSEHOLD_ACCOUNTS; i++) {
        plan->accounts[i] = lam_builder_signal(builder, accounts[i]);
        plan->sources[i] = lam_builder_source(builder, wants, accounts[i], WANTS_OF_STRATEGY);
        lam_builder_reads(builder, plan->accounts[i]);
    }
    for (uint32_t i = 0; i < LAM_COUNT(carried); i++) {
        if (carried[i].is_trait) {
            plan->facts[i] = lam_builder_shift(builder, carried[i].name);
        } else {
            plan->facts[i].shifted =
                lam_builder_fact(builder, carried[i].name, lam_type_table(LAM_FLOAT), 1);
        }
    }
    plan->record = lam_builder_fact(builder, "liaison", &record_table, 1);
    plan->causes = lam_builder_state(builder, "causes", lam_type_table(LAM_CAUSE),
                                     HOUSEHOLD_ACCOUNTS * WANTS_NEEDS);
    plan->order = lam_builder_watch(builder, "order.name");
    plan->listening = lam_builder_watch(builder, "order.listening");
    lam_builder_posts(builder, LAM_TOPIC_ORDER);
    lam_builder_note(builder, "stands in for the strategy layer, which runs in another process");
}

static void pass_on_account(lam_self *self, uint32_t index) {
    const liaison_plan *plan = self->plan;
    lam_cause *causes =
        (lam_cause *)lam_self_state(self, plan->causes) + (size_t)index * WANTS_NEEDS;
    town_wants wants;
    const lam_winner far = lam_self_read(self, plan->accounts[index], LAM_PAYLOAD(wants));
    /* The rules may have been edited since it came. */
    if (!far.source || check_wants(&plan->office->rules, &wants)) {
        return;
    }
    for (uint32_t i = 0; self->tracing && i < wants.need_count; i++) {
        const lam_reason reason = {"needed", lam_world_name_text(self->world, wants.needs[i].name),
                                   far.cause};
        wants.needs[i].cause = causes[i] = lam_self_because_still(self, &reason, causes[i]);
    }
    self->cause = far.cause;
    lam_self_write(self, plan->sources[index], &(lam_write){LAM_PAYLOAD(wants)});
}

/* With no stance, this withdraws the order. */
static void order_marshal(lam_self *self, lam_name stance, float urgency) {
    const liaison_plan *plan = self->plan;
    const lam_agent marshal = army_marshal(plan->office);
    const lam_name *given =
        lam_fact_get(self->world, marshal, plan->order, lam_type_table(LAM_NAME));
    if (!given || lam_name_equal(*given, stance) ||
        !lam_fact_get_bool(self->world, marshal, plan->listening)) {
        return;
    }
    const lam_reason reason = {stance.id != 0 ? "ordered" : "withdrew its order",
                               lam_world_name_text(self->world, stance), self->cause, marshal};
    const lam_order order = {stance, .urgency = urgency, .aimless = true};
    lam_self_because(self, &reason);
    lam_self_post(self, &(lam_post){LAM_TOPIC_ORDER, lam_to_agent(marshal), LAM_PAYLOAD(order)});
}

static void keep_record(liaison_record *record, const liaison_directive *directive, bool is_live) {
    record->takeovers += is_live && (!record->in_command || record->token != directive->token);
    record->lapses += !is_live && record->in_command;
    record->in_command = is_live;
    if (is_live) {
        record->token = directive->token;
        record->brain = directive->brain;
        record->ticks++;
    }
}

static void update(lam_self *self) {
    const liaison_plan *plan = self->plan;
    while (lam_self_next(self)) {
        liaison_directive directive;
        const lam_winner far = lam_self_read(self, plan->directive, LAM_PAYLOAD(directive));
        keep_record(lam_self_edit(self, plan->record), &directive, far.source != NULL);
        for (uint32_t i = 0; i < LAM_COUNT(carried); i++) {
            *(float *)lam_self_edit(self, plan->facts[i].shifted) =
                carried[i].is_trait && !far.source ? lam_self_float(self, plan->facts[i].base)
                                                   : *number_in(&directive, &carried[i]);
        }
        self->cause = far.cause;
        order_marshal(self, directive.stance, directive.urgency);
        for (uint32_t i = 0; far.source && i < HOUSEHOLD_ACCOUNTS; i++) {
            pass_on_account(self, i);
        }
    }
}

static void stop(lam_self *self) {
    order_marshal(self, (lam_name){0}, 0);
}

const lam_layer_def liaison_layer = {"liaison",    sizeof(liaison_plan),
                                     declare,      .update = update,
                                     .stop = stop, .file = "demos/rts/ai/staff/liaison.c"};

liaison_presence liaison_presence_of(const staff *office) {
    liaison_presence presence;
    lam_signal_read(office->world, office->general, lam_signal_find(office->world, "presence"),
                    LAM_PAYLOAD(presence));
    return presence;
}

liaison_record liaison_record_of(const staff *office) {
    const liaison_record *record = lam_fact_get(
        office->world, office->general, lam_fact_find(office->world, "liaison"), &record_table);
    return record ? *record : (liaison_record){0};
}

/* ---- In the far process ---- */

/* A NULL value withdraws it. */
static lam_status say(const staff *office, const char *name, const void *value, size_t size) {
    const lam_signal signal = lam_signal_find(office->world, name);
    return value ? lam_signal_write(office->world, office->general, signal, LIAISON_SOURCE,
                                    &(lam_write){value, size})
                 : lam_signal_withdraw(office->world, office->general, signal, LIAISON_SOURCE);
}

/* The game cannot know what a general calls its accounts, so they travel by number. */
static lam_status say_accounts(const staff *office) {
    const lam_signal wants = lam_signal_find(office->world, "wants");
    lam_status status = LAM_OK;
    uint32_t count = 0;
    lam_source_info source;
    for (uint32_t i = 0; status == LAM_OK && count < HOUSEHOLD_ACCOUNTS &&
                         lam_signal_inspect(office->world, office->general, wants, i, &source);
         i++) {
        if (source.standing == LAM_STANDING_WINNING || source.standing == LAM_STANDING_SUPPRESSED) {
            status = say(office, accounts[count++], source.value, sizeof(town_wants));
        }
    }
    while (status == LAM_OK && count < HOUSEHOLD_ACCOUNTS) {
        status = say(office, accounts[count++], NULL, 0);
    }
    return status;
}

lam_status liaison_speak(const staff *office, const liaison_presence *presence, bool commands) {
    const lam_world *world = office->world;
    lam_status status = say(office, "presence", presence, sizeof *presence);
    if (status != LAM_OK || !commands) {
        return status;
    }
    const lam_name *stance = lam_fact_get(
        world, office->courier, lam_fact_find(world, "order.name"), lam_type_table(LAM_NAME));
    liaison_directive directive = {
        presence->token, presence->brain, stance ? *stance : (lam_name){0},
        lam_fact_get_float(world, office->courier, lam_fact_find(world, "order.urgency"))};
    for (uint32_t i = 0; i < LAM_COUNT(carried); i++) {
        *number_in(&directive, &carried[i]) =
            lam_fact_get_float(world, office->general, lam_fact_find(world, carried[i].name));
    }
    status = say(office, "directive", LAM_PAYLOAD(directive));
    return status == LAM_OK ? say_accounts(office) : status;
}
