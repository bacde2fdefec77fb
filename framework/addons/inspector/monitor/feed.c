#include "feed.h"

#include "../words/telling.h"

#include <string.h>

lami_party lami_party_of(const lam_world *world, lam_agent agent) {
    if (!lam_agent_exists(world, agent)) {
        return (lami_party){agent};
    }
    return (lami_party){agent, lam_archetype_name(world, lam_agent_archetype(world, agent)),
                        lam_agent_id(world, agent)};
}

void lami_party_write(const lam_inspected *inspected, const lami_party *party, lam_writer *text) {
    if (lam_agent_is_null(party->agent)) {
        lam_write_text(text, "the game");
    } else if (lam_agent_exists(inspected->world, party->agent) || !party->archetype) {
        lam_words_agent(inspected, party->agent, text);
    } else {
        lam_words_clean(party->archetype, text);
        lam_write_text(text, " %llu",
                       (unsigned long long)(party->id != 0 ? party->id : party->agent.index));
    }
}

const char *lami_outcome_word(uint32_t outcome) {
    static const char *const words[] = {"delivered", "unheard", "cancelled", "merged", "dropped"};
    return outcome < LAM_COUNT(words) ? words[outcome] : NULL;
}

typedef struct joining {
    lam_writer *text;
    const char *joint;
} joining;

static void join_row(void *user, const lam_outline_row *row) {
    joining *rows = user;
    lam_write_text(rows->text, "%s%s", rows->joint, row->text);
    rows->joint = ", ";
}

void lami_link_write(const lam_inspected *inspected, const lam_cause_info *link, lam_writer *text) {
    lam_cause_info parent;
    const bool has_parent = lam_cause_inspect(inspected->world, link->reason.parent, &parent);
    const lam_outline rows = {join_row, &(joining){text, ""}};
    telling tale = {inspected, link->agent, &rows, {text->allocator}};
    lami_tell_link(&tale, &(link_place){link, .cause = has_parent ? &parent : NULL,
                                        .has_subject = !lam_agent_is_null(link->reason.subject)});
    text->failed = text->failed || tale.line.failed;
    lami_telling_end(&tale);
}

lami_party lami_happening_find(const lam_world *world, const lami_happening *happening,
                               bool (*passes)(void *user, const lami_party *party), void *user) {
    if (!lam_agent_is_null(happening->party.agent) && passes(user, &happening->party)) {
        return happening->party;
    }
    const lam_delivery *delivery = happening->delivery;
    const uint32_t listed = delivery && delivery->agents ? delivery->recipients : 0;
    for (uint32_t i = 0; delivery && i <= listed; i++) {
        const lami_party party =
            lami_party_of(world, i == 0 ? delivery->message.to.agent : delivery->agents[i - 1]);
        if (!lam_agent_is_null(party.agent) && passes(user, &party)) {
            return party;
        }
    }
    return (lami_party){0};
}

void lami_feed_restart(lami_feed *feed) {
    feed->cursor = (lam_cause_cursor){0};
    feed->tick = lam_world_tick(feed->inspected.world);
    feed->restarted = true;
}

void lami_feed_drain(lami_feed *feed) {
    const lam_world *world = feed->inspected.world;
    const uint32_t now = lam_world_tick(world);
    if (feed->restarted && now == feed->tick) {
        return;
    }
    if (now < feed->tick) {
        feed->cursor = (lam_cause_cursor){0};
    }
    feed->tick = now;
    feed->restarted = false;
    for (lam_cause_info info; lam_cause_next(world, &feed->cursor, &info);) {
        const lam_reason_kind kind = info.reason.kind;
        if (kind == LAM_REASON_BEGAN || kind == LAM_REASON_ENDED) {
            const lami_happening happening = {
                kind == LAM_REASON_BEGAN ? LAMI_HAPPENED_BEGIN : LAMI_HAPPENED_END,
                info.tick,
                {info.agent, info.agent_was.archetype, info.agent_was.id},
                info.writer,
                info.reason.name,
                &info,
            };
            feed->hear(feed->user, &happening);
        }
    }
}

/* As in "order.attack" and "finished.flee". */
static const char *first_name(const lam_world *world, const lam_message *message) {
    const lam_table *table = lam_topic_table(world, message->topic);
    for (uint32_t i = 0; table && message->payload && i < table->field_count; i++) {
        if (table->fields[i].type == LAM_NAME) {
            lam_name name;
            memcpy(&name, (const uint8_t *)message->payload + table->fields[i].offset, sizeof name);
            return lam_world_name_text(world, name);
        }
    }
    return "";
}

static void tap_message(void *user, const lam_world *world, const lam_delivery *delivery) {
    lami_feed *feed = user;
    lami_feed_drain(feed);
    const lami_happening happening = {
        LAMI_HAPPENED_MESSAGE,
        lam_world_tick(world),
        lami_party_of(world, delivery->message.sender),
        delivery->writer,
        first_name(world, &delivery->message),
        .delivery = delivery,
        .topic = lam_topic_name(world, delivery->message.topic),
    };
    feed->hear(feed->user, &happening);
}

static void tap_failure(void *user, const lam_world *world, lam_agent agent, const char *layer,
                        const char *why) {
    lami_feed *feed = user;
    lami_feed_drain(feed);
    const lami_happening happening = {
        LAMI_HAPPENED_FAILURE,
        lam_world_tick(world),
        lami_party_of(world, agent),
        layer,
        "",
        .why = why,
    };
    feed->hear(feed->user, &happening);
}

static lam_status refusal_of(const lam_world *world, lam_status status, lam_error *error) {
    return lam_error_set(error, status, "%s", lam_world_error(world)->message);
}

lam_status lami_tap_move(const lam_tap *tap, lam_world *from, lam_world *to, lam_error *error) {
    if (from == to) {
        return LAM_OK;
    }
    lam_status status = to ? lam_world_add_tap(to, tap) : LAM_OK;
    if (status != LAM_OK) {
        return refusal_of(to, status, error);
    }
    status = from ? lam_world_remove_tap(from, tap) : LAM_OK;
    if (status != LAM_OK) {
        lam_world_remove_tap(to, tap);
        return refusal_of(from, status, error);
    }
    return LAM_OK;
}

lam_status lami_feed_attach(lami_feed *feed, const lam_inspected *inspected, lam_error *error) {
    lam_world *world = inspected ? inspected->world : NULL;
    if (inspected && !world) {
        return lam_error_set(error, LAM_INVALID, "the world to follow is NULL");
    }
    lam_status status = world ? lam_world_set_tracing(world, true) : LAM_OK;
    if (status != LAM_OK) {
        return refusal_of(world, status, error);
    }
    feed->tap = (lam_tap){.message = tap_message, .failure = tap_failure, .user = feed};
    status = lami_tap_move(&feed->tap, feed->inspected.world, world, error);
    if (status != LAM_OK) {
        return status;
    }
    const bool is_new = world != feed->inspected.world;
    feed->inspected = inspected ? *inspected : (lam_inspected){0};
    if (world && (is_new || lam_world_tick(world) < feed->tick)) {
        lami_feed_restart(feed);
    }
    return LAM_OK;
}
