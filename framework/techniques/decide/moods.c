/* The turn of an agent's moods. */
#include "moods_plan.h"

#include <lamina/base/maths.h>

#include <math.h>
#include <string.h>

/* A half-life never quite arrives, so within this share of its range a mood is at rest. */
static const double settled = 1e-4;

static lami_mood_record *record_of(const lam_turn *turn, const lami_mood *mood) {
    return lam_turn_state(turn, mood->record);
}

static double within_range(const lami_mood *mood, double value) {
    if (value > mood->most) {
        return mood->most;
    }
    return value >= mood->least ? value : mood->least;
}

/* ---- Time. Both laws are solved exactly, so one long step equals many short ones ---- */

/* 1 - exp(-amount). For a small amount, a float's exponential would leave few true digits. */
static double share_gone(double amount) {
    const double small = 0.25;
    const double all_gone = 80;
    if (amount >= small) {
        return amount > all_gone ? 1 : 1 - (double)lam_exp((float)-amount);
    }
    double series = 1;
    for (int term = 8; term > 1; term--) {
        series = 1 - amount / term * series;
    }
    return amount * series;
}

/* `height` is above rest, and `drive` is what conditions add each second. */
static double wear_by_half_life(const lami_mood *mood, double height, double drive,
                                double seconds) {
    height += (drive / mood->decay - height) * share_gone(mood->decay * seconds);
    return drive == 0 && fabs(height) < settled * (mood->most - mood->least) ? 0 : height;
}

static double wear_by_rate(const lami_mood *mood, double height, double drive, double seconds) {
    if (height != 0) {
        const double speed = drive - copysign(mood->rate, height);
        const double reached = height + speed * seconds;
        if ((reached > 0) == (height > 0) || speed == 0) {
            return reached;
        }
        seconds += height / speed;
    }
    /* From rest, only a drive that outruns the wear gets anywhere. */
    return fabs(drive) > mood->rate ? (drive - copysign(mood->rate, drive)) * seconds : 0;
}

static void pass_time(const lam_turn *turn, const lami_moods *moods, const lami_mood *mood,
                      double drive) {
    lami_mood_record *record = record_of(turn, mood);
    if (!record->known || isnan(record->value)) {
        *record = (lami_mood_record){mood->start, turn->tick, true};
    }
    const double seconds = (turn->tick - record->tick) * moods->tick_seconds;
    record->tick = turn->tick;
    record->value = within_range(mood, record->value);
    if (seconds > 0) {
        const double height = record->value - mood->rest;
        const double worn = mood->decay > 0 ? wear_by_half_life(mood, height, drive, seconds)
                                            : wear_by_rate(mood, height, drive, seconds);
        record->value = within_range(mood, mood->rest + worn);
    }
}

/* ---- Causes ---- */

static double drive_of(lam_turn *turn, const lami_mood *mood) {
    double drive = 0;
    for (uint32_t i = 0; i < mood->cause_count; i++) {
        const lami_mood_cause *cause = &mood->causes[i];
        if (cause->news.name.id == 0 && lam_turn_holds(turn, cause->when)) {
            drive += (double)lam_turn_value(turn, cause->add, 0);
            if (turn->on_choice && drive != 0 && record_of(turn, mood)->value == mood->rest) {
                lam_strand_choose(turn, mood->strand,
                                  &(lam_choice){"felt", mood->text,
                                                cause->when ? cause->when : cause->add,
                                                .kind = LAM_CHOICE_NOTES});
            }
        }
    }
    return drive;
}

/* What another does is set against what the blamed one did, and whoever is left ahead is blamed. So
 * one name is enough, and a stray blow does not turn a deep grudge. */
static void lay_blame(const lam_turn *turn, const lami_mood *mood, lam_who who, double before,
                      double offence) {
    lami_mood_blame *blame = lam_turn_state(turn, mood->blame);
    const double after = record_of(turn, mood)->value - mood->rest;
    const bool is_same = who.index == blame->who.index && who.generation == blame->who.generation;
    double owed = before > 0 && blame->share > 0 ? (double)blame->share * before : 0;
    if (who.generation != 0) {
        owed += is_same ? offence : -offence;
    }
    if (owed < 0) {
        blame->who = who;
        owed = -owed;
    }
    blame->share = after > owed ? (float)(owed / after) : 1;
}

