/* Plays a round: from the journal where it can, and else through the runner. Each outcome has its
 * own place, so the order in which they come changes nothing. */
#include "run.h"

#include "../cli.h"

#include <lamina/base/number.h>

#include <ctype.h>
#include <string.h>

enum {
    ID_BITS = 53, /* so that JSON can carry one */
    SEED_MASK = 0x7fffffff,
};

typedef struct trial_room {
    trial trial;
    trial_value values[STUDY_MOST_VALUES + STUDY_MOST_CASE_KEYS];
    const char *words[2 * STUDY_MOST_CASE_KEYS + 1];
    char numbers[STUDY_MOST_VALUES][STUDY_NUMBER_LENGTH];
} trial_room;

void *study_allocate(lam_arena *arena, size_t count, size_t size) {
    void *block = lam_arena_allocate(arena, count, size);
    if (!block) {
        cli_say("out of memory");
    }
    return block;
}

void study_write_word(lam_writer *command, const char *word) {
    bool is_plain = *word != '\0';
    for (const char *at = word; *at; at++) {
        is_plain &= isalnum((unsigned char)*at) || strchr("_-./=,:+@%", *at);
    }
    lam_write_text(command, is_plain ? " " : " '");
    for (; *word; word++) {
        if (*word == '\'') {
            lam_write_text(command, "'\\''");
        } else {
            lam_write_text(command, "%c", iscntrl((unsigned char)*word) ? ' ' : *word);
        }
    }
    lam_write_text(command, is_plain ? "" : "'");
}

/* Every step can be undone, so no two of a run's seeds are equal. None is 0, which many games take
 * to mean the clock. */
static uint32_t seed_at(uint32_t study_seed, uint32_t order) {
    uint32_t seed =
        1 + (uint32_t)((lam_hash_uint64(0, study_seed) % SEED_MASK + order) % SEED_MASK);
    seed = ((seed ^ seed >> 16) * 0x7feb352du) & SEED_MASK;
    seed = ((seed ^ seed >> 15) * 0x846ca68bu) & SEED_MASK;
    return seed ^ seed >> 16;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return lam_hash_bytes(hash, text, strlen(text) + 1);
}

/* `place` counts the round's trials, and `index` the run's. */
static void make_trial(const study *studied, const study_round *round, uint32_t place,
                       uint32_t index, trial_room *room) {
    const float *genes = round->candidates[place / round->games];
    const uint32_t game = place % round->games;
    const uint32_t seed = seed_at(
        studied->seed, round->first_seed + (round->is_apart ? place : game) / studied->case_count);
    uint64_t hash = lam_hash_uint64(0, seed);
    uint32_t count = 0;
    for (; genes && count < studied->value_count; count++) {
        const study_value *value = &studied->values[count];
        room->values[count] =
            (trial_value){value->key, study_value_text(value, genes[count], room->numbers[count])};
        hash = hash_text(hash, room->values[count].text);
    }
    uint32_t word_count = 0;
    const study_case *one = &studied->cases[game % studied->case_count];
    for (uint32_t i = 0; i < one->count; i++) {
        hash = hash_text(hash, one->texts[i]);
        if (*one->keys[i] == '-') {
            room->words[word_count++] = one->keys[i];
            room->words[word_count++] = one->texts[i];
        } else {
            room->values[count++] = (trial_value){one->keys[i], one->texts[i]};
        }
    }
    room->words[word_count] = NULL;
    const uint64_t id = (hash >> (64 - ID_BITS + STUDY_INDEX_BITS)) << STUDY_INDEX_BITS | index;
    room->trial = (trial){id, seed, room->values, count, word_count > 0 ? room->words : NULL};
}

static void describe_failure(const study *studied, study_round *round, uint32_t place,
                             const char *why) {
    trial_room room;
    make_trial(studied, round, place, 0, &room);
    lam_writer text = {0};
    lam_write_text(&text, "%s\n  with --seed %u", why, room.trial.seed);
    for (uint32_t i = 0; i < room.trial.value_count; i++) {
        lam_writer setting = {0};
        lam_write_text(&setting, "%s=%s", room.values[i].key, room.values[i].text);
        study_write_word(&text, "--set");
        study_write_word(&text, setting.failed ? "" : (const char *)setting.bytes);
        lam_writer_release(&setting);
    }
    for (const char *const *word = room.words; *word; word++) {
        study_write_word(&text, *word);
    }
    lam_format(round->why, sizeof round->why, "%s", text.failed ? why : (char *)text.bytes);
    lam_writer_release(&text);
    round->first_failed = place;
}

