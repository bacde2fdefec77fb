/* Moving a layer from one agent to the next. */
#include "cursor.h"

#include <lamina/core/skim.h>

enum {
    /* So few stay near enough that fetching them costs more than it saves. */
    MOST_CACHED_ROWS = 4096,
    /* Most of a large cell goes unread in an update, so only these bytes of its start are fetched.
     */
    FETCHED_STATE = 320,
    FETCHED_FACTS = 192,
    FETCHED_SIGNALS = 192,
    LONGEST_RUN = 16,
};

lami_cursor lami_cursor_make(const lam_world *world, const lami_archetype *archetype,
                             const lami_stage *stage, lami_lane *lane) {
    const lami_mailbox *mailbox = &world->bus.mailboxes[stage->layer];
    return (lami_cursor){
        .self = {.world = world,
                 .inbox = {mailbox->mail, mailbox->links},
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
        .is_dense = stage->interval == 1 && !archetype->ladder && stage->mirror_count == 0,
        .has_silent_mail = mailbox->flood.stage == stage,
    };
}

static uint32_t fetched_of(const lami_column *column, uint32_t most) {
    return column->stride < most ? column->stride : most;
}

void lami_cursor_span(lami_cursor *cursor, uint32_t first, uint32_t end) {
    const lami_archetype *archetype = cursor->archetype;
    const lami_stage *stage = cursor->stage;
    const lami_column *facts = &archetype->columns[LAMI_FACTS];
    const lami_column *signals = &archetype->columns[LAMI_SIGNALS];
    const bool fetches = archetype->rows > MOST_CACHED_ROWS && end > 2 * LONGEST_RUN;
    cursor->first_row = cursor->next_row = first;
    cursor->end_row = end;
    cursor->rows = (lami_pass_rows){
        .fetched_end = fetches ? end - 2 * LONGEST_RUN : 0,
        .turns = lami_turn_of(stage, 0),
        .alarms = stage->alarms->rows,
        .levels = archetype->ladder ? archetype->columns[LAMI_LEVELS].rows : NULL,
        .identities = lami_identity_of(archetype, 0),
        .bodies = cursor->self.world->bodies,
        .facts = facts->rows,
        .state = stage->state->rows,
        .signals = signals->rows,
        .facts_stride = facts->stride,
        .state_stride = stage->state->stride,
        .signals_stride = signals->stride,
        .facts_fetched = stage->uses_facts ? fetched_of(facts, FETCHED_FACTS) : 0,
        .state_fetched = fetched_of(stage->state, FETCHED_STATE),
        .signals_fetched = stage->writes_signals ? fetched_of(signals, FETCHED_SIGNALS) : 0,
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

LAM_NEVER_INLINE static void refresh_mirrors(lami_cursor *cursor) {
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
        if (cursor->self.tracing) {
            *lami_stamp_of(cursor->archetype, cursor->row, mirror->slot.id - 1) = stamp;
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

static inline const lami_pace *take_pace(lami_cursor *cursor, uint32_t row) {
    const lami_pace *pace = lami_pace_of(cursor->archetype, cursor->stage, row);
    cursor->self.stand_in = pace->stand_in;
    cursor->self.interval = (float)pace->interval * cursor->self.tick_seconds;
    return pace;
}

void lami_cursor_point(lami_cursor *cursor, uint32_t row) {
    visit(cursor, row);
    take_pace(cursor, row);
}

void lami_cursor_visit(lami_cursor *cursor, uint32_t row) {
    lami_cursor_point(cursor, row);
    refresh_mirrors(cursor);
}

/* A cell starts anywhere in a cache line. */
static inline void fetch_cell(const uint8_t *cell, size_t size) {
    if (size > 0) {
        lam_prefetch(cell, size);
        lam_prefetch(cell + size - 1, 1);
    }
}

/* A layer touches its rows too sparsely for the processor to see the pattern. A body is found
 * through its identity, so that of an earlier row is fetched. */
static inline void fetch_row(const lami_cursor *cursor, size_t row) {
    const lami_pass_rows *rows = &cursor->rows;
    lam_prefetch(&rows->turns[row], 1);
    lam_prefetch(&rows->identities[row], 1);
    fetch_cell(rows->state + row * rows->state_stride, rows->state_fetched);
    fetch_cell(rows->facts + row * rows->facts_stride, rows->facts_fetched);
    fetch_cell(rows->signals + row * rows->signals_stride, rows->signals_fetched);
    if (cursor->found >= 2) {
        const uint32_t earlier = cursor->coming[(cursor->found - 2) % LAMI_COMING];
        fetch_cell((const uint8_t *)&rows->bodies[rows->identities[earlier].agent.index],
                   sizeof(lam_body));
    }
}

/* False at the end of the range. */
LAM_NEVER_INLINE static bool find_ringing_block(lami_cursor *cursor) {
    const uint8_t ringing = lami_alarm(cursor->self.tick);
    while (cursor->ringing == 0 && cursor->next_row < cursor->end_row) {
        const uint32_t left = cursor->end_row - cursor->next_row;
        const uint8_t *alarms = cursor->rows.alarms + cursor->next_row;
        cursor->ringing_from = cursor->next_row;
        cursor->ringing = left >= LAMI_ALARM_BLOCK
                              ? lami_find_ringing(alarms, LAMI_ALARM_BLOCK, ringing)
                              : lami_find_ringing(alarms, left, ringing);
        cursor->next_row += left < LAMI_ALARM_BLOCK ? left : LAMI_ALARM_BLOCK;
        if (cursor->ringing == 0) {
            cursor->next_row = lami_find_alarm(cursor, cursor->next_row);
        }
    }
    return cursor->ringing != 0;
}

/* The processor sees that rows are read in order, but loses the thread at the end of each page.
 * Past a small cell lie only later rows, so fetching too much is cheaper than counting. */
static inline void fetch_in_order(const lami_cursor *cursor, size_t row) {
    const lami_pass_rows *rows = &cursor->rows;
    if (row >= rows->fetched_end) {
        return;
    }
    const size_t later = row + (size_t)2 * LONGEST_RUN;
    lam_prefetch(&rows->turns[later], 1);
    lam_prefetch(&rows->identities[later], 1);
    lam_prefetch(&rows->bodies[rows->identities[row + LAMI_COMING].agent.index], 1);
    lam_prefetch(cursor->self.state + LAMI_COMING * rows->state_stride, FETCHED_STATE);
    lam_prefetch(cursor->self.facts + LAMI_COMING * rows->facts_stride, FETCHED_FACTS);
    lam_prefetch(cursor->signals + LAMI_COMING * rows->signals_stride, FETCHED_SIGNALS);
}

/* Adds a row to the ring, unless there are no more. */
LAM_ALWAYS_INLINE bool find_coming(lami_cursor *cursor) {
    if (cursor->ringing == 0 && !find_ringing_block(cursor)) {
        return false;
    }
    const uint32_t row =
        cursor->ringing_from + (uint32_t)lam_internal_skim_first_of(cursor->ringing);
    cursor->ringing &= cursor->ringing - 1;
    fetch_row(cursor, row);
    cursor->coming[cursor->found++ % LAMI_COMING] = row;
    return true;
}

/* As visit(), within a pass. */
LAM_ALWAYS_INLINE void step_to(lami_cursor *cursor, uint32_t row) {
    const lami_pass_rows *rows = &cursor->rows;
    lam_self *self = &cursor->self;
    cursor->row = row;
    cursor->turn = &rows->turns[row];
    cursor->signals = rows->signals + row * rows->signals_stride;
    self->agent = rows->identities[row].agent;
    self->body = &rows->bodies[self->agent.index];
    self->random = &cursor->turn->random;
    self->facts = rows->facts + row * rows->facts_stride;
    self->state = rows->state + row * rows->state_stride;
    self->cause = (lam_cause){0};
    self->inbox.next = 0;
}

/* Schedules the next update, and returns whether this one is scheduled. */
LAM_ALWAYS_INLINE bool keep_time(lami_cursor *cursor, lami_turn *turn, uint32_t row) {
    lam_self *self = &cursor->self;
    const lami_pass_rows *rows = &cursor->rows;
    const lami_pace *pace = &cursor->stage->paces[rows->levels ? rows->levels[row] : 0];
    const uint32_t tick = self->tick;
    self->stand_in = pace->stand_in;
    self->interval = (float)pace->interval * self->tick_seconds;
    if (LAM_RARELY(pace->sleeps)) {
        /* Only mail brings it here, and what it writes lasts a tick. */
        turn->due = tick + 1;
        rows->alarms[row] = 0;
        return false;
    }
    const bool scheduled = turn->due <= tick;
    if (scheduled) {
        turn->due = lami_due_at_pace(pace->interval, rows->identities[row].phase, tick + 1);
        turn->napping = false;
    }
    rows->alarms[row] = lami_alarm(turn->due);
    return scheduled;
}

LAM_ALWAYS_INLINE void begin_turn(lami_cursor *cursor, uint32_t row, lami_turn *turn) {
    lam_self *self = &cursor->self;
    const uint32_t tick = self->tick;
    step_to(cursor, row);
    self->scheduled = keep_time(cursor, turn, row);
    self->elapsed = (float)(tick > turn->last ? tick - turn->last : 1) * self->tick_seconds;
    turn->last = tick;
    self->has_mail = turn->mail != 0;
    if (self->has_mail) {
        self->inbox.last = turn->mail;
        self->inbox.next = self->inbox.links[turn->mail - 1].next;
        turn->mail = 0;
    }
    if (cursor->stage->mirror_count > 0) {
        refresh_mirrors(cursor);
    }
}

static inline bool end_turns(lami_cursor *cursor) {
    cursor->self.inbox.next = 0;
    cursor->turn = NULL;
    return false;
}

/* Where few rows ring. */
LAM_NEVER_INLINE static bool find_next_by_ring(lami_cursor *cursor) {
    for (;;) {
        while (cursor->found - cursor->taken < LAMI_COMING && find_coming(cursor)) {
        }
        if (cursor->taken == cursor->found) {
            return end_turns(cursor);
        }
        const uint32_t row = cursor->coming[cursor->taken++ % LAMI_COMING];
        lami_turn *turn = &cursor->rows.turns[row];
        if (turn->due <= cursor->self.tick || turn->mail != 0) {
            begin_turn(cursor, row, turn);
            return true;
        }
    }
}

/* Where nearly all do. */
static bool find_next_by_alarm(lami_cursor *cursor) {
    for (uint32_t row; (row = lami_find_alarm(cursor, cursor->next_row)) < cursor->end_row;) {
        lami_turn *turn = &cursor->rows.turns[row];
        cursor->next_row = row + 1;
        cursor->found = ++cursor->taken;
        if (turn->due <= cursor->self.tick || turn->mail != 0) {
            begin_turn(cursor, row, turn);
            fetch_in_order(cursor, row);
            return true;
        }
    }
    cursor->next_row = cursor->end_row;
    return end_turns(cursor);
}

/* Where the alarms do not tell who has mail, every turn is looked at. */
LAM_NEVER_INLINE static bool find_next_in_order(lami_cursor *cursor) {
    const lam_self *self = &cursor->self;
    const lami_stage *stage = cursor->stage;
    for (uint32_t row = cursor->next_row; row < cursor->end_row; row++) {
        lami_turn *turn = lami_turn_of(stage, row);
        if (turn->mail == 0 &&
            (turn->due > self->tick || stage->alarms->rows[row] != lami_alarm(self->tick))) {
            continue;
        }
        cursor->next_row = row + 1;
        cursor->found = ++cursor->taken;
        turn->mail = lami_mailbox_settle(&self->world->bus.mailboxes[stage->layer], turn->mail);
        begin_turn(cursor, row, turn);
        fetch_in_order(cursor, row);
        return true;
    }
    cursor->next_row = cursor->end_row;
    return end_turns(cursor);
}

/* In a layer that runs in every tick the next rows are nearly always due, with no mail. This keeps
 * time for all that are so, and returns the row after them. */
static inline uint32_t begin_run(const lami_cursor *cursor) {
    const uint32_t tick = cursor->self.tick;
    const uint32_t left = cursor->end_row - cursor->next_row;
    lami_turn *turn = &cursor->rows.turns[cursor->next_row];
    uint8_t *alarms = cursor->rows.alarms + cursor->next_row;
    uint32_t count = 0;
    for (const uint32_t most = left < LONGEST_RUN ? left : LONGEST_RUN;
         count < most && ((turn->due ^ tick) | turn->mail | (turn->last ^ (tick - 1))) == 0;
         count++, turn++) {
        turn->due = tick + 1;
        turn->last = tick;
        turn->napping = false;
        alarms[count] = lami_alarm(tick + 1);
    }
    return cursor->next_row + count;
}

LAM_NEVER_INLINE static bool find_next_run(lami_cursor *cursor) {
    lam_self *self = &cursor->self;
    const uint32_t row = cursor->next_row;
    cursor->run_end = row < cursor->end_row ? begin_run(cursor) : 0;
    if (cursor->run_end <= row) {
        cursor->run_end = 0;
        return cursor->has_silent_mail ? find_next_in_order(cursor) : find_next_by_alarm(cursor);
    }
    cursor->next_row = row + 1;
    cursor->found = cursor->taken += cursor->run_end - row;
    step_to(cursor, row);
    self->scheduled = true;
    self->has_mail = false;
    self->elapsed = self->tick_seconds;
    fetch_in_order(cursor, row);
    return true;
}

bool lam_self_next(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    const lami_pass_rows *rows = &cursor->rows;
    const uint32_t row = cursor->next_row;
    if (row >= cursor->run_end) {
        return cursor->is_dense          ? find_next_run(cursor)
               : cursor->has_silent_mail ? find_next_in_order(cursor)
                                         : find_next_by_ring(cursor);
    }
    cursor->row = row;
    cursor->next_row = row + 1;
    self->random = &(++cursor->turn)->random;
    cursor->signals += rows->signals_stride;
    self->facts += rows->facts_stride;
    self->state += rows->state_stride;
    self->agent = rows->identities[row].agent;
    self->body = &rows->bodies[self->agent.index];
    self->cause = (lam_cause){0};
    fetch_in_order(cursor, row);
    return true;
}

void lami_turn_arm(const lam_world *world, const lami_archetype *archetype, const lami_stage *stage,
                   uint32_t row) {
    const lami_turn *turn = lami_turn_of(stage, row);
    const uint32_t soonest = lami_next_pass(world, stage);
    const bool rests = !turn->running || lami_pace_of(archetype, stage, row)->sleeps;
    stage->alarms->rows[row] = turn->mail != 0 ? lami_alarm(soonest)
                               : rests         ? 0
                                       : lami_alarm(turn->due > soonest ? turn->due : soonest);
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
    cursor->turn->napping = true;
    lami_turn_arm(self->world, cursor->archetype, cursor->stage, cursor->row);
}