static void hear(lam_turn *turn, const lami_mood *mood, const lam_news *news) {
    lami_mood_record *record = record_of(turn, mood);
    for (uint32_t i = 0; i < mood->cause_count; i++) {
        const lami_mood_cause *cause = &mood->causes[i];
        if (cause->news.name.id == 0 || !lam_news_matches(news, &cause->news) ||
            !lam_turn_holds(turn, cause->when)) {
            continue;
        }
        if (!isfinite(news->amount)) {
            lam_turn_fail(turn, "news for the mood '%s' has an amount that is not finite",
                          mood->text);
            return;
        }
        const double before = record->value;
        const double change =
            (double)lam_turn_value(turn, cause->add, 0) * (double)lam_or_default(news->amount, 1);
        record->value = within_range(mood, before + change);
        lam_strand_choose(turn, mood->strand,
                          &(lam_choice){"felt", mood->text, NULL, news, "change", (float)change,
                                        LAM_CHOICE_NOTES});
        if (mood->blames && change > 0) {
            lay_blame(turn, mood, news->who, before - mood->rest, change);
        }
    }
}

/* ---- Effects ---- */

static void publish(lam_turn *turn, const lami_mood *mood) {
    const double value = record_of(turn, mood)->value;
    const uint64_t outer = lam_strand_enter(turn, mood->strand);
    lam_turn_set(turn, mood->fact, value);
    lam_strand_leave(turn, mood->strand, outer);
    if (mood->blames) {
        lami_mood_blame *blame = lam_turn_state(turn, mood->blame);
        if (value <= mood->rest) {
            *blame = (lami_mood_blame){0};
        }
        memcpy((uint8_t *)turn->facts + mood->against.offset, &blame->who, sizeof blame->who);
    }
}

static void shift_traits(lam_turn *turn, const lami_moods *moods) {
    for (const lami_moody_trait *trait = moods->traits; trait; trait = trait->next) {
        double sum = lam_turn_get(turn, trait->pair.base);
        double factor = 1;
        uint32_t strand = 0; /* of a mood that shifts it */
        for (const lami_mood_shift *shift = trait->shifts; shift; shift = shift->next) {
            const double height = record_of(turn, shift->mood)->value - shift->mood->rest;
            const double scale = 1 + ((double)shift->times - 1) * height;
            strand = height != 0 ? shift->mood->strand : strand;
            sum += (double)shift->add * height;
            factor *= scale > 0 ? scale : 0;
        }
        const uint64_t outer = lam_strand_enter(turn, strand);
        lam_turn_set(turn, trait->pair.shifted, sum * factor);
        lam_strand_leave(turn, strand, outer);
    }
}

/* Compared as the float that the fact shows, so that eight steps of 0.1 reach 0.8. */
static bool calls_for_override(const lami_mood *mood, const lami_mood_record *record) {
    const float value = (float)record->value;
    const float slack = 1e-6f * (float)(mood->most - mood->least);
    const float outward = (double)mood->at > mood->rest ? 1.0f : -1.0f;
    if (outward * (value - mood->at) >= -slack) {
        return true;
    }
    return record->overrides && outward * (value - mood->until) > slack;
}

static const lami_mood *find_ruler(const lam_turn *turn, const lami_moods *moods) {
    const lami_mood *ruler = NULL;
    for (uint32_t i = moods->mood_count; i-- > 0;) {
        const lami_mood *mood = &moods->moods[i];
        lami_mood_record *record = record_of(turn, mood);
        record->overrides = mood->override && calls_for_override(mood, record);
        ruler = record->overrides ? mood : ruler;
    }
    return ruler;
}

static void halt_tasks(lam_turn *turn, const lami_moods *moods, lam_result why) {
    for (uint32_t i = 0; i < moods->mood_count; i++) {
        const lami_mood *mood = &moods->moods[i];
        lam_task_halt(mood->override, turn,
                      record_of(turn, mood)->overrides ? why : LAM_RESULT_ABANDONED);
    }
    lam_task_halt(moods->task, turn, why);
}

