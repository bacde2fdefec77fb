/* The task `post`. */
#include <lamina/core/decision.h>

typedef struct post_plan {
    lam_topic topic;
    lam_post_audience to;
    float range;
    float delay;
    size_t size;
} post_plan;

static void compile_post(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_post_def *def = settings;
    lam_builder *builder = lam_compiler_builder(compiler);
    if (!builder) {
        return;
    }
    const char *topic = lam_compiler_resolve(compiler, def->topic);
    post_plan *plan = memory;
    plan->topic = lam_builder_topic(builder, topic);
    plan->to = def->to;
    plan->range = lam_compiler_number(compiler, "range", &def->range, 0, LAM_MAX_LENGTH);
    plan->delay = lam_compiler_number(compiler, "delay", &def->delay, 0, 1e6f);
    if ((uint32_t)def->to > LAM_POST_TO_GAME) {
        lam_compiler_fault(compiler, &def->to, LAM_INVALID, "'to' is no lam_post_audience");
    } else if ((def->to == LAM_POST_TO_NEARBY) != (def->range > 0)) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "'to: nearby' and 'range' need each other");
    }
    if (plan->topic.id != 0) {
        const lam_table *table = lam_topic_table(lam_builder_world(builder), plan->topic);
        plan->size = table ? table->size : 0;
        lam_builder_posts(builder, plan->topic);
    }
    lam_compiler_caption(compiler, "%s", topic ? topic : "");
}

static lam_result update_post(lam_turn *turn, const void *memory) {
    static const uint64_t zeros[LAM_MAX_PAYLOAD / sizeof(uint64_t)];
    const post_plan *plan = memory;
    lam_self *self = lam_turn_self(turn);
    const bool is_group = !lam_agent_body(self->world, self->agent);
    const lam_agent group = is_group ? self->agent : lam_agent_group(self->world, self->agent);
    const lam_address addresses[] = {
        [LAM_POST_TO_SELF] = lam_to_agent(self->agent),
        [LAM_POST_TO_GROUP] = lam_to_group(group),
        [LAM_POST_TO_NEARBY] = lam_to_area(self->body->position, plan->range),
        [LAM_POST_TO_ALL] = lam_to_all(),
        [LAM_POST_TO_GAME] = lam_to_game(),
    };
    if (plan->to == LAM_POST_TO_GROUP && group.generation == 0) {
        return LAM_RESULT_FAILED;
    }
    const lam_post post = {plan->topic, addresses[plan->to], plan->size > 0 ? zeros : NULL,
                           plan->size, plan->delay};
    return lam_self_post(self, &post).id != 0 ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

lam_task_def lam_post_use(const lam_post_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_post_def, topic, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_post_def, to, LAM_SET_CHOICE), .choices = "self group nearby all game"},
        {LAM_SETTING(lam_post_def, range, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_post_def, delay, LAM_SET_NUMBER)},
    };
    static const lam_form form = {LAM_FORM("post", lam_post_def, settings), .main = "topic"};
    static const lam_task_kind kind = {"post", &form, sizeof(post_plan), compile_post,
                                       .update = update_post};
    return (lam_task_def){&kind, def};
}
