#include "handicap.h"

#include "minds.h"

/* Levels 0 and 1 then give the drivers the skill of `easy` and `hard`, and the start is `normal`.
 */
#define SKILL_SPAN 0.84f
#define START 0.595f

/* For each share of time that the player is quicker, so 5% is a perfect score. The levels span
 * about 16%. */
#define SCORE_PER_PACE 10.0f

/* A race has few sectors, so each counts for much. The aim is a little ahead of the middle. */
static const lam_difficulty_def rules = {START, .target = 0.6f, .pace = 0.25f, .ease = 0.04f,
                                         .fade = 0.005f};

static const lam_field fields[] = {
    LAM_FIELD(handicap, skills, LAM_FLOAT),
    LAM_FIELD(handicap, pitted, LAM_BOOL),
};

void handicap_transfer(handicap *field, lam_archive *archive) {
    static const lam_table table = LAM_TABLE(handicap, fields);
    lam_archive_values(archive, lam_difficulty_table(), &field->difficulty, 1);
    lam_archive_values(archive, &table, field, 1);
}

lam_status handicap_begin(handicap *field, const assembly *minds, lam_error *error) {
    const lam_fact skill = lam_fact_find(minds->world, "skill");
    *field = (handicap){0};
    for (uint32_t car = 0; car < minds->car_count; car++) {
        field->skills[car] = lam_fact_get_float(minds->world, minds->drivers[car], skill);
    }
    return lam_difficulty_define(&field->difficulty, &rules, error);
}

/* The median of the others' latest times, which a pit stop or a spin hardly moves; or 0. */
static float usual_time(const game_observation *seen, uint32_t sector) {
    float times[GAME_MAX_CARS];
    uint32_t count = 0;
    for (uint32_t car = 0; car < seen->car_count; car++) {
        const float time = seen->cars[car].timing.sectors[sector];
        if (car != seen->player && time > 0) {
            uint32_t at = count++;
            for (; at > 0 && times[at - 1] > time; at--) {
                times[at] = times[at - 1];
            }
            times[at] = time;
        }
    }
    return count > 0 ? (times[(count - 1) / 2] + times[count / 2]) / 2 : 0;
}

/* It is the sector before the one just ended that is judged, as by now those behind have done it
 * too. */
static void judge(handicap *field, const game_observation *seen, uint32_t ended) {
    const uint32_t sector = (ended + CIRCUIT_SECTORS - 1) % CIRCUIT_SECTORS;
    const float own = seen->cars[seen->player].timing.sectors[sector];
    const float usual = usual_time(seen, sector);
    if (own > 0 && usual > 0 && !field->pitted[sector]) {
        lam_difficulty_record(&field->difficulty, 0.5f + SCORE_PER_PACE * (1 - own / usual));
    }
    field->pitted[sector] = false;
}

lam_status handicap_observe(handicap *field, assembly *minds, const game_observation *seen,
                            lam_error *error) {
    const game_car *own = &seen->cars[seen->player];
    bool is_due = seen->tick <= 1; /* a level from an earlier race comes before the first tick */
    for (const game_event *event = seen->events; event != seen->events + seen->event_count;
         event++) {
        if (event->kind == GAME_EVENT_SECTOR && event->car == seen->player) {
            judge(field, seen, event->other);
            is_due = true;
        }
    }
    if (own->pit != GAME_ON_TRACK) {
        field->pitted[own->timing.sector] = true;
    }
    const float shift = SKILL_SPAN * (field->difficulty.level - START);
    lam_status status = LAM_OK;
    for (uint32_t car = 0; is_due && status == LAM_OK && car < seen->car_count; car++) {
        if (car != seen->player) {
            status = lam_fact_set_float(minds->world, minds->drivers[car],
                                        lam_fact_find(minds->world, "skill"),
                                        lam_clamp(field->skills[car] + shift, 0, 1));
        }
    }
    return lam_world_pass_error(minds->world, status, error);
}