static void hand_over(lam_turn *turn, const lami_moods *moods, const lami_mood *ruler) {
    lam_name *ruling = lam_turn_state(turn, moods->ruler);
    const lam_name next = ruler ? ruler->name : (lam_name){0};
    if (lam_name_equal(*ruling, next)) {
        return;
    }
    const lami_mood *named = ruler;
    for (uint32_t i = 0; !named && i < moods->mood_count; i++) {
        named = lam_name_equal(moods->moods[i].name, *ruling) ? &moods->moods[i] : NULL;
    }
    if (named) {
        const lam_choice choice = {ruler ? "gave way to" : "got over", named->text,
                                   .measure = "mood", .value = (float)record_of(turn, named)->value,
                                   .kind = ruler ? LAM_CHOICE_BEGINS : LAM_CHOICE_ENDS};
        lam_strand_enter(turn, named->strand);
        lam_turn_choose(turn, &choice);
    }
    *ruling = next;
    halt_tasks(turn, moods, LAM_RESULT_PREEMPTED);
}

/* ---- The kind ---- */

/* While the task did not run, its moods wore down and nothing drove them. */
static void start(lam_turn *turn, const void *plan) {
    const lami_moods *moods = plan;
    *(lam_name *)lam_turn_state(turn, moods->ruler) = (lam_name){0};
    for (uint32_t i = 0; i < moods->mood_count; i++) {
        pass_time(turn, moods, &moods->moods[i], 0);
        publish(turn, &moods->moods[i]);
    }
}

static lam_result update(lam_turn *turn, const void *plan) {
    const lami_moods *moods = plan;
    const uint32_t count = moods->mood_count;
    double shown[LAM_MAX_MOODS];
    for (const lami_mood *mood = moods->moods; mood < moods->moods + count; mood++) {
        pass_time(turn, moods, mood, drive_of(turn, mood));
        for (uint32_t i = 0; i < turn->news_count; i++) {
            hear(turn, mood, &turn->news[i]);
        }
    }
    /* Only now, so that moods which read each other do so alike in any order. */
    for (uint32_t i = 0; i < count; i++) {
        publish(turn, &moods->moods[i]);
        shown[i] = lam_turn_get(turn, moods->moods[i].fact);
    }
    shift_traits(turn, moods);
    const lami_mood *ruler = find_ruler(turn, moods);
    hand_over(turn, moods, ruler);
    if (turn->failed) {
        return LAM_RESULT_FAILED;
    }
    lam_task_run(ruler ? ruler->override : moods->task, turn);
    /* A task may set a mood, as an outburst spends anger. */
    for (uint32_t i = 0; i < count; i++) {
        const lami_mood *mood = &moods->moods[i];
        const double written = lam_turn_get(turn, mood->fact);
        if (written != shown[i]) {
            record_of(turn, mood)->value = within_range(mood, written);
            publish(turn, mood);
        }
    }
    return turn->failed ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    const lami_moods *moods = plan;
    halt_tasks(turn, moods, result);
    for (const lami_moody_trait *trait = moods->traits; trait; trait = trait->next) {
        lam_turn_set(turn, trait->pair.shifted, lam_turn_get(turn, trait->pair.base));
    }
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const lami_moods *moods = plan;
    const lam_name *ruling = lam_turn_state(turn, moods->ruler);
    for (uint32_t i = 0; i < moods->mood_count; i++) {
        const lami_mood *mood = &moods->moods[i];
        const lami_mood_blame *blame = mood->blames ? lam_turn_state(turn, mood->blame) : NULL;
        lam_write_text(text, "%s%s %.2f", i > 0 ? ", " : "", mood->text,
                       record_of(turn, mood)->value);
        if (blame && blame->who.generation != 0) {
            lam_write_text(text, " against #%u", blame->who.index);
        }
        lam_write_text(text, "%s", lam_name_equal(*ruling, mood->name) ? " (overrides)" : "");
    }
}

void lami_mood_probe(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    const lami_moods *moods = plan;
    const lami_mood *mood = item;
    const bool rules =
        lam_name_equal(*(const lam_name *)lam_turn_state(turn, moods->ruler), mood->name);
    info->status = rules ? LAM_PART_RUNNING : LAM_PART_PLAIN;
    info->choice = mood->override != NULL;
    info->has_score = true;
    info->score = (float)lam_turn_get(turn, mood->fact);
    if (mood->override) {
        lam_part_note(info, "%s %g", rules ? "overrides until" : "overrides at",
                      (double)(rules ? mood->until : mood->at));
    }
}

static const lam_task_kind moods_kind = {
    .name = "moods",
    .form = &lami_moods_form,
    .plan_size = sizeof(lami_moods),
    .compile = lami_moods_compile,
    .start = start,
    .update = update,
    .stop = stop,
    .describe = describe,
};

lam_task_def lam_moods_use(const lam_moods_def *def) {
    return (lam_task_def){&moods_kind, def};
}
