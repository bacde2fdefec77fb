/* Names that one layer sends and another, or the game, may answer to. Compiling must let any of
 * them pass, so a slip shows in the game only as an agent that does nothing. */
#include "names.h"

#include <lamina/lamina.h>
#include <lamina/layers/behavior/builtin.h>

#include <string.h>

/* Offers the hint each other word. */
static bool lists(const char *words, const char *name, lam_hint *hint) {
    for (lam_word word; lam_word_next(&words, &word);) {
        if (strcmp(word.text, name) == 0) {
            return true;
        }
        lam_hint_offer(hint, word.text);
    }
    return false;
}

/* Each fault takes time to place, and one past the limit is not even kept. */
static bool has_room(const lam_draft *draft) {
    return draft->fault_count < LAM_MAX_FAULTS && draft->failures < LAM_MAX_FAULTS;
}

/* ---- Gestures ---- */

enum {
    MAX_ROWS_SEEN = 1 << 19
};

typedef struct player {
    lam_draft *draft;
    const lam_animation_def *animation;
    uint32_t rows_left; /* to look at, so that lists past their limits are refused quickly */
} player;

static bool matches(const char *known, const char *name, lam_hint *hint) {
    if (known && strcmp(known, name) != 0) {
        lam_hint_offer(hint, known);
        return false;
    }
    return known != NULL;
}

static bool clip_has_cue(const lam_animation_def *animation, const char *name, const char *cue,
                         lam_hint *hint) {
    bool found = matches("end", cue, hint);
    bool has_clip = lam_sheet_find_tag(animation->sheet, name) != NULL;
    for (uint32_t i = 0; name && i < animation->clip_count; i++) {
        const lam_clip_def *clip = &animation->clips[i];
        const bool is_its = clip->name && strcmp(clip->name, name) == 0;
        has_clip |= is_its;
        for (uint32_t j = 0; is_its && j < clip->mark_count; j++) {
            found |= matches(clip->marks[j].name, cue, hint);
        }
        for (uint32_t j = 0; is_its && j < clip->window_count; j++) {
            found |= matches(clip->windows[j].name, cue, hint);
        }
    }
    /* A clip that is missing is a fault of its own. */
    return found || !has_clip;
}

/* An action that waits for it must get it whichever clip is drawn. */
static bool has_cue(const lam_animation_def *animation, const lam_animation_row_def *row,
                    const char *cue, lam_hint *hint) {
    bool found = clip_has_cue(animation, row->clip, cue, hint);
    for (uint32_t i = 0; i < row->choice_count && i < LAM_MAX_ANIMATION_CHOICES; i++) {
        found = found && clip_has_cue(animation, row->choices[i].clip, cue, hint);
    }
    return found;
}

static void check_play(player *with, const char *entry, const lam_play_def *play) {
    const char *gesture = play && play->gesture ? play->gesture : entry;
    const char *until = play ? play->until : NULL;
    lam_hint near_gesture = {gesture};
    lam_hint near_cue = {until};
    bool is_shown = false;
    bool is_cued = !until;
    if (!gesture || with->rows_left == 0 || !has_room(with->draft)) {
        return;
    }
    for (uint32_t i = 0; i < with->animation->channel_count; i++) {
        const lam_animation_channel_def *channel = &with->animation->channels[i];
        const uint32_t work = 1 + channel->row_count;
        with->rows_left -= work < with->rows_left ? work : with->rows_left;
        for (uint32_t j = 0; j < channel->row_count; j++) {
            const lam_animation_row_def *row = &channel->rows[j];
            if (matches(row->gesture, gesture, &near_gesture)) {
                is_shown = true;
                is_cued = is_cued || has_cue(with->animation, row, until, &near_cue);
            }
        }
    }
    const char *nearest = lam_hint_text(&near_gesture);
    if (!is_shown) {
        lam_draft_fault(with->draft, gesture, *nearest ? LAM_NOT_FOUND : LAM_SUSPECT,
                        "no row of the animation has the gesture '%s'%s", gesture,
                        *nearest ? nearest : "; add one, or `game_reads: animate`");
    } else if (!is_cued) {
        lam_draft_fault(with->draft, until, LAM_NOT_FOUND,
                        "no clip of the gesture '%s' has the mark '%s'%s", gesture, until,
                        lam_hint_text(&near_cue));
    }
}

static void check_gestures(const lam_world *world, const lam_archetype_def *def) {
    const lam_behavior_def *stack = lami_standard_settings(world, def, lam_behavior_layer());
    player with = {def->draft, lami_standard_settings(world, def, lam_animation_layer()),
                   MAX_ROWS_SEEN};
    /* An empty sheet stands for a file that could not be read. */
    if (with.animation && with.animation->sheet && with.animation->sheet->frame_count == 0) {
        return;
    }
    for (uint32_t i = 0; stack && with.animation && i < stack->entry_count; i++) {
        const lam_entry_def *entry = &stack->entries[i];
        if (entry->action && strcmp(entry->action, "play") == 0) {
            check_play(&with, entry->name, entry->settings);
        }
        for (uint32_t j = 0; j < entry->step_count; j++) {
            const lam_step_def *step = &entry->steps[j];
            if (step->action && strcmp(step->action, "play") == 0) {
                check_play(&with, entry->name, step->settings);
            }
        }
    }
}

/* ---- Tags. Another file may be about to bring a new one, so these only warn ---- */

static void check_tags(const lami_game *game, const lam_archetype_def *def, const char *tags) {
    for (lam_word word; has_room(def->draft) && lam_word_next(&tags, &word);) {
        lam_hint hint = {word.text};
        if (!lists(game->file.tags, word.text, &hint) && !lists(def->tags, word.text, &hint)) {
            lam_draft_fault(def->draft, tags - strlen(word.text), LAM_SUSPECT,
                            "nothing in the game has the tag '%s'%s", word.text,
                            lam_hint_text(&hint));
        }
    }
}

void lami_check_links(const lami_game *game, const lam_world *world, const lam_archetype_def *def,
                      bool has_names) {
    if (!lami_game_stand_in(game, LAMI_ACTIONS, "play") &&
        !lists(def->game_reads, "animate", &(lam_hint){0})) {
        check_gestures(world, def);
    }
    const lam_perception_def *senses = lami_standard_settings(world, def, lam_perception_layer());
    for (uint32_t i = 0; has_names && senses && i < senses->percept_count; i++) {
        check_tags(game, def, senses->percepts[i].tags);
        check_tags(game, def, senses->percepts[i].ignore);
        check_tags(game, def, senses->percepts[i].important);
    }
}
