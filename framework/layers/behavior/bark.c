/* The action "bark". An agent proposes a line in its update, the world's chorus admits it at the
 * barrier, and the agent learns of that from the same message as everyone else. */
#include "actions.h"
#include "settings.h"

#include <lamina/base/number.h>
#include <lamina/core/fact.h>
#include <lamina/core/news.h>
#include <lamina/core/resource.h>
#include <lamina/core/tap.h>
#include <lamina/layers/behavior/bark.h>

typedef struct bark_plan {
    const lam_barks *barks;
    lam_topic topic;
    float range;
    lam_own_slot saying;
    lam_state_slot state;
} bark_plan;

lam_topic lam_bark_topic(lam_world *world) {
    return lam_topic_mark_notice(
        world, lam_topic_declare(world, &(lam_topic_def){"bark", lam_bark_table()}));
}

const char *lam_bark_text(const lam_world *world, lam_agent agent) {
    const lam_bark *bark =
        lam_fact_get(world, agent, lam_fact_find(world, "bark"), lam_bark_table());
    /* A save may hold anything. */
    return bark && bark->text[LAM_BARK_LENGTH] == '\0' ? bark->text : "";
}

static void transfer_chorus(void *chorus, lam_archive *archive) {
    lam_chorus_transfer(chorus, archive);
}

static void destroy_chorus(void *chorus) {
    lam_chorus_destroy(chorus);
}

/* Made on first use, so that a world with no speakers has none to save. */
static lam_chorus *chorus_of(lam_world *world) {
    lam_resource_def def = {"chorus", "barks", .transfer = transfer_chorus,
                            .destroy = destroy_chorus};
    def.data = lam_resource_find(world, def.kind, def.name);
    if (def.data) {
        return def.data;
    }
    def.data = lam_chorus_create(lam_world_allocator(world), NULL);
    if (def.data && lam_resource_add(world, &def) != LAM_OK) {
        lam_chorus_destroy(def.data);
        return NULL;
    }
    return def.data;
}

static void declare(lam_builder *builder, const lam_action_setup *setup) {
    bark_plan *plan = setup->plan;
    plan->saying = lam_builder_fact(builder, "bark", lam_bark_table(), 1);
    plan->topic = lam_bark_topic(lam_builder_world(builder));
    if (plan->topic.id == 0) {
        const lam_error reason = *lam_world_error(lam_builder_world(builder));
        lam_builder_fail(builder, reason.status, "%s", reason.message);
    }
}

typedef struct bark_host {
    lam_builder *builder;
    const lam_action_setup *setup;
} bark_host;

static const bark_host *host_of(const lam_compiler *compiler) {
    return lam_compiler_host(compiler)->user;
}

static const lam_expression *host_expression(lam_compiler *compiler, const char *text) {
    return lam_builder_expression(host_of(compiler)->builder, text);
}

static lam_name host_name(lam_compiler *compiler, const char *text) {
    return lam_builder_name(host_of(compiler)->builder, text);
}

static lam_news host_news(lam_compiler *compiler, const char *text) {
    const bark_host *host = host_of(compiler);
    lam_topic topic;
    const lam_news news = lam_builder_news(host->builder, text, &topic);
    if (topic.id != 0) {
        lam_action_listen(host->builder, host->setup, topic);
    }
    return news;
}

static const char *name_text(void *world, lam_name name) {
    return lam_world_name_text(world, name);
}

static void release_barks(void *barks) {
    lam_barks_destroy(barks);
}

static void bind(lam_builder *builder, const lam_action_setup *setup) {
    static const lam_bark_def silent;
    const lam_bark_def *def = setup->settings ? setup->settings : &silent;
    bark_plan *plan = setup->plan;
    lam_world *world = lam_builder_world(builder);
    plan->range = read_length(builder, "range", def->range);
    lam_action_listen(builder, setup, plan->topic);
    lam_builder_posts(builder, plan->topic);

    bark_host host = {builder, setup};
    const lam_decider_host callbacks = {host_expression, .news = host_news, .name = host_name,
                                        .user = &host};
    const lam_barks_setup place = {chorus_of(world),
                                   .tick_rate = 1 / lam_world_tick_seconds(world),
                                   .allocator = *lam_world_allocator(world),
                                   .draft = lam_builder_draft(builder),
                                   .host = &callbacks,
                                   .name_text = name_text,
                                   .user = world};
    lam_error error = {0};
    lam_barks *barks = lam_barks_create(&def->barks, &place, &error);
    if (!place.chorus || error.status == LAM_NO_MEMORY) {
        lam_builder_fail(builder, LAM_NO_MEMORY, "out of memory");
    }
    if (barks && lam_builder_cleanup(builder, release_barks, barks)) {
        char name[2 * LAM_NAME_LENGTH];
        lam_format(name, sizeof name, "%s.speaker", setup->label);
        plan->barks = barks;
        plan->state = lam_builder_state(builder, name, lam_barks_state(barks), 1);
    }
}