static void take(study_run *run, study_round *round, uint32_t place, const trial_outcome *outcome) {
    const study *studied = run->study;
    study_sample samples[1 + STUDY_MOST_REQUIREMENTS];
    lam_error error;
    const lam_status status =
        outcome->end != TRIAL_DONE
            ? LAM_FAILED
            : study_take_samples(studied, &studied->cases[place % studied->case_count],
                                 outcome->json, samples, &error);
    run->progress.done++;
    if (status == LAM_OK) {
        for (size_t i = 0; i < studied->measure_count; i++) {
            round->samples[i * round->count * round->games + place] = samples[i];
        }
        return;
    }
    static const study_failure kinds[] = {
        [TRIAL_DONE] = STUDY_UNMEASURED, [TRIAL_REFUSED] = STUDY_REFUSED,
        [TRIAL_CRASHED] = STUDY_CRASHED, [TRIAL_HUNG] = STUDY_HUNG,
        [TRIAL_MUTE] = STUDY_MUTE,
    };
    run->failures[kinds[outcome->end]]++;
    run->progress.failed++;
    round->failed[place] = true;
    round->lacks_key |= status == LAM_NOT_FOUND;
    if (round->failures++ == 0 || place < round->first_failed) {
        describe_failure(studied, round, place,
                         outcome->end == TRIAL_DONE ? error.message : outcome->why);
    }
}

static bool give_up(study_run *run, const char *why) {
    study_progress_clear(&run->progress);
    cli_say("%s", why);
    return false;
}

/* `awaited` has, by place, one more than the id of each trial that is out. */
static bool gather(study_run *run, study_round *round, uint32_t first, uint64_t *awaited) {
    const uint32_t count = round->count * round->games;
    while (run->progress.done < first + count) {
        trial_outcome outcome;
        lam_error error;
        const trial_wait wait = run->runner->next(run->runner, 0.2, &outcome, &error);
        if (wait == TRIAL_BROKEN) {
            return give_up(run, error.message);
        }
        if (wait == TRIAL_STOPPED) {
            return give_up(run, "stopped; the same command, without --fresh, goes on from here");
        }
        const uint32_t place = wait == TRIAL_READY ? study_index_of(outcome.id) - first : count;
        if (place < count && awaited[place] == outcome.id + 1) {
            awaited[place] = 0;
            if (!study_journal_add(run->journal, &outcome)) {
                return false;
            }
            run->progress.played++;
            take(run, round, place, &outcome);
        }
        study_progress_show(&run->progress, run->runner->state(run->runner));
    }
    return true;
}

bool study_play(study_run *run, study_round *round) {
    round->games = round->seeds * run->study->case_count;
    const uint32_t first = run->progress.done;
    const uint32_t count = round->count * round->games;
    round->samples = study_allocate(&round->arena, (size_t)count * run->study->measure_count,
                                    sizeof *round->samples);
    round->failed = study_allocate(&round->arena, count, sizeof *round->failed);
    uint64_t *awaited = study_allocate(&round->arena, count, sizeof *awaited);
    if (!round->samples || !round->failed || !awaited) {
        return false;
    }
    for (uint32_t place = 0; place < count; place++) {
        trial_room room;
        lam_error error;
        make_trial(run->study, round, place, first + place, &room);
        const trial_outcome *known = study_journal_find(run->journal, first + place);
        if (known && known->id != room.trial.id) {
            return give_up(run, "the journal has other trials than this search asks for, as when "
                                "it was made by another version; --fresh sets it aside");
        }
        if (known) {
            take(run, round, place, known);
        } else if (run->runner->submit(run->runner, &room.trial, &error) == LAM_OK) {
            awaited[place] = room.trial.id + 1;
        } else {
            return give_up(run, error.message);
        }
    }
    return gather(run, round, first, awaited);
}
