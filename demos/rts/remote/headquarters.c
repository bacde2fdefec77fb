#include "headquarters.h"

#include "../ai/staff/dossier.h"
#include "../match.h"
#include "quarters.h"

#include <lamina/base/jobs.h>
#include <lamina/lamina.h>

#include <stdarg.h>
#include <stdio.h>

/* Seconds of real time. */
static const double poll_seconds = 0.2, silence_seconds = 5, retry_seconds = 1;

enum {
    /* It asks again for a briefing after so many ticks. */
    PATIENCE = 2 * MODEL_TICK_RATE,
    /* A general that has died is off the roll within a lease. One that stays on is alive. */
    RIVALRY = 2 * (int)REMOTE_LEASE * MODEL_TICK_RATE,
    /* The ticks in which perception and then strategy each have a turn. */
    SETTLING = MODEL_TICK_RATE * 4 / 5,
    GAMES_KEPT = 4,
    LAST_TICK = 24 * 3600 * MODEL_TICK_RATE, /* to which it would wind its clock */
};

static void say(const char *format, ...) LAM_PRINTF(1, 2);
static void say(const char *format, ...) {
    lam_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    for (char *letter = line.message; *letter; letter++) {
        if ((unsigned char)*letter < ' ') {
            *letter = '?';
        }
    }
    fprintf(stderr, "lamina-rts general: %s\n", line.message);
}

static double seconds_of(uint32_t tick) {
    return (double)tick / MODEL_TICK_RATE;
}

/* ---- The bridge ---- */

static bool is_same_match(const protocol_roll *first, const protocol_roll *second) {
    return first->game == second->game && first->rules == second->rules;
}

/* It also notes each roll, to know how far to step before the world is told. */
static const char *refuse(void *user, const lam_world *world, const lam_bridge_item *item) {
    headquarters *self = user;
    (void)world;
    if (item->topic.id != self->topics.roll.id) {
        return protocol_check(&self->office, &self->topics, item);
    }
    const protocol_roll *roll = item->value;
    if (roll->side >= GAME_PLAYERS || roll->start >= GAME_PLAYERS || roll->tick > LAST_TICK) {
        return "a roll's side, start or tick is out of range";
    }
    self->is_void |= roll->tick <= self->newest.tick || !is_same_match(roll, &self->terms.roll);
    self->newest = *roll;
    self->has_news = true;
    return NULL;
}

/* Dispatches add up, so none is too old to want. */
static lam_bridge *open_bridge(headquarters *self, lam_world *world, const char *topics,
                               const char *signals, lam_error *error) {
    const lam_bridge_def def = {.nats = self->def->link.nats,
                                .channel = self->def->link.channel,
                                .name = PROTOCOL_GENERAL,
                                .peer = PROTOCOL_GAME,
                                .topics_in = topics,
                                .signals_out = signals,
                                .never_stale = topics,
                                .refuse = refuse,
                                .user = self,
                                .stale_after = REMOTE_LEASE,
                                .lease = REMOTE_LEASE,
                                .heartbeat = PROTOCOL_HEARTBEAT,
                                .queue_bytes = PROTOCOL_QUEUE_BYTES,
                                .bytes_per_tick = PROTOCOL_QUEUE_BYTES};
    return lam_bridge_create(world, &def, error);
}

/* Sleeps until something arrives, or a little while. It tells of the server's coming and going. */
static lam_status listen_out(headquarters *self, lam_nats_state *server, lam_error *error) {
    const lam_nats_info status = lam_nats_inspect(self->def->link.nats);
    if (status.state == LAM_NATS_REFUSED) {
        return lam_error_set(error, LAM_UNSUPPORTED, "%s", status.text);
    }
    if (status.state != *server) {
        say("%s", status.text);
        *server = status.state;
    }
    self->has_news = false;
    if (lam_bridge_wait(self->bridge, poll_seconds)) {
        lam_bridge_receive(self->bridge);
    }
    return LAM_OK;
}

/* It only listens, in a world that has nothing but the roll. So a general that turns out to have
 * the wrong files never disturbs the one in command. */
