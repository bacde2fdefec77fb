/* Choosing a situation and a line. */
#include "barks_plan.h"

#include <lamina/base/text.h>

#include <string.h>

const lam_table *lam_bark_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_bark, situation, LAM_NAME), LAM_FIELD(lam_bark, line, LAM_NAME),
        LAM_FIELD(lam_bark, tick, LAM_UINT32),    LAM_FIELD(lam_bark, seconds, LAM_FLOAT),
        LAM_FIELD(lam_bark, text, LAM_UINT8),
    };
    static const lam_table table = LAM_TABLE(lam_bark, fields);
    return &table;
}

static situation_state *state_of(void *state, const situation_plan *situation) {
    return (situation_state *)((uint8_t *)state + situation->state);
}

static bark_record *record_of(const lam_barks *barks, uint64_t key) {
    return lami_chorus_record(barks->setup.chorus, key);
}

static bool is_recent(const bark_record *record, uint32_t tick, uint32_t ticks) {
    return record->round > 0 && tick - record->tick < ticks;
}

static bool crowd_allows(const lam_barks *barks, const situation_plan *situation, uint32_t tick) {
    const bark_record *crowd = record_of(barks, barks->key);
    return !(is_recent(crowd, tick, barks->shared_pause) &&
             situation->priority <= crowd->priority) &&
           !is_recent(record_of(barks, situation->key), tick, situation->shared_cooldown);
}

/* Where a situation's pool stands. Each line is said once in a round, but no round waits for a line
 * that is cooling down. */
typedef struct pool {
    uint32_t round;
    const line_plan *last; /* which may not open the next round, unless it is the only one */
} pool;

static pool pool_of(const lam_barks *barks, const situation_plan *situation, uint32_t tick) {
    uint32_t least = UINT32_MAX; /* of the lines that could be said */
    const line_plan *last = situation->lines;
    const bark_record *latest = record_of(barks, last->key);
    for (uint32_t i = 0; i < situation->line_count; i++) {
        const bark_record *record = record_of(barks, situation->lines[i].key);
        if (record->round < least && !is_recent(record, tick, situation->lines[i].cooldown)) {
            least = record->round;
        }
        if (record->round != latest->round ? record->round > latest->round
                                           : record->tick > latest->tick) {
            latest = record;
            last = &situation->lines[i];
        }
    }
    const bool is_spent = least >= latest->round;
    return (pool){latest->round + is_spent,
                  latest->round > 0 && situation->line_count > 1 ? last : NULL};
}

static bool is_fresh(const lam_barks *barks, pool lines, const line_plan *line, uint32_t tick) {
    const bark_record *record = record_of(barks, line->key);
    return record->round < lines.round && line != lines.last &&
           !is_recent(record, tick, line->cooldown);
}

/* Evenly among the fresh ones; NULL if there is none. */
static const line_plan *draw_line(const lam_barks *barks, const situation_plan *situation,
                                  lam_turn *turn) {
    const pool lines = pool_of(barks, situation, turn->tick);
    const line_plan *drawn = NULL;
    for (uint32_t i = 0, fresh = 0; i < situation->line_count; i++) {
        if (is_fresh(barks, lines, &situation->lines[i], turn->tick) &&
            lam_random_below(lam_turn_random(turn), ++fresh) == 0) {
            drawn = &situation->lines[i];
        }
    }
    return drawn;
}

void lam_barks_hear(const lam_barks *barks, void *state, const lam_news *news) {
    for (uint32_t i = 0; i < barks->situation_count; i++) {
        const situation_plan *situation = &barks->situations[i];
        if (situation->on.name.id != 0 && lam_news_matches(news, &situation->on)) {
            state_of(state, situation)->heard = true;
        }
    }
}

static bool matches(const lam_barks *barks, const situation_plan *situation, const lam_turn *turn) {
    const speaker_state *speaker = lam_turn_state(turn, barks->state);
    const situation_state *own = state_of(turn->state, situation);
    const bool is_pausing = speaker->length > 0 && situation->priority <= speaker->priority &&
                            turn->tick - speaker->tick < (uint64_t)speaker->length + barks->pause;
    return !is_pausing && (own->heard || situation->on.name.id == 0) &&
           !(own->used && turn->tick - own->tick < situation->cooldown) &&
           lam_turn_holds(turn, situation->when) && crowd_allows(barks, situation, turn->tick);
}

