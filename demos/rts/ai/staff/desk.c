#include "staff.h"

#include <lamina/core/fact.h>

#include <string.h>

static const float usual_patience = 5;
static const float burst_seconds = 4; /* of its rate, which it may save up and spend at once */

typedef struct desk_slip {
    desk_request request;
    uint32_t asked; /* a tick */
} desk_slip;

typedef struct desk_state {
    float credit; /* commands */
} desk_state;

struct desk {
    lam_world *world;
    const ledger *book;
    lam_topic topic;
    desk_state state;
    desk_slip slips[DESK_CAPACITY]; /* the oldest first */
    uint32_t count;
};

static const lam_field request_fields[] = {
    LAM_FIELD_STRUCT(desk_request, command, &game_command_table),
    LAM_FIELD(desk_request, urgency, LAM_FLOAT),
    LAM_FIELD(desk_request, patience, LAM_FLOAT),
    LAM_FIELD(desk_request, key, LAM_UINT32),
};
static const lam_table desk_request_table = LAM_TABLE(desk_request, request_fields);

static const lam_field slip_fields[] = {
    LAM_FIELD_STRUCT(desk_slip, request, &desk_request_table),
    LAM_FIELD(desk_slip, asked, LAM_UINT32),
};
static const lam_table desk_slip_table = LAM_TABLE(desk_slip, slip_fields);

static const lam_field state_fields[] = {
    LAM_FIELD(desk_state, credit, LAM_FLOAT),
};
static const lam_table desk_state_table = LAM_TABLE(desk_state, state_fields);

static void transfer(void *data, lam_archive *archive) {
    desk *hands = data;
    lam_archive_values(archive, &desk_state_table, &hands->state, 1);
    hands->count = lam_archive_count(archive, hands->count, DESK_CAPACITY);
    lam_archive_values(archive, &desk_slip_table, hands->slips, hands->count);
}

static void drop(desk *hands, uint32_t index) {
    hands->count--;
    memmove(&hands->slips[index], &hands->slips[index + 1],
            (hands->count - index) * sizeof(desk_slip));
}

/* The count, if there is none. */
static uint32_t find(const desk *hands, uint32_t key) {
    uint32_t index = 0;
    while (index < hands->count && (key == 0 || hands->slips[index].request.key != key)) {
        index++;
    }
    return index;
}

/* One that replaces another keeps its place and its age, or a mind that kept changing would never
 * outlast its own reaction. */
static void hear_request(void *user, lam_world *world, const lam_message *message) {
    desk *hands = user;
    desk_request request = *(const desk_request *)message->payload;
    request.command.order.cause = message->cause;
    const uint32_t same = find(hands, request.key);
    if (same < hands->count) {
        hands->slips[same].request = request;
        return;
    }
    if (hands->count == DESK_CAPACITY) {
        uint32_t least = 0;
        for (uint32_t i = 1; i < hands->count; i++) {
            least =
                hands->slips[i].request.urgency < hands->slips[least].request.urgency ? i : least;
        }
        if (hands->slips[least].request.urgency > request.urgency) {
            return;
        }
        drop(hands, least);
    }
    hands->slips[hands->count++] = (desk_slip){request, lam_world_tick(world)};
}

/* The slot may soon be another thing's. */
static void hear_event(void *user, lam_world *world, const lam_message *message) {
    desk *hands = user;
    const game_event *event = message->payload;
    if (event->kind == GAME_EVENT_DIED && game_side_of(event->thing.id) == staff_of(world)->side) {
        for (uint32_t i = 0; i < hands->count; i++) {
            game_deselect(&hands->slips[i].request.command.who, game_slot_of(event->thing.id));
        }
    }
}

desk *desk_open(lam_world *world, const dispatch_topics *topics, const ledger *book) {
    desk *hands = staff_keep(world, "desk", sizeof *hands, transfer);
    if (!hands) {
        return NULL;
    }
    *hands = (desk){world, book,
                    lam_topic_declare(world, &(lam_topic_def){"command", &desk_request_table})};
    const bool opened =
        hands->topic.id != 0 &&
        lam_bus_listen(world, &(lam_listener_def){hands->topic, hear_request, hands}).id != 0 &&
        lam_bus_listen(world, &(lam_listener_def){topics->event, hear_event, hands}).id != 0;
    return opened ? hands : NULL;
}

void desk_ask(const desk *hands, lam_self *self, const desk_request *request) {
    lam_self_post(self, &(lam_post){hands->topic, lam_to_game(), request, sizeof *request});
}

const desk_request *desk_waiting(const desk *hands, uint32_t index) {
    return index < hands->count ? &hands->slips[index].request : NULL;
}

bool desk_has(const desk *hands, uint32_t key) {
    return find(hands, key) < hands->count;
}

float desk_slack(const desk *hands) {
    return lam_min(hands->state.credit, (float)hands->book->state.stock.commands) -
           (float)hands->count;
}

static float trait(const lam_world *world, lam_agent general, const char *name) {
    return lam_max(0, lam_fact_get_float(world, general, lam_fact_find(world, name)));
}

static bool selects_nobody(const game_command *command) {
    static const game_selection nobody = {{0}};
    return command->order.verb != GAME_RESIGN && memcmp(&command->who, &nobody, sizeof nobody) == 0;
}

/* Drops what is stale, and gives the index of the most urgent that is ready; or the count. */
static uint32_t choose(desk *hands, float reaction) {
    const uint32_t now = lam_world_tick(hands->world);
    uint32_t best = UINT32_MAX;
    for (uint32_t i = 0; i < hands->count;) {
        const desk_request *request = &hands->slips[i].request;
        const float ready_for = (float)(now - hands->slips[i].asked) / MODEL_TICK_RATE - reaction;
        if (ready_for > (request->patience > 0 ? request->patience : usual_patience) ||
            selects_nobody(&request->command)) {
            drop(hands, i);
            continue;
        }
        if (ready_for >= 0 &&
            (best == UINT32_MAX || request->urgency > hands->slips[best].request.urgency)) {
            best = i;
        }
        i++;
    }
    return best == UINT32_MAX ? hands->count : best;
}

void desk_give(desk *hands, lam_agent general, game_commands *commands) {
    const float each_second = trait(hands->world, general, "command_rate") / 60;
    hands->state.credit = lam_min(hands->state.credit + each_second / MODEL_TICK_RATE,
                                  lam_max(1, each_second * burst_seconds));
    hands->count = hands->book->state.in_command ? hands->count : 0;
    while (hands->count > 0) {
        const uint32_t best = choose(hands, trait(hands->world, general, "reaction"));
        if (best == hands->count || hands->state.credit < 1 ||
            commands->count == GAME_MAX_COMMANDS ||
            commands->count >= hands->book->state.stock.commands) {
            return;
        }
        commands->items[commands->count++] = hands->slips[best].request.command;
        hands->state.credit--;
        drop(hands, best);
    }
}