static void hear(lam_self *self, const lam_activity *activity, const lam_message *message) {
    const bark_plan *plan = activity->plan;
    void *state = lam_self_state(self, plan->state);
    if (message->topic.id == plan->topic.id && lam_agent_equal(message->sender, self->agent)) {
        lam_bark *saying = lam_self_edit(self, plan->saying);
        memcpy(saying, message->payload, sizeof *saying);
        lam_self_explain(self, plan->saying);
        lam_barks_note(plan->barks, state, saying);
    } else {
        const lam_news news = lam_message_news(self->world, message);
        lam_barks_hear(plan->barks, state, &news);
    }
}

typedef struct proposal {
    const bark_plan *plan;
    lam_cause cause;
    lam_bark bark;
} proposal;

static void admit(lam_world *world, lam_agent agent, const void *data) {
    const proposal *wish = data;
    const bark_plan *plan = wish->plan;
    if (lam_agent_exists(world, agent) && lam_barks_admit(plan->barks, &wish->bark)) {
        const lam_body *body = lam_agent_body(world, agent);
        const lam_address to = body && plan->range > 0 ? lam_to_area(body->position, plan->range)
                                                       : lam_to_agent(agent);
        lam_bus_post(world, &(lam_post){plan->topic, to, LAM_PAYLOAD(wish->bark), .sender = agent,
                                        .cause = wish->cause});
    }
}

static void record_choice(lam_turn *turn, const lam_choice *choice) {
    lam_self *self = turn->user;
    lam_self_because(self, &(lam_reason){choice->verb, choice->name,
                                         lam_self_expression_cause(self, choice->condition)});
}

static void fall_silent(lam_self *self, const lam_activity *activity, lam_result result) {
    (void)result;
    memset(lam_self_edit(self, ((const bark_plan *)activity->plan)->saying), 0, sizeof(lam_bark));
}

static lam_result update(lam_self *self, const lam_activity *activity) {
    const bark_plan *plan = activity->plan;
    const lam_bark *saying = lam_self_fact(self, plan->saying.slot);
    if (saying->situation.id != 0 &&
        self->tick - saying->tick > lam_ticks_in(saying->seconds, self->tick_seconds)) {
        fall_silent(self, activity, LAM_RESULT_SUCCEEDED);
    }
    lam_error error;
    lam_turn turn = {self->facts,    lam_self_state(self, plan->state),
                     self->tick,     self->random,
                     .user = self,   .on_choice = self->tracing ? record_choice : NULL,
                     .error = &error};
    lam_bark bark;
    if (lam_barks_propose(plan->barks, &turn, &bark)) {
        const proposal wish = {plan, self->cause, bark};
        lam_self_defer(self, admit, &wish, sizeof wish);
    } else if (turn.failed) {
        lam_self_fail(self, "%s", error.message);
    }
    return LAM_RESULT_RUNNING;
}

lam_status lami_register_bark_action(lam_world *world) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_bark_def, barks, LAM_SET_STRUCT), LAM_HELD_INLINE,
         .form_of = lam_barks_form},
        {LAM_SETTING(lam_bark_def, range, LAM_SET_NUMBER)},
    };
    static const lam_form form = {LAM_FORM("bark", lam_bark_def, settings)};
    static const lam_action_def action = {"bark",
                                          .plan_size = sizeof(bark_plan),
                                          .declare = declare,
                                          .bind = bind,
                                          .update = update,
                                          .stop = fall_silent,
                                          .hear = hear,
                                          .form = &form};
    return lam_action_register(world, &action);
}
