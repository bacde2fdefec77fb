/* The game's end of the bridge. Only remote_deliver() changes the world, so all else here may
 * depend on the network. */
#include "../ai/staff/dossier.h"
#include "protocol.h"

#include <stdio.h>
#include <string.h>

struct remote_envoy {
    const staff *office;
    protocol_topics topics;
    protocol_roll roll; /* the parts that seldom change */
    lam_bridge *bridge;
    bool is_live;             /* this tick's arrivals came from that bridge */
    bool was_live;            /* some tick's did */
    liaison_presence briefed; /* as of the last briefing */
    lam_bridge_info past;     /* the sums of the bridges before this one */
};

remote_envoy *remote_envoy_create(const staff *office, const char *brain, const char *difficulty,
                                  lam_error *error) {
    remote_envoy *envoy = lam_allocate(NULL, 1, sizeof *envoy);
    if (!envoy) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the link to the general");
        return NULL;
    }
    envoy->office = office;
    envoy->roll = (protocol_roll){
        .side = office->side,
        .start = office->start,
        .map = protocol_map_fingerprint(office->map),
        .brain = lam_world_name(office->world, strpbrk(brain, "./") ? "file" : brain),
        .difficulty = lam_world_name(office->world, difficulty)};
    if (!protocol_declare(office->world, &envoy->topics)) {
        *error = *lam_world_error(office->world);
        remote_envoy_destroy(envoy);
        return NULL;
    }
    return envoy;
}

void remote_envoy_destroy(remote_envoy *envoy) {
    if (envoy) {
        remote_hang_up(envoy);
        lam_release(NULL, envoy, 1, sizeof *envoy);
    }
}

lam_bridge *remote_bridge(const remote_envoy *envoy) {
    return envoy->bridge;
}

static lam_bridge_info sum_up(const remote_envoy *envoy) {
    lam_bridge_info sums = envoy->bridge ? lam_bridge_inspect(envoy->bridge) : (lam_bridge_info){0};
    sums.accepted += envoy->past.accepted;
    sums.sent += envoy->past.sent;
    for (uint32_t i = 0; i < LAM_DROP_KINDS; i++) {
        sums.dropped[i] += envoy->past.dropped[i];
    }
    return sums;
}

/* A bridge tells time by its world's ticks, so it does not outlast a leap. */
void remote_hang_up(remote_envoy *envoy) {
    if (envoy->bridge) {
        envoy->past = sum_up(envoy);
        lam_bridge_destroy(envoy->bridge);
        envoy->bridge = NULL;
    }
}

/* ---- Coming in ---- */

static const char *refuse(void *user, const lam_world *world, const lam_bridge_item *item) {
    const remote_envoy *envoy = user;
    (void)world;
    return item->value ? liaison_check(envoy->office, item->signal, item->value) : NULL;
}

lam_status remote_receive(remote_envoy *envoy, const shell_link *link, lam_writer *arrivals,
                          lam_error *error) {
    static const uint64_t general = LIAISON_ID;
    if (!envoy->bridge) {
        const lam_bridge_def def = {.nats = link->nats,
                                    .channel = link->channel,
                                    .name = PROTOCOL_GAME,
                                    .peer = PROTOCOL_GENERAL,
                                    .topics_out = PROTOCOL_TOPICS,
                                    .signals_in = LIAISON_SIGNALS,
                                    .sources_in = LIAISON_SOURCE,
                                    .agents = &general,
                                    .agent_count = 1,
                                    .refuse = refuse,
                                    .user = envoy,
                                    .defers = true,
                                    .stale_after = REMOTE_LEASE,
                                    .lease = REMOTE_LEASE,
                                    .heartbeat = PROTOCOL_HEARTBEAT,
                                    .queue_bytes = PROTOCOL_QUEUE_BYTES};
        envoy->roll.game = protocol_make_token(envoy);
        envoy->bridge = lam_bridge_create(envoy->office->world, &def, error);
        if (!envoy->bridge) {
            return error->status;
        }
    }
    const lam_bridge_record record = lam_bridge_receive(envoy->bridge);
    /* The dispatches of this tick are of use only to a general who has joined. */
    lam_bridge_set_muted(envoy->bridge, liaison_presence_of(envoy->office).token == 0);
    lam_write_bytes(arrivals, record.bytes, record.size);
    envoy->is_live = envoy->was_live = true;
    return LAM_OK;
}