/* Rolls its chance. */
static bool is_taken_up(const situation_plan *situation, lam_turn *turn) {
    if (situation->chance >= 1 || lam_random_chance(lam_turn_random(turn), situation->chance)) {
        return true;
    }
    *state_of(turn->state, situation) = (situation_state){turn->tick, true};
    return false;
}

/* Evenly among the foremost situations that match and have something to say. */
static const situation_plan *choose(const lam_barks *barks, lam_turn *turn,
                                    const line_plan **line) {
    const situation_plan *chosen = NULL;
    for (uint32_t i = 0, equals = 0; i < barks->situation_count; i++) {
        const situation_plan *situation = &barks->situations[i];
        if (chosen && (situation->priority != chosen->priority ||
                       situation->specificity != chosen->specificity)) {
            break;
        }
        const line_plan *drawn =
            matches(barks, situation, turn) ? draw_line(barks, situation, turn) : NULL;
        if (drawn && is_taken_up(situation, turn) &&
            lam_random_below(lam_turn_random(turn), ++equals) == 0) {
            chosen = situation;
            *line = drawn;
        }
    }
    return chosen;
}

static float reading_seconds(const char *text) {
    /* A moment to find the line, and then the pace of subtitles. */
    const float glance = 1, characters_a_second = 17;
    return glance + (float)lam_text_columns(text, strlen(text)) / characters_a_second;
}

bool lam_barks_propose(const lam_barks *barks, lam_turn *turn, lam_bark *bark) {
    turn->failed = false;
    if (!turn->state || (barks->setup.facts && !turn->facts)) {
        lam_turn_fail(turn, "a speaker's turn needs its `state` and its `facts`");
        return false;
    }
    for (uint32_t i = 0; i < turn->news_count; i++) {
        lam_barks_hear(barks, turn->state, &turn->news[i]);
    }
    const line_plan *line = NULL;
    const situation_plan *situation = choose(barks, turn, &line);
    for (uint32_t i = 0; i < barks->situation_count; i++) {
        state_of(turn->state, &barks->situations[i])->heard = false;
    }
    if (!situation) {
        return false;
    }
    *bark = (lam_bark){situation->name, line->name, turn->tick};
    lami_template_fill(barks, line->pieces, turn, bark->text);
    bark->seconds = barks->seconds > 0 ? barks->seconds : reading_seconds(bark->text);
    lam_turn_choose(turn, &(lam_choice){"remarked on", situation->text, situation->when,
                                        .kind = LAM_CHOICE_NOTES});
    return !turn->failed;
}

static const situation_plan *situation_of(const lam_barks *barks, const lam_bark *bark) {
    for (uint32_t i = 0; i < barks->situation_count; i++) {
        if (lam_name_equal(barks->situations[i].name, bark->situation)) {
            return &barks->situations[i];
        }
    }
    return NULL;
}

bool lam_barks_admit(const lam_barks *barks, const lam_bark *bark) {
    const situation_plan *situation = situation_of(barks, bark);
    if (!situation || !crowd_allows(barks, situation, bark->tick)) {
        return false;
    }
    const pool lines = pool_of(barks, situation, bark->tick);
    for (uint32_t i = 0; i < situation->line_count; i++) {
        const line_plan *line = &situation->lines[i];
        if (lam_name_equal(line->name, bark->line) && is_fresh(barks, lines, line, bark->tick)) {
            const uint64_t keys[] = {line->key, situation->key, barks->key};
            for (uint32_t key = 0; key < LAM_COUNT(keys); key++) {
                *record_of(barks, keys[key]) =
                    (bark_record){keys[key], lines.round, bark->tick, situation->priority};
            }
            return true;
        }
    }
    return false;
}

void lam_barks_note(const lam_barks *barks, void *state, const lam_bark *bark) {
    const situation_plan *situation = situation_of(barks, bark);
    if (situation) {
        situation_state *own = state_of(state, situation);
        *own = (situation_state){bark->tick, true, own->heard};
        *(speaker_state *)((uint8_t *)state + barks->state) = (speaker_state){
            bark->tick, lam_ticks_in(bark->seconds, barks->tick_seconds), situation->priority};
    }
}

bool lam_barks_say(const lam_barks *barks, lam_turn *turn, lam_bark *bark) {
    if (!lam_barks_propose(barks, turn, bark) || !lam_barks_admit(barks, bark)) {
        return false;
    }
    lam_barks_note(barks, turn->state, bark);
    return true;
}
