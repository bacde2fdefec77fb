/* What an agent does beyond itself is queued as a call, and made at the barrier. */
#include "cursor.h"

#include <lamina/base/number.h>

/* Its data follows it. */
typedef struct command {
    lam_deferred *call;
    lam_agent agent;
    uint64_t size; /* wide, so that the data is aligned where pointers are narrow too */
} command;

bool lam_self_defer(lam_self *self, lam_deferred *call, const void *data, size_t size) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (!cursor) {
        return false;
    }
    if (!call || size > LAM_MAX_PAYLOAD || (size > 0 && !data)) {
        lam_self_fail(self, "lam_self_defer needs a function, and at most %d bytes of data",
                      LAM_MAX_PAYLOAD);
        return false;
    }
    lami_lane *lane = cursor->lane;
    command *queued =
        lami_buffer_extend(&lane->commands, &lane->meter.allocator, sizeof *queued + size);
    if (!queued) {
        lane->lost_commands++;
        return false;
    }
    *queued = (command){call, self->agent, size};
    lami_copy(queued + 1, data, size);
    return true;
}

static uint32_t stride_of(const command *queued) {
    return lami_align(sizeof *queued + (size_t)queued->size);
}

static void make_calls(lam_world *world, lami_buffer *commands) {
    for (uint32_t at = 0; at < commands->size;) {
        const command *queued = (const command *)(commands->bytes + at);
        queued->call(world, queued->agent, queued + 1);
        at += stride_of(queued);
    }
    lami_buffer_clear(commands);
}

static void own_up_to_losses(lam_world *world, lami_lane *lane) {
    if (lane->lost_messages > 0) {
        world->bus.lost += lane->lost_messages;
        lam_world_report(world, LAM_NO_MEMORY, "out of memory: %u messages from layers were lost",
                         lane->lost_messages);
        lane->lost_messages = 0;
    }
    if (lane->lost_commands > 0) {
        lam_world_report(world, LAM_NO_MEMORY,
                         "out of memory: %u changes that layers asked for were not made",
                         lane->lost_commands);
        lane->lost_commands = 0;
        /* One of them may have been the stopping of a failed layer. */
        lami_world_settle(world);
    }
}

static uint32_t count_calls(const lami_buffer *commands) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < commands->size; count++) {
        at += stride_of((const command *)(commands->bytes + at));
    }
    return count;
}

static void end_echo(lam_world *world, uint32_t rounds) {
    /* Some of the calls may be the stopping of failed layers, which cannot be left out. */
    lami_world_settle(world);
    world->lanes[0].commands.size = 0;
    lam_world_report(world, LAM_LIMIT,
                     "agents' starts and stops set each other off for %u rounds, so the rest were "
                     "dropped; does one spawn its own kind as it starts?",
                     rounds);
}

void lami_commands_drain(lam_world *world) {
    lami_lane *lane = &world->lanes[0];
    if (world->draining) {
        return;
    }
    world->draining = true;
    own_up_to_losses(world, lane);
    /* An echo that doubles would use up all memory long before its rounds. */
    const uint32_t first = count_calls(&lane->commands);
    const uint32_t most = first > world->def.message_limit ? first : world->def.message_limit;
    for (uint32_t round = 0; lane->commands.size > 0; round++) {
        if (round == world->def.echo_limit || count_calls(&lane->commands) > most) {
            end_echo(world, round);
            break;
        }
        /* The calls may queue more, which must not move the ones being made. */
        const lami_buffer batch = lane->commands;
        lane->commands = world->spare_commands;
        world->spare_commands = batch;
        make_calls(world, &world->spare_commands);
        own_up_to_losses(world, lane);
    }
    world->draining = false;
}

void lami_commands_apply(lam_world *world, uint32_t lanes) {
    /* What starts and stops queue waits for the rest, so that news of it follows news of them. */
    world->draining = true;
    for (uint32_t i = 1; i <= lanes; i++) {
        make_calls(world, &world->lanes[i].commands);
        own_up_to_losses(world, &world->lanes[i]);
    }
    world->draining = false;
    lami_commands_drain(world);
}

typedef struct failure {
    int32_t layer;
    const char *archetype;
    lam_error error;
} failure;