lam_status remote_deliver(remote_envoy *envoy, const shell_turn *turn, lam_error *error) {
    if (!envoy->is_live) {
        remote_hang_up(envoy);
    }
    envoy->is_live = false;
    return turn->arrival_size > 0
               ? lam_bridge_replay(envoy->office->world, turn->arrivals, turn->arrival_size, error)
               : LAM_OK;
}

/* ---- Going out. What cannot be sent is missed by the general, who asks again ---- */

static void tell(const remote_envoy *envoy, lam_topic topic, const void *payload, size_t size) {
    lam_bridge_post(envoy->bridge, &(lam_post){topic, lam_to_game(), payload, size}, NULL);
}

static void recollect(const remote_envoy *envoy, const ledger_other *others, uint32_t count) {
    for (const ledger_other *other = others; other < others + count; other++) {
        if (other->thing.id != 0) {
            tell(envoy, envoy->topics.recollection, other, sizeof *other);
        }
    }
}

static void tell_dossier(const remote_envoy *envoy) {
    lam_writer bytes = {0};
    dossier_copy_out(envoy->office, &bytes);
    for (size_t at = 0; !bytes.failed && at < bytes.size; at += PROTOCOL_PAGE_BYTES) {
        const size_t left = bytes.size - at;
        protocol_page page = {(uint32_t)at,
                              left < PROTOCOL_PAGE_BYTES ? (uint32_t)left : PROTOCOL_PAGE_BYTES,
                              (uint32_t)bytes.size};
        memcpy(page.bytes, bytes.bytes + at, page.size);
        tell(envoy, envoy->topics.dossier, LAM_PAYLOAD(page));
    }
    lam_writer_release(&bytes);
}

static void brief(const remote_envoy *envoy) {
    const staff *office = envoy->office;
    const ledger *book = office->ledger;
    tell(envoy, envoy->topics.briefing, NULL, 0);
    tell(envoy, office->topics.stock, LAM_PAYLOAD(book->state));
    for (const ledger_own *own = book->own; own < book->own + book->own_count; own++) {
        if (own->told.thing.id != 0) {
            tell(envoy, office->topics.own, LAM_PAYLOAD(own->told));
        }
    }
    recollect(envoy, book->foes, book->foe_count);
    recollect(envoy, book->wild, book->wild_count);
    tell_dossier(envoy);
}

void remote_send(remote_envoy *envoy) {
    const staff *office = envoy->office;
    const liaison_presence presence = liaison_presence_of(office);
    if (!envoy->bridge) {
        return;
    }
    lam_bridge_set_muted(envoy->bridge, false);
    if (presence.token != 0 &&
        (presence.token != envoy->briefed.token || presence.requests != envoy->briefed.requests)) {
        envoy->briefed = presence;
        brief(envoy);
    }
    protocol_roll roll = envoy->roll;
    roll.tick = lam_world_tick(office->world);
    roll.rules = protocol_rules_fingerprint(&office->rules);
    roll.ledger = protocol_ledger_fingerprint(office->ledger);
    roll.token = presence.token;
    roll.holder = presence.brain;
    tell(envoy, envoy->topics.roll, LAM_PAYLOAD(roll));
    lam_bridge_send(envoy->bridge);
}

/* ---- Showing it ---- */

typedef enum standing {
    AWAITED,
    CONNECTED,
    IN_COMMAND,
    LOST,
    CUT_OFF,
} standing;

