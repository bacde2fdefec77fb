/* The deeds that signals show. */
#include "deeds.h"

#include <lamina/core/inventory.h>

/* A control below this share of its range is at rest. */
static const float slightest_control = 0.005f;

static bool find_winner(const deeds *all, lam_signal signal, lam_source_info *winner) {
    for (uint32_t i = 0; lam_signal_inspect(all->world, all->tale.agent, signal, i, winner); i++) {
        if (winner->standing == LAM_STANDING_WINNING) {
            return true;
        }
    }
    return false;
}

/* The motion layer writes on some behavior's behalf, and goes by that one's name. */
const char *lami_deed_source(const deeds *all, const lam_source_info *source) {
    lam_cause_info link = {.reason.parent = source->cause};
    for (uint32_t depth = 0;
         depth < LAM_CHAIN_LENGTH && lam_cause_inspect(all->world, link.reason.parent, &link);
         depth++) {
        if (lami_link_is_entry(&link) && is_text(source->writer, "motion")) {
            return link.reason.name;
        }
    }
    lam_source_info goal;
    return is_text(source->writer, "motion") && find_winner(all, LAM_SIGNAL_MOVE, &goal)
               ? goal.name
               : source->name;
}

static bool lists(const char *list, const char *name) {
    for (lam_word word; lam_word_next(&list, &word);) {
        if (is_text(word.text, name)) {
            return true;
        }
    }
    return false;
}

static void note_signal(deeds *all, lam_signal signal, const lam_source_info *winner) {
    deed *noted = lami_deed_note(all, winner->cause, winner->writer, winner);
    lam_source_info other;
    for (uint32_t i = 0;
         noted && lam_signal_inspect(all->world, all->tale.agent, signal, i, &other); i++) {
        const char *name =
            other.standing == LAM_STANDING_SUPPRESSED ? lami_deed_source(all, &other) : NULL;
        if (name && !lists(text_in(&noted->beaten), name)) {
            lam_write_text(&noted->beaten, "%s%s", noted->beaten.size > 0 ? ", " : "", name);
        }
    }
}

static void say_target(telling *tale, lam_agent target, lam_vec2 position) {
    if (lam_agent_is_null(target)) {
        lam_words_value(tale->inspected, lam_type_table(LAM_VEC2), &position, &tale->line);
    } else {
        lam_words_agent(tale->inspected, target, &tale->line);
    }
}

static void say_bearing(telling *tale, const lam_goal *goal) {
    const bool flees = goal->kind == LAM_GOAL_FLEE || goal->kind == LAM_GOAL_EVADE;
    if (goal->kind >= LAM_GOAL_SEEK && goal->kind <= LAM_GOAL_INTERCEPT) {
        lami_say(tale, flees ? " away from " : " toward ");
        say_target(tale, goal->target, goal->position);
    }
}

static void say_buttons(telling *tale, uint32_t bits) {
    const char *names = tale->inspected->buttons;
    const char *before = "pressing ";
    for (uint32_t bit = 0; bit < 32; bit++) {
        lam_word name;
        const bool is_named = lam_word_next(&names, &name);
        if (bits >> bit & 1U) {
            if (is_named) {
                lami_say(tale, "%s%s", before, name.text);
            } else {
                lami_say(tale, "%sbutton %u", before, bit);
            }
            before = " + ";
        }
    }
}