static lam_status find_game(headquarters *self, double not_before, commission *found,
                            lam_error *error) {
    lam_world *world = lam_world_create(&(lam_world_def){.tick_rate = MODEL_TICK_RATE}, error);
    if (!world) {
        return error->status;
    }
    self->office.world = world;
    if (!protocol_declare(world, &self->topics)) {
        return world_failure(world, error);
    }
    self->bridge = open_bridge(self, world, "roll", NULL, error);
    lam_status status = self->bridge ? LAM_OK : error->status;
    for (lam_nats_state server = LAM_NATS_CONNECTED;
         status == LAM_OK && (!self->has_news || lam_clock_seconds() < not_before) &&
         !self->def->should_stop();) {
        status = listen_out(self, &server, error);
    }
    found->roll = self->newest;
    snprintf(found->brain.text, sizeof(lam_word), "%s",
             lam_world_name_text(world, found->roll.brain));
    snprintf(found->difficulty.text, sizeof(lam_word), "%s",
             lam_world_name_text(world, found->roll.difficulty));
    return status;
}

/* ---- A briefing ---- */

static void hear_briefing(void *user, lam_world *world, const lam_message *message) {
    headquarters *self = user;
    (void)world;
    (void)message;
    ledger_forget(self->office.ledger);
    lam_writer_release(&self->pages);
    self->has_dossier = false;
}

static void hear_recollection(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    ledger_recollect(((headquarters *)user)->office.ledger, message->payload);
}

static void hear_page(void *user, lam_world *world, const lam_message *message) {
    headquarters *self = user;
    const protocol_page *page = message->payload;
    (void)world;
    if (page->offset == self->pages.size && page->offset < page->total) {
        lam_write_bytes(&self->pages, page->bytes, page->size);
        self->has_dossier = self->pages.size == page->total &&
                            dossier_copy_in(&self->office, self->pages.bytes, self->pages.size);
    }
}

static void hear_roll(void *user, lam_world *world, const lam_message *message) {
    headquarters *self = user;
    const protocol_roll *roll = message->payload;
    (void)world;
    if (roll->tick == self->newest.tick) {
        self->is_in_step =
            self->has_dossier && roll->ledger == protocol_ledger_fingerprint(self->office.ledger);
    }
}

/* ---- A campaign ---- */

/* Conditions read the time, so its clock must be the game's. Ticks with every layer off are quick.
 */
static lam_status wind_clock(lam_world *world, uint32_t tick, lam_error *error) {
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && lam_world_layer(world, i); i++) {
        status = lam_world_switch_layer(world, lam_world_layer(world, i)->name, false);
    }
    while (status == LAM_OK && lam_world_tick(world) < tick) {
        status = lam_world_step(world);
    }
    return status == LAM_OK ? LAM_OK : world_failure(world, error);
}

/* They stay off until it has been briefed, or it would decide on an empty town. */
static lam_status wake_layers(lam_world *world) {
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && lam_world_layer(world, i); i++) {
        status = lam_world_switch_layer(world, lam_world_layer(world, i)->name, true);
    }
    return status;
}

static lam_status join(headquarters *self, const commission *terms, lam_error *error) {
    self->terms = *terms;
    self->newest = terms->roll;
    if (quarters_read_rules_and_map(self, error) != LAM_OK) {
        return LAM_FAILED;
    }
    self->has_other_rules = terms->roll.rules != protocol_rules_fingerprint(&self->office.rules);
    if (self->has_other_rules) {
        return lam_error_set(
            error, LAM_BAD_DATA,
            "the game has other rules than those in '%.120s/kinds.yaml'; give both "
            "the same --data",
            self->def->folder);
    }
    if (terms->roll.map != protocol_map_fingerprint(self->office.map)) {
        return lam_error_set(error, LAM_BAD_DATA,
                             "the game is on another map than '%.120s'; give both the same --level",
                             self->def->level ? self->def->level : MATCH_OWN_LEVEL);
    }
    if (quarters_appoint(self, error) != LAM_OK ||
        wind_clock(self->office.world, terms->roll.tick, error) != LAM_OK) {
        return LAM_FAILED;
    }
    lam_world *world = self->office.world;
    const lam_listener_def listeners[] = {{self->topics.roll, hear_roll, self},
                                          {self->topics.briefing, hear_briefing, self},
                                          {self->topics.recollection, hear_recollection, self},
                                          {self->topics.dossier, hear_page, self}};
    for (uint32_t i = 0; i < LAM_COUNT(listeners); i++) {
        if (lam_bus_listen(world, &listeners[i]).id == 0) {
            return world_failure(world, error);
        }
    }
    self->bridge = open_bridge(self, world, PROTOCOL_TOPICS, LIAISON_SIGNALS, error);
    return self->bridge ? LAM_OK : error->status;
}

static lam_status mind_rivals(headquarters *self, lam_error *error) {
    const protocol_roll *roll = &self->newest;
    const bool is_heeded = roll->token == self->presence.token;
    self->was_heeded |= is_heeded;
    if (is_heeded || roll->token == 0 ||
        (!self->was_heeded && roll->tick < self->joined + RIVALRY)) {
        return LAM_OK;
    }
    return lam_error_set(
        error, LAM_BUSY,
        "another general (%.24s) has taken over this game, so this one stands down",
        lam_world_name_text(self->office.world, roll->holder));
}

