/* Taking the mail of a range of agents without their turns. */
#include "cursor.h"

#include <lamina/base/vectors.h>
#include <lamina/core/skim.h>

static bool is_before_turns(const lami_cursor *cursor) {
    return cursor->found == 0 && !cursor->turn && cursor->next_row < cursor->end_row;
}

/* Sets a block's alarms as if no mail had come, and returns those that rang. */
static uint64_t silence(const lami_cursor *cursor, uint32_t start, uint32_t count) {
    const lami_archetype *archetype = cursor->archetype;
    const lami_stage *stage = cursor->stage;
    const lami_turn *turns = lami_turn_of(stage, 0);
    uint8_t *alarms = stage->alarms->rows;
    const uint32_t tick = cursor->self.tick;
    const uint64_t ringing = lami_find_ringing(alarms + start, count, lami_alarm(tick));
    for (uint64_t rest = ringing; rest != 0; rest &= rest - 1) {
        const uint32_t row = start + (uint32_t)lam_internal_skim_first_of(rest);
        const lami_turn *turn = &turns[row];
        lam_prefetch(lami_identity_of(archetype, row), 1);
        const bool rests = !turn->running || lami_pace_of(archetype, stage, row)->sleeps;
        alarms[row] = rests ? 0 : lami_alarm(turn->due > tick ? turn->due : tick);
    }
    return ringing;
}

lam_internal_skim_range lam_internal_skim_open(lam_self *self) {
    lami_cursor *cursor = (lami_cursor *)self;
    if (!is_before_turns(cursor)) {
        return (lam_internal_skim_range){0};
    }
    /* It silences alarms ahead of its reading, and may be given up at any point. */
    cursor->skims++;
    cursor->has_silent_mail = true;
    const lami_column *columns = cursor->archetype->columns;
    const lami_stage *stage = cursor->stage;
    const lami_mailbox *mailbox = &self->world->bus.mailboxes[stage->layer];
    const lam_internal_mail *flood =
        mailbox->flood.stage == stage ? &mailbox->mail[mailbox->flood.mail - 1] : NULL;
    return (lam_internal_skim_range){
        {stage->turns->rows + offsetof(lami_turn, mail), sizeof(lami_turn)},
        {columns[LAMI_IDENTITIES].rows + offsetof(lami_identity, agent), sizeof(lami_identity)},
        {columns[LAMI_FACTS].rows, columns[LAMI_FACTS].stride},
        {stage->state->rows, stage->state->stride},
        flood,
        flood ? flood->message.payload : NULL,
        flood ? flood->stride : 0,
        mailbox->flood.first + LAM_INTERNAL_MAIL_UNLINKED,
    };
}

lam_internal_skim_block lam_internal_skim_find(lam_self *self, uint32_t row) {
    const lam_internal_skim_block none = {.end = UINT32_MAX};
    lami_cursor *cursor = (lami_cursor *)self;
    if (row == none.end || !is_before_turns(cursor)) {
        return none;
    }
    const lami_stage *stage = cursor->stage;
    const lami_mailbox *mailbox = &self->world->bus.mailboxes[stage->layer];
    const bool is_flooded = mailbox->flood.stage == stage;
    const uint32_t end = cursor->end_row;
    row = row > cursor->next_row ? row : cursor->next_row;
    if (!is_flooded) {
        row = mailbox->link_count > 0 ? lami_find_alarm(cursor, row) : end;
    }
    if (row >= end) {
        cursor->has_silent_mail = --cursor->skims > 0;
        return none;
    }
    if (!is_flooded) {
        const uint32_t count = end - row < LAMI_ALARM_BLOCK ? end - row : LAMI_ALARM_BLOCK;
        return (lam_internal_skim_block){silence(cursor, row, count), row, row + count};
    }
    for (uint32_t at = lami_find_alarm(cursor, row), count; at < end;
         at = lami_find_alarm(cursor, at + count)) {
        count = end - at < LAMI_ALARM_BLOCK ? end - at : LAMI_ALARM_BLOCK;
        silence(cursor, at, count);
    }
    return (lam_internal_skim_block){1, row, end};
}

bool lam_internal_skim_put_back(lam_self *self, size_t row, size_t link, size_t last) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    const lami_stage *stage = cursor->stage;
    if (link == 0 || !is_before_turns(cursor) || lami_turn_of(stage, (uint32_t)row)->mail != 0) {
        return false;
    }
    /* A link is in one inbox, so no other lane touches it. */
    const lami_mailbox *mailbox = &self->world->bus.mailboxes[stage->layer];
    const uint32_t end = lami_mailbox_settle(mailbox, (uint32_t)last);
    mailbox->links[end - 1].next = (uint32_t)link & ~LAM_INTERNAL_MAIL_UNLINKED;
    lami_turn_of(stage, (uint32_t)row)->mail = end;
    stage->alarms->rows[row] = lami_alarm(self->tick);
    return true;
}
