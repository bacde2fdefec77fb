/* Moving a layer from one agent to the next. */
#include "cursor.h"

lami_cursor lami_cursor_make(const lam_world *world, const lami_archetype *archetype,
                             const lami_stage *stage, lami_lane *lane) {
    return (lami_cursor){
        .self = {.world = world,
                 .plane = &world->def.plane,
                 .plan = stage->plan,
                 .user = stage->def->user,
                 .tick = world->tick,
                 .tick_seconds = world->tick_seconds,
                 .tracing = world->tracing,
                 .elapsed = world->tick_seconds,
                 .interval = (float)stage->interval * world->tick_seconds},
        .archetype = archetype,
        .stage = stage,
        .lane = lane,
    };
}

static const void *find_in_groups(const lam_world *world, lam_agent member, const lami_fact *mirror,
                                  lami_stamp *stamp) {
    for (uint32_t above = world->places[member.index].group; above != 0;) {
        const lami_place *group = &world->places[above - 1];
        const lami_fact *fact = lami_fact_in(group->archetype, mirror->mirrors);
        if (fact && fact->slot.count == mirror->slot.count &&
            lami_tables_match(fact->table, mirror->table)) {
            return lami_fact_peek(world, group, fact, stamp);
        }
        above = group->group;
    }
    return NULL;
}

LAMI_APART static void refresh_mirrors(lami_cursor *cursor) {
    lami_stamp *causes = lami_causes_of(cursor->archetype, cursor->row);
    for (uint32_t i = 0; i < cursor->stage->mirror_count; i++) {
        const lami_fact *mirror = cursor->stage->mirrors[i];
        uint8_t *copy = cursor->self.facts + mirror->slot.offset;
        lami_stamp stamp = {0};
        const void *value = find_in_groups(cursor->self.world, cursor->self.agent, mirror, &stamp);
        if (value) {
            memcpy(copy, value, lami_fact_size(mirror));
        } else {
            memset(copy, 0, lami_fact_size(mirror));
        }
        if (causes) {
            causes[mirror->slot.id - 1] = stamp;
        }
    }
}

static inline void visit(lami_cursor *cursor, uint32_t row) {
    const lami_archetype *archetype = cursor->archetype;
    lam_self *self = &cursor->self;
    cursor->row = row;
    cursor->turn = lami_turn_of(cursor->stage, row);
    cursor->signals = lami_cell(&archetype->columns[LAMI_SIGNALS], row);
    self->agent = lami_identity_of(archetype, row)->agent;
    self->body = &self->world->bodies[self->agent.index];
    self->random = &cursor->turn->random;
    self->facts = lami_cell(&archetype->columns[LAMI_FACTS], row);
    self->state = lami_cell(cursor->stage->state, row);
    self->cause = (lam_cause){0};
}

void lami_cursor_point(lami_cursor *cursor, uint32_t row) {
    visit(cursor, row);
}

void lami_cursor_visit(lami_cursor *cursor, uint32_t row) {
    visit(cursor, row);
    refresh_mirrors(cursor);
}

/* The parts of a turn that most agents, in most ticks, do without. */
LAMI_APART static bool open_mail_and_mirrors(lami_cursor *cursor) {
    lami_turn *turn = cursor->turn;
    if (turn->mail != 0) {
        const lami_mailbox *mailbox = &cursor->self.world->bus.mailboxes[cursor->stage->layer];
        cursor->self.has_mail = true;
        cursor->last_mail = turn->mail;
        cursor->next_mail = mailbox->links[turn->mail - 1].next;
        turn->mail = 0;
    }
    refresh_mirrors(cursor);
    return true;
}

/* A layer touches its rows too sparsely for the processor to see the pattern. Most of a large state
 * goes unread in an update, so only its start is fetched. */
static inline void fetch_ahead(const lami_cursor *cursor, const lami_turn *turns, uint32_t row) {
    const uint32_t ahead = row + 2;
    const size_t most = 320;
    if (ahead < cursor->end_row && turns[ahead].due <= cursor->self.tick) {
        const lami_column *state = cursor->stage->state;
        const lami_column *signals = &cursor->archetype->columns[LAMI_SIGNALS];
        lam_prefetch(lami_cell(state, ahead), state->stride < most ? state->stride : most);
        lam_prefetch(lami_cell(signals, ahead), signals->stride < most ? signals->stride : most);
    }
}

bool lam_self_next(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    const uint32_t tick = self->tick;
    const lami_stage *stage = cursor->stage;
    uint32_t row = cursor->next_row;
    lami_turn *turns = (lami_turn *)stage->turns->rows;
    while (row < cursor->end_row && turns[row].due > tick && turns[row].mail == 0) {
        row++;
    }
    cursor->next_mail = 0;
    if (row >= cursor->end_row) {
        cursor->next_row = row;
        cursor->turn = NULL;
        return false;
    }
    lami_turn *turn = &turns[row];
    cursor->next_row = row + 1;
    visit(cursor, row);
    fetch_ahead(cursor, turns, row);
    self->has_mail = false;
    self->scheduled = turn->due <= tick;
    if (self->scheduled) {
        turn->due = lami_due_from(cursor->archetype, stage, row, tick + 1);
    }
    self->elapsed = (float)(tick > turn->last ? tick - turn->last : 1) * self->tick_seconds;
    turn->last = tick;
    return (turn->mail == 0 && stage->mirror_count == 0) || open_mail_and_mirrors(cursor);
}

bool lam_self_receive(lam_self *self, lam_message *message) {
    lami_cursor *cursor = (lami_cursor *)self;
    if (cursor->next_mail == 0) {
        return false;
    }
    const lami_mailbox *mailbox = &self->world->bus.mailboxes[cursor->stage->layer];
    const lami_link *link = &mailbox->links[cursor->next_mail - 1];
    const lami_mail *mail = &mailbox->mail[link->mail - 1];
    *message = mail->message;
    message->payload = lami_mail_payload(mailbox, mail);
    cursor->next_mail = cursor->next_mail == cursor->last_mail ? 0 : link->next;
    return true;
}

void lam_self_listen(lam_self *self, lam_subscription subscription, bool on) {
    if (lami_cursor_of(self)) {
        *(bool *)lam_self_state(self, subscription.flag) = on;
    }
}

void lami_turn_postpone(const lami_archetype *archetype, const lami_stage *stage, uint32_t row,
                        uint32_t due) {
    lami_turn *turn = lami_turn_of(stage, row);
    uint8_t *signals = lami_cell(&archetype->columns[LAMI_SIGNALS], row);
    for (uint32_t i = 0; i < archetype->source_count; i++) {
        const lami_source *source = &archetype->sources[i];
        lami_claim *claim = (lami_claim *)(signals + source->claim);
        if (source->writer == stage->layer && !claim->held && claim->expires == turn->due) {
            claim->expires = due;
        }
    }
    turn->due = due;
}

void lam_self_sleep(lam_self *self, float seconds) {
    lami_cursor *cursor = lami_cursor_of(self);
    if (!cursor) {
        return;
    }
    if (!lami_is_duration(seconds)) {
        lam_self_fail(self, "it cannot sleep for %g seconds", (double)seconds);
        return;
    }
    const uint32_t ticks = lam_world_ticks_in(self->world, seconds);
    lami_turn_postpone(cursor->archetype, cursor->stage, cursor->row,
                       self->tick + (ticks > 0 ? ticks : 1));
}