static standing standing_of(const staff *office) {
    const liaison_record record = liaison_record_of(office);
    if (lam_agent_layer_state(office->world, office->general, liaison_layer.name) !=
        LAM_LAYER_RUNNING) {
        return CUT_OFF;
    }
    if (record.in_command) {
        return IN_COMMAND;
    }
    return liaison_presence_of(office).token != 0 ? CONNECTED
           : record.takeovers > 0                 ? LOST
                                                  : AWAITED;
}

static uint64_t count_drops(const lam_bridge_info *sums) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < LAM_DROP_KINDS; i++) {
        count += sums->dropped[i];
    }
    return count;
}

static void write_figures(const remote_envoy *envoy, char *text, size_t size) {
    const lam_bridge_info sums = sum_up(envoy);
    size_t length = (size_t)snprintf(
        text, size, "%llu sent, %llu taken, %llu dropped", (unsigned long long)sums.sent,
        (unsigned long long)sums.accepted, (unsigned long long)count_drops(&sums));
    const char *joint = ":";
    for (lam_bridge_drop kind = 0; kind < LAM_DROP_KINDS && length < size; kind++) {
        if (sums.dropped[kind] > 0) {
            length += (size_t)snprintf(text + length, size - length, "%s %llu %s", joint,
                                       (unsigned long long)sums.dropped[kind],
                                       lam_bridge_drop_text(kind));
            joint = ",";
        }
    }
}

void remote_describe(const remote_envoy *envoy, shell_link_status *status) {
    static const struct {
        shell_link_health health;
        const char *text;
    } states[] = {
        [AWAITED] = {SHELL_LINK_WAITING, "has not joined: the habits are in charge"},
        [CONNECTED] = {SHELL_LINK_WAITING, "is connected, and being briefed"},
        [IN_COMMAND] = {SHELL_LINK_WORKING, "is in command"},
        [LOST] = {SHELL_LINK_LOST, "is lost: the habits are in charge"},
        [CUT_OFF] = {SHELL_LINK_LOST, "is cut off: the liaison layer is not running"},
    };
    const staff *office = envoy->office;
    const standing state = standing_of(office);
    const char *brain =
        lam_world_name_text(office->world, state == CONNECTED ? liaison_presence_of(office).brain
                                                              : liaison_record_of(office).brain);
    lam_word name;
    snprintf(name.text, sizeof name.text, *brain ? " (%.24s)" : "%s", brain);
    for (char *letter = name.text; *letter; letter++) {
        if (*letter < ' ' || *letter > '~') {
            *letter = '?';
        }
    }
    status->health = states[state].health;
    snprintf(status->headline, sizeof status->headline, "The %s's general%.27s %s",
             office->side == 0 ? "player" : "opponent", name.text, states[state].text);
    if (envoy->was_live) {
        write_figures(envoy, status->figures, sizeof status->figures);
    }
}

void remote_report(const remote_envoy *envoy, shell_report *keys) {
    static const char *const names[] = {"awaited", "connected", "in command", "lost", "cut off"};
    const liaison_record record = liaison_record_of(envoy->office);
    shell_report_text(keys, "general", names[standing_of(envoy->office)]);
    shell_report_number(keys, "general_seconds", (double)record.ticks / MODEL_TICK_RATE);
    shell_report_integer(keys, "takeovers", record.takeovers);
    shell_report_integer(keys, "lapses", record.lapses);
    if (envoy->was_live) {
        const lam_bridge_info sums = sum_up(envoy);
        shell_report_integer(keys, "sent", (int64_t)sums.sent);
        shell_report_integer(keys, "taken", (int64_t)sums.accepted);
        shell_report_integer(keys, "dropped", (int64_t)count_drops(&sums));
        shell_report_integer(keys, "dropped_stale", (int64_t)sums.dropped[LAM_DROP_STALE]);
    }
}
