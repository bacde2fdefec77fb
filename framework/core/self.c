/* Moving a layer from one agent to the next. */
#include "cursor.h"

#include <lamina/base/vectors.h>

enum {
    MOST_CACHED_ROWS =
        4096 /* so few stay near enough that fetching them costs more than it saves */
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

static inline void fetch_start(const lami_column *column, uint32_t row, size_t most) {
    lam_prefetch(lami_cell(column, row), column->stride < most ? column->stride : most);
}

/* A cell starts anywhere in a cache line, so it may end in one that only the next row would fetch.
 */
static inline void fetch_end(const lami_column *column, uint32_t row) {
    if (column->stride > 0) {
        lam_prefetch((const uint8_t *)lami_cell(column, row) + column->stride - 1, 1);
    }
}

/* A layer touches its rows too sparsely for the processor to see the pattern. Most of a large cell
 * goes unread in an update, so only its start is fetched. */
static inline void fetch_row(const lami_cursor *cursor, uint32_t row) {
    fetch_start(cursor->stage->state, row, 320);
    if (cursor->stage->uses_facts) {
        fetch_start(&cursor->archetype->columns[LAMI_FACTS], row, 192);
    }
    if (cursor->stage->writes_signals) {
        fetch_start(&cursor->archetype->columns[LAMI_SIGNALS], row, 320);
    }
}

/* Where rows are skipped, the small columns need it too. A body is found through its identity, so
 * that of an earlier row is fetched. */
static inline void fetch_after_gap(const lami_cursor *cursor, uint32_t row) {
    const lami_archetype *archetype = cursor->archetype;
    lam_prefetch(lami_turn_of(cursor->stage, row), sizeof(lami_turn));
    lam_prefetch(lami_identity_of(archetype, row), 1);
    fetch_end(cursor->stage->state, row);
    fetch_end(&archetype->columns[LAMI_FACTS], row);
    if (cursor->found >= 2) {
        const uint32_t earlier = cursor->coming[(cursor->found - 2) % LAMI_COMING];
        lam_prefetch(&cursor->self.world->bodies[lami_identity_of(archetype, earlier)->agent.index],
                     sizeof(lam_body));
    }
}

static inline void find_coming(lami_cursor *cursor) {
    while (cursor->found - cursor->taken < (cursor->is_dense ? 1 : LAMI_COMING)) {
        const uint32_t row = lami_find_alarm(cursor, cursor->next_row);
        if (row >= cursor->end_row) {
            cursor->next_row = row;
            return;
        }
        if (row != cursor->next_row) {
            fetch_after_gap(cursor, row);
        }
        fetch_row(cursor, row);
        cursor->coming[cursor->found++ % LAMI_COMING] = row;
        cursor->next_row = row + 1;
    }
}

/* Schedules the next update, and returns whether this one is scheduled. */
static inline bool keep_time(lami_cursor *cursor, lami_turn *turn, uint32_t row) {
    lam_self *self = &cursor->self;
    const lami_stage *stage = cursor->stage;
    const uint32_t tick = self->tick;
    if (cursor->archetype->ladder && take_pace(cursor, row)->sleeps) {
        /* Only mail brings it here, and what it writes lasts a tick. */
        turn->due = tick + 1;
        stage->alarms->rows[row] = 0;
        return false;
    }
    const bool scheduled = turn->due <= tick;
    if (scheduled) {
        turn->due = lami_due_from(cursor->archetype, stage, row, tick + 1);
        turn->napping = false;
    }
    stage->alarms->rows[row] = lami_alarm(turn->due);
    return scheduled;
}

LAM_ALWAYS_INLINE void begin_turn(lami_cursor *cursor, uint32_t row, lami_turn *turn) {
    lam_self *self = &cursor->self;
    const uint32_t tick = self->tick;
    visit(cursor, row);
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

LAMI_APART static bool find_next(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    uint32_t row;
    lami_turn *turn;
    self->inbox.next = 0;
    do {
        find_coming(cursor);
        if (cursor->taken == cursor->found) {
            cursor->turn = NULL;
            return false;
        }
        row = cursor->coming[cursor->taken++ % LAMI_COMING];
        turn = lami_turn_of(cursor->stage, row);
    } while (turn->due > self->tick && turn->mail == 0);
    begin_turn(cursor, row, turn);
    return true;
}

/* The processor sees that rows are read in order, but loses the thread at the end of each page. A
 * body is found through its identity, so the small columns are fetched further on. */
static inline void fetch_in_order(const lami_cursor *cursor, uint32_t row) {
    const lami_archetype *archetype = cursor->archetype;
    lam_prefetch(lami_turn_of(cursor->stage, row + LAMI_COMING), 1);
    lam_prefetch(lami_identity_of(archetype, row + LAMI_COMING), 1);
    lam_prefetch(&cursor->self.world->bodies[lami_identity_of(archetype, row)->agent.index], 1);
    fetch_row(cursor, row);
}

/* Where the alarms do not tell who has mail, every turn is looked at. */
LAMI_APART static bool find_next_in_order(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    const lami_stage *stage = cursor->stage;
    self->inbox.next = 0;
    for (uint32_t row = cursor->next_row; row < cursor->end_row; row++) {
        lami_turn *turn = lami_turn_of(stage, row);
        if (turn->mail == 0 &&
            (turn->due > self->tick || stage->alarms->rows[row] != lami_alarm(self->tick))) {
            continue;
        }
        if (cursor->archetype->rows > MOST_CACHED_ROWS && cursor->end_row - row > 2 * LAMI_COMING) {
            fetch_in_order(cursor, row + LAMI_COMING);
        }
        cursor->next_row = row + 1;
        cursor->found = ++cursor->taken;
        turn->mail = lami_mailbox_settle(&self->world->bus.mailboxes[stage->layer], turn->mail);
        begin_turn(cursor, row, turn);
        return true;
    }
    cursor->next_row = cursor->end_row;
    cursor->turn = NULL;
    return false;
}

static inline bool find_next_anyhow(lami_cursor *cursor) {
    return cursor->has_silent_mail ? find_next_in_order(&cursor->self) : find_next(&cursor->self);
}

/* In a layer that runs in every tick the next row is nearly always due, with no mail. */
bool lam_self_next(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    const uint32_t row = cursor->next_row;
    if (!cursor->is_dense || row >= cursor->end_row) {
        return find_next_anyhow(cursor);
    }
    const uint32_t tick = self->tick;
    lami_turn *turn = lami_turn_of(cursor->stage, row);
    if (turn->due != tick || turn->mail != 0 || turn->last + 1 != tick) {
        return find_next_anyhow(cursor);
    }
    if (cursor->archetype->rows > MOST_CACHED_ROWS && cursor->end_row - row > 2 * LAMI_COMING) {
        fetch_in_order(cursor, row + LAMI_COMING);
    }
    visit(cursor, row);
    cursor->next_row = row + 1;
    cursor->found = ++cursor->taken;
    self->inbox.next = 0;
    self->scheduled = true;
    self->has_mail = false;
    self->elapsed = self->tick_seconds;
    turn->due = tick + 1;
    turn->last = tick;
    turn->napping = false;
    cursor->stage->alarms->rows[row] = lami_alarm(tick + 1);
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