static void keep_fault(lami_stage *stage, lam_agent agent, const char *reason) {
    if (stage) {
        memmove(stage->faults + 1, stage->faults, sizeof stage->faults - sizeof *stage->faults);
        stage->faults[0].agent = agent;
        lam_format(stage->faults[0].reason, sizeof stage->faults[0].reason, "%s", reason);
    }
}

static void stop_failed(lam_world *world, lam_agent agent, const void *data) {
    const failure *failed = data;
    lam_world_report(world, LAM_FAILED, "layer '%s' stopped for agent %u (%s) at tick %u: %s",
                     lami_writer_name(world, failed->layer), agent.index, failed->archetype,
                     world->tick, failed->error.message);
    lami_taps_tell_failure(world, agent, failed->layer, failed->error.message);
    const lami_place *place = lami_place_of(world, agent);
    if (place) {
        keep_fault(place->archetype->stages[failed->layer], agent, failed->error.message);
        lami_agent_settle(world, place, false);
        lami_commands_drain(world);
    }
}

void lam_self_fail(lam_self *self, const char *format, ...) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (!cursor || cursor->turn->failed) {
        return;
    }
    cursor->turn->failed = true;
    failure failed = {cursor->stage->layer, cursor->archetype->name};
    va_list values;
    va_start(values, format);
    lam_error_set_list(&failed.error, LAM_FAILED, format, values);
    va_end(values);
    lam_self_defer(self, stop_failed, &failed, sizeof failed);
}

/* What the three structural changes need between them. */
typedef struct change {
    lam_archetype archetype;
    bool has_body;
    lam_body body;
    lam_agent agent;
    lam_agent group;
    lam_cause cause;
} change;

static void announce(lam_world *world, lam_topic topic, lam_agent by, lam_lifetime news,
                     lam_cause cause) {
    lam_bus_post(world,
                 &(lam_post){topic, lam_to_all(), LAM_PAYLOAD(news), .sender = by, .cause = cause});
}

static void spawn_now(lam_world *world, lam_agent by, const void *data) {
    const change *asked = data;
    const lam_agent agent =
        lam_agent_spawn(world, asked->archetype, asked->has_body ? &asked->body : NULL);
    if (!lam_agent_is_null(agent)) {
        announce(world, LAM_TOPIC_SPAWNED, by, (lam_lifetime){agent}, asked->cause);
    }
}

static void remove_now(lam_world *world, lam_agent by, const void *data) {
    const change *asked = data;
    if (lam_agent_exists(world, asked->agent)) {
        const lam_lifetime news = {asked->agent, lam_agent_id(world, asked->agent)};
        lam_agent_remove(world, asked->agent);
        announce(world, LAM_TOPIC_REMOVED, by, news, asked->cause);
    }
}

static void join_now(lam_world *world, lam_agent by, const void *data) {
    (void)by;
    const change *asked = data;
    if (lam_agent_exists(world, asked->agent) &&
        (lam_agent_is_null(asked->group) || lam_agent_exists(world, asked->group))) {
        lam_agent_join(world, asked->agent, asked->group);
    }
}

void lam_self_spawn(lam_self *self, lam_archetype archetype, const lam_body *body) {
    const char *fault = body ? lami_body_fault(body) : NULL;
    if (fault) {
        lam_self_fail(self, "it spawned a body whose %s is out of range or NaN", fault);
        return;
    }
    if (!lami_archetype_of(self->world, archetype)) {
        lam_self_fail(self, "it spawned an unknown archetype; did creating it fail?");
        return;
    }
    change asked = {.archetype = archetype, .has_body = body != NULL, .cause = self->cause};
    if (body) {
        asked.body = *body;
    }
    lam_self_defer(self, spawn_now, &asked, sizeof asked);
}

void lam_self_remove(lam_self *self, lam_agent agent) {
    const change asked = {.agent = agent, .cause = self->cause};
    lam_self_defer(self, remove_now, &asked, sizeof asked);
}

void lam_self_join(lam_self *self, lam_agent agent, lam_agent group) {
    const change asked = {.agent = agent, .group = group};
    lam_self_defer(self, join_now, &asked, sizeof asked);
}
