/* What the layer offers to actions. */
#include "stack.h"

#include <lamina/core/resource.h>

#include <stdio.h>

lam_status lam_action_register(lam_world *world, const lam_action_def *def) {
    if (!world) {
        return LAM_INVALID;
    }
    if (!def || !def->name || !def->update) {
        return lam_world_report(world, LAM_INVALID, "an action needs a name and an `update`");
    }
    if (def->channels > ALL_CHANNELS || (def->optional & ~def->channels) != 0) {
        return lam_world_report(world, LAM_INVALID,
                                "action '%s': `channels` must be bits of lam_channel, and "
                                "`optional` some of those",
                                def->name);
    }
    lam_error reason;
    if (def->state && lam_table_check(def->state, &reason) != LAM_OK) {
        return lam_world_report(world, reason.status, "action '%s': %s", def->name, reason.message);
    }
    return lam_code_register(world, ACTION_KIND, def->name, def, sizeof *def);
}

void lam_action_listen(lam_builder *builder, const lam_action_setup *setup, lam_topic topic) {
    step_topic **link = &setup->detail->topics;
    for (; *link; link = &(*link)->next) {
        if ((*link)->topic.id == topic.id) {
            return;
        }
    }
    step_topic *added = lam_builder_allocate(builder, 1, sizeof *added);
    if (added) {
        char name[2 * LAM_NAME_LENGTH + 2];
        const char *topic_name = lam_topic_name(lam_builder_world(builder), topic);
        if (*topic_name) {
            snprintf(name, sizeof name, "%s.%s", setup->label, topic_name);
        } else {
            /* One that is taken on trust has only its number. */
            snprintf(name, sizeof name, "%s.%lu", setup->label, (unsigned long)topic.id);
        }
        *added = (step_topic){topic, lam_builder_subscription(builder, topic, name)};
        *link = added;
    }
}

lam_source lami_entry_source(lam_builder *builder, entry_plan *entry, lam_signal signal) {
    for (const entry_source *own = entry->sources; own; own = own->next) {
        if (own->signal.id == signal.id) {
            return own->source;
        }
    }
    const lam_source source = lam_builder_source(builder, signal, entry->text, entry->priority);
    entry_source *added = lam_builder_allocate(builder, 1, sizeof *added);
    if (added) {
        *added = (entry_source){signal, source, .next = entry->sources};
        entry->sources = added;
    }
    return source;
}

lam_source lam_action_source(lam_builder *builder, const lam_action_setup *setup,
                             lam_signal signal) {
    entry_plan *entry = setup->detail->entry;
    const lam_source source = lami_entry_source(builder, entry, signal);
    for (entry_source *own = entry->sources; own; own = own->next) {
        own->lent |= own->signal.id == signal.id;
    }
    return source;
}

void lam_action_channels(const lam_action_setup *setup, uint32_t channels) {
    setup->detail->channels = channels & ALL_CHANNELS;
}

void lam_action_variables(lam_builder *builder, const lam_variable_def *defs, uint32_t count) {
    stack_plan *stack = lam_builder_plan(builder);
    action_variables *added = lam_builder_allocate(builder, 1, sizeof *added);
    if (added) {
        *added = (action_variables){lam_variables_declare(builder, defs, count), stack->variables};
        stack->variables = added;
    }
}

static bool may_write(const lam_activity *activity, uint32_t index) {
    return activity->channels >> index & 1U && !activity->ending;
}

static void write_channel(lam_self *self, const lam_activity *activity, uint32_t index,
                          const void *value, size_t size) {
    if (may_write(activity, index)) {
        lam_self_write(self, activity->detail->channel_sources[index], &(lam_write){value, size});
    }
}

void lam_activity_move(lam_self *self, const lam_activity *activity, const lam_goal *goal) {
    if (may_write(activity, MOVE_INDEX)) {
        lam_self_write_goal(self, activity->detail->channel_sources[MOVE_INDEX], goal);
    }
}

void lam_activity_aim(lam_self *self, const lam_activity *activity, const lam_aim *aim) {
    write_channel(self, activity, AIM_INDEX, aim, sizeof *aim);
}

void lam_activity_animate(lam_self *self, const lam_activity *activity,
                          const lam_gesture *gesture) {
    write_channel(self, activity, ANIMATE_INDEX, gesture, sizeof *gesture);
}

bool lam_activity_act(lam_self *self, const lam_activity *activity, const lam_act *act) {
    if (!act || !(activity->channels & LAM_CHANNEL_ACT)) {
        return false;
    }
    lam_act deed = *act;
    deed.agent = self->agent;
    return lam_self_post(self, &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(deed)}).id !=
           0;
}