static lam_status think(headquarters *self, lam_error *error) {
    lam_world *world = self->office.world;
    const uint32_t now = self->newest.tick;
    self->joined = self->joined ? self->joined : now;
    while (lam_world_tick(world) < now) {
        /* A layer that fails for the general has been reported, and its signals lapse. */
        const lam_status status = lam_world_step(world);
        if (status != LAM_OK && status != LAM_FAILED) {
            return world_failure(world, error);
        }
    }
    if (!self->is_in_step && (self->asked == 0 || now >= self->asked + PATIENCE)) {
        self->asked = now;
        self->presence.requests++;
    }
    if (self->is_in_step && self->ready == 0) {
        self->ready = now + SETTLING;
        say("briefed at %.1f s of the game, as %s for the %s", seconds_of(now),
            quarters_brain_of(self), self->office.side == 0 ? "player" : "opponent");
        if (wake_layers(world) != LAM_OK) {
            return world_failure(world, error);
        }
    }
    if (liaison_speak(&self->office, &self->presence, self->ready != 0 && now >= self->ready) !=
        LAM_OK) {
        return world_failure(world, error);
    }
    return mind_rivals(self, error);
}

static void watch_files(const headquarters *self) {
    const lam_data_outcome outcome = lam_data_poll(self->data);
    if (outcome != LAM_DATA_UNCHANGED) {
        fputs(lam_data_faults(self->data), stderr);
        say(outcome == LAM_DATA_RELOADED ? "reloaded" : "the old files run on");
    }
}

static lam_status campaign(headquarters *self, lam_error *error) {
    lam_status status = LAM_OK;
    lam_nats_state server = LAM_NATS_CONNECTED;
    double heard = lam_clock_seconds(), polled = heard;
    while (status == LAM_OK && !self->def->should_stop()) {
        status = listen_out(self, &server, error);
        const double now = lam_clock_seconds();
        if (self->is_void) {
            say("the game has changed, or gone back in time: joining it anew");
            break;
        }
        if (status == LAM_OK && self->has_news) {
            status = think(self, error);
            heard = now;
        } else if (now > heard + silence_seconds) {
            say("the game is paused or gone, since %.1f s of it", seconds_of(self->newest.tick));
            heard = (double)INFINITY;
        }
        /* Even with nothing to say, since a new game is heard only once it has been greeted. */
        lam_bridge_send(self->bridge);
        if (now > polled + poll_seconds) {
            watch_files(self);
            polled = now;
        }
    }
    return status;
}

/* A game that another has called it away from is never heard again, unless both are running. */
static lam_status mind_games(const uint32_t left[GAMES_KEPT], uint32_t game, lam_error *error) {
    for (uint32_t i = 0; i < GAMES_KEPT; i++) {
        if (game != 0 && left[i] == game) {
            return lam_error_set(
                error, LAM_BUSY,
                "more than one game is on this channel; give each its own --channel");
        }
    }
    return LAM_OK;
}

lam_status headquarters_serve(const headquarters_def *def, lam_error *error) {
    headquarters self = {def, {protocol_make_token(def)}};
    uint32_t left[GAMES_KEPT] = {0};
    bool has_served = false;
    double retry = 0; /* when, if it is waiting for its rules to be the game's */
    lam_status status = LAM_OK;
    say("%s; waiting for a game", lam_nats_inspect(def->link.nats).text);
    for (uint32_t count = 0; status == LAM_OK && !def->should_stop();) {
        commission terms = {0};
        status = find_game(&self, retry, &terms, error);
        quarters_dismiss(&self);
        status = status == LAM_OK ? mind_games(left, terms.roll.game, error) : status;
        if (status == LAM_OK && !def->should_stop()) {
            status = join(&self, &terms, error);
            if (status == LAM_OK) {
                has_served = true;
                retry = 0;
                status = campaign(&self, error);
            } else if (has_served && self.has_other_rules) {
                /* An edit seldom reaches two copies of a file at once. */
                if (retry == 0) {
                    say("its kinds.yaml is no longer the game's: waiting until they agree");
                }
                retry = lam_clock_seconds() + retry_seconds;
                status = LAM_OK;
            }
            if (self.newest.game != terms.roll.game) {
                left[count++ % GAMES_KEPT] = terms.roll.game;
            }
            quarters_dismiss(&self);
        }
    }
    return status;
}