/* Appends nothing for a control that is at rest. */
static void say_control(deeds *all, lam_signal signal, const lam_source_info *winner) {
    telling *tale = &all->tale;
    const lam_drive drive = lam_agent_drive(all->world, tale->agent);
    const lam_body *body = lam_agent_body(all->world, tale->agent);
    if (signal.id == LAM_SIGNAL_STEER.id && fabsf(drive.steer) >= slightest_control) {
        lami_say(tale, "turning %s", (drive.steer > 0) == tale->inspected->y_up ? "left" : "right");
    } else if (signal.id == LAM_SIGNAL_THROTTLE.id && fabsf(drive.throttle) >= slightest_control) {
        const float speed =
            body ? lam_vec2_dot(body->velocity, lam_vec2_from_angle(body->heading)) : 0;
        lami_say(tale, drive.throttle > 0 ? "accelerating"
                       : speed > 0        ? "braking"
                       : speed < 0        ? "reversing"
                                          : "braking or backing from rest");
    } else if (signal.id == LAM_SIGNAL_VELOCITY.id && lam_vec2_length(drive.velocity) > 0) {
        lam_goal goal;
        lam_signal_read(all->world, tale->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
        const bool is_motion = is_text(winner->writer, "motion");
        lami_say(tale, is_motion && goal.kind == LAM_GOAL_NONE ? "stepping aside" : "moving");
        say_bearing(tale, is_motion ? &goal : &(lam_goal){0});
    } else if (signal.id == LAM_SIGNAL_BUTTONS.id) {
        say_buttons(tale, drive.buttons);
    }
}

/* Motion also leaves a control at rest when it has no goal, or the aim is already true. */
static bool holds_back(const deeds *all, const lam_source_info *winner) {
    lam_source_info goal;
    lam_source_info aim;
    return !is_text(winner->writer, "motion") ||
           (find_winner(all, LAM_SIGNAL_MOVE, &goal) &&
            (!find_winner(all, LAM_SIGNAL_AIM, &aim) || aim.cause.id != winner->cause.id ||
             goal.cause.id == winner->cause.id));
}

/* Those of the highest priority come first. */
void lami_deeds_gather_drive(deeds *all) {
    const lam_signal signals[] = {LAM_SIGNAL_VELOCITY, LAM_SIGNAL_STEER, LAM_SIGNAL_THROTTLE,
                                  LAM_SIGNAL_BUTTONS};
    lam_source_info winner;
    for (uint32_t i = 0; i < LAM_COUNT(signals); i++) {
        if (find_winner(all, signals[i], &winner)) {
            say_control(all, signals[i], &winner);
        }
        if (all->tale.line.size > 0) {
            note_signal(all, signals[i], &winner);
        }
    }
    const lam_body *body = lam_agent_body(all->world, all->tale.agent);
    for (uint32_t i = 0; all->count == 0 && i < LAM_COUNT(signals); i++) {
        if (find_winner(all, signals[i], &winner) && holds_back(all, &winner)) {
            lami_say(&all->tale,
                     body && lam_vec2_length(body->velocity) > 0 ? "coasting" : "holding still");
            note_signal(all, signals[i], &winner);
        }
    }
    for (uint32_t i = 1; i < all->count; i++) {
        for (deed *one = &all->items[i];
             one != all->items && one[-1].source.priority < one->source.priority; one--) {
            const deed lower = one[-1];
            one[-1] = *one;
            *one = lower;
        }
    }
}

static bool heads_a_deed(const deeds *all, lam_cause cause) {
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->items[i].cause.id == cause.id) {
            return all->items[i].source.name != NULL; /* an act names its own target */
        }
    }
    return false;
}

/* What is wanted, where no control shows it. */
void lami_deeds_gather_wishes(deeds *all) {
    telling *tale = &all->tale;
    lam_source_info winner;
    const bool drives = all->count > 0 && all->items[0].source.name;
    if (find_winner(all, LAM_SIGNAL_MOVE, &winner) && !lami_deeds_have(all, winner.cause) &&
        (winner.cause.id != 0 || !drives)) {
        const lam_goal *goal = winner.value;
        const bool marches = !lam_agent_body(all->world, tale->agent);
        lami_say(tale, goal->kind <= LAM_GOAL_STOP ? "wanting to stop"
                       : marches                   ? "marching"
                                                   : "wanting to move");
        say_bearing(tale, goal);
        note_signal(all, LAM_SIGNAL_MOVE, &winner);
    }
    const lam_aim *aim = find_winner(all, LAM_SIGNAL_AIM, &winner) ? winner.value : NULL;
    if (aim && (!lami_deeds_have(all, winner.cause) ||
                (!lam_agent_is_null(aim->target) && heads_a_deed(all, winner.cause)))) {
        lami_say(tale, "aiming at ");
        say_target(tale, aim->target, aim->position);
        note_signal(all, LAM_SIGNAL_AIM, &winner);
    }
    if (find_winner(all, LAM_SIGNAL_ANIMATE, &winner)) {
        lami_say(tale, "showing ");
        lam_words_value(tale->inspected, lam_type_table(LAM_NAME),
                        &((const lam_gesture *)winner.value)->name, &tale->line);
        note_signal(all, LAM_SIGNAL_ANIMATE, &winner);
    }
}

void lami_deeds_gather_own_signals(deeds *all) {
    telling *tale = &all->tale;
    for (lam_listing listed = {LAM_LISTED_SIGNALS}; lam_world_next_listed(all->world, &listed);) {
        const lam_signal signal = lam_signal_find(all->world, listed.name);
        lam_source_info winner;
        if (lists(tale->inspected->deeds, listed.name) && find_winner(all, signal, &winner)) {
            lami_say(tale, "%s: ", listed.name);
            lam_words_value(tale->inspected, listed.table, winner.value, &tale->line);
            note_signal(all, signal, &winner);
        }
    }
}
