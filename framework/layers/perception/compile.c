/* Checks a lam_perception_def and turns it into a plan. */
#include "senses.h"

#include <lamina/base/number.h>
#include <lamina/techniques/space/fog.h>

#include <string.h>

#define DEFAULT_MUFFLING 0.7f
#define DEFAULT_MARGIN 0.1f
#define DEFAULT_HORIZON 5.0f
#define LASTING_FACTOR 10.0f

/* Some eleven days. Longer settings are mistakes, and would strain a count of ticks. */
#define MOST_SECONDS 1e6f

enum {
    DEFAULT_CAPACITY = 4
};

typedef struct sense_traits {
    const char *word;
    float remember;
    lam_ranking rank;
} sense_traits;

static const sense_traits senses[] = {
    [LAM_SENSE_SIGHT] = {"sight", 5, LAM_RANK_NEAREST},
    [LAM_SENSE_HEARING] = {"hearing", 3, LAM_RANK_STRONGEST},
    [LAM_SENSE_TOUCH] = {"touch", 1, LAM_RANK_NEAREST},
    [LAM_SENSE_REPORTS] = {"reports", 5, LAM_RANK_STRONGEST},
};

static uint32_t read_choice(lam_builder *builder, const char *setting, const void *member,
                            uint32_t value, uint32_t most) {
    if (value > most) {
        lam_builder_fault(builder, member, LAM_INVALID, "%s is %u, but can be at most %u", setting,
                          (unsigned)value, (unsigned)most);
        return 0;
    }
    return value;
}

static uint32_t read_count(lam_builder *builder, const char *setting, const void *list,
                           uint32_t count, uint32_t most) {
    return lam_builder_list(builder, setting, list, count, most) ? count : 0;
}

static float read_length(lam_builder *builder, const char *setting, const float *value) {
    return lam_builder_setting(builder, setting, value, 0, LAM_MAX_LENGTH);
}

static float read_seconds(lam_builder *builder, const char *setting, const float *value) {
    return lam_builder_setting(builder, setting, value, 0, MOST_SECONDS);
}

static uint32_t read_ticks(lam_builder *builder, const char *setting, const float *value,
                           uint32_t fallback) {
    const float seconds = read_seconds(builder, setting, value);
    return seconds > 0 ? lam_world_ticks_in(lam_builder_world(builder), seconds) : fallback;
}

static void require(lam_builder *builder, const void *about, bool holds, const char *complaint) {
    if (!holds) {
        lam_builder_fault(builder, about, LAM_INVALID, "%s", complaint);
    }
}

/* The same for what rests on the sense, which says nothing if it could not be read. */
static void require_of(lam_builder *builder, const lam_percept_def *def, const void *about,
                       bool holds, const char *complaint) {
    require(builder, about, holds || lam_builder_is_misread(builder, &def->sense), complaint);
}

static uint32_t count_words(const char *list) {
    uint32_t count = 0;
    for (lam_word found; lam_word_next(&list, &found);) {
        count++;
    }
    return count;
}

static lam_word joined(const char *name, const char *suffix) {
    lam_word made;
    lam_format(made.text, sizeof(made.text), "%s.%s", name, suffix);
    return made;
}

static timing_plan declare_timing(lam_builder *builder, const lam_timing *def,
                                  bool usually_polled) {
    const perception_plan *plan = lam_builder_plan(builder);
    const uint32_t update =
        read_choice(builder, "update", &def->update, def->update, LAM_UPDATE_EVENTS);
    timing_plan timing = {
        .polled = update == LAM_UPDATE_USUAL ? usually_polled : update == LAM_UPDATE_POLLED,
        .instant = def->instant,
        .updates = periods_in(read_ticks(builder, "interval", &def->interval, 1), plan->ticks),
        .delay = read_seconds(builder, "delay", &def->delay),
        .topic_count = count_words(def->topics),
    };
    timing.ticks = timing.updates * plan->ticks;
    require(builder, &def->update, timing.polled || !usually_polled || timing.topic_count > 0,
            "it is updated by events but names none: give `topics`, or leave it polled");
    require(builder, &def->delay, !timing.instant || timing.delay == 0,
            "it is `instant` and also has a `delay`: leave out one of them");
    return timing;
}

static void bind_timing(lam_builder *builder, timing_plan *timing, const lam_timing *def,
                        bool reacts) {
    perception_plan *plan = lam_builder_plan(builder);
    timing->when = lam_builder_expression(builder, def->when);
    if (reacts && !timing->instant) {
        plan->reaction = lam_builder_bounded_trait(builder, "reaction", 0, 0, LAM_NEVER);
        plan->skill = lam_builder_bounded_trait(builder, "skill", 1, 0, 1);
    }
    lam_topic *topics = lam_builder_allocate(builder, timing->topic_count, sizeof(lam_topic));
    timing->topics = topics;
    const char *list = def->topics;
    for (const char *name; topics && (name = lam_builder_next_word(builder, &list)); topics++) {
        *topics = lam_builder_topic(builder, name);
        lam_builder_subscribe(builder, *topics);
    }
}

/* It is no mistake if nobody has these yet, so the world is not to warn of them. */
static lam_tags read_optional_tags(lam_builder *builder, const char *names) {
    lam_world *world = lam_builder_world(builder);
    const lam_tags tags = lam_world_tags(world, names);
    if (tags == 0 && count_words(names) > 0) {
        const lam_error error = *lam_world_error(world);
        lam_builder_fault(builder, names, error.status, "%s", error.message);
    }
    return tags;
}

static void read_attention(lam_builder *builder, percept_plan *plan, const lam_percept_def *def) {
    plan->tags = lam_builder_tags(builder, def->tags);
    plan->ignore = read_optional_tags(builder, def->ignore);
    plan->important = read_optional_tags(builder, def->important);
    const lam_relation relation = (lam_relation)read_choice(builder, "relation", &def->relation,
                                                            def->relation, LAM_RELATION_NOT_ALLY);
    static const uint32_t standings[] = {
        [LAM_RELATION_ANY] = 1 << STANDING_NEUTRAL | 1 << STANDING_ALLY | 1 << STANDING_ENEMY,
        [LAM_RELATION_ALLY] = 1 << STANDING_ALLY,
        [LAM_RELATION_ENEMY] = 1 << STANDING_ENEMY,
        [LAM_RELATION_NOT_ALLY] = 1 << STANDING_NEUTRAL | 1 << STANDING_ENEMY,
    };
    plan->standings = standings[relation];
    require(builder, &def->sense,
            plan->sense != LAM_SENSE_REPORTS ||
                ((plan->tags | plan->ignore | plan->important) == 0 &&
                 relation == LAM_RELATION_ANY && def->range == 0),
            "reports are chosen by the percept's name alone: put tags, relation and range on the "
            "percept of those who send them");

    plan->sound_count = count_words(def->sounds);
    require_of(builder, def, def->sounds,
               plan->sound_count == 0 || plan->sense == LAM_SENSE_HEARING,
               "`sounds` needs the sense `hearing` (LAM_SENSE_HEARING)");
    lam_name *sounds = lam_builder_allocate(builder, plan->sound_count, sizeof(lam_name));
    plan->sounds = sounds;
    const char *list = def->sounds;
    for (const char *name; sounds && (name = lam_builder_next_word(builder, &list)); sounds++) {
        *sounds = lam_builder_name(builder, name);
    }
}

static void read_reach(lam_builder *builder, percept_plan *plan, const lam_percept_def *def) {
    const bool is_sight = plan->sense == LAM_SENSE_SIGHT;
    plan->range = read_length(builder, "range", &def->range);
    plan->through_walls = def->through_walls || plan->sense == LAM_SENSE_TOUCH;
    require_of(builder, def, def->fog, !def->fog || is_sight,
               "`fog` needs the sense `sight` (LAM_SENSE_SIGHT)");
    plan->fog = def->fog ? lam_builder_resource(builder, LAM_FOG_KIND, def->fog) : NULL;
    plan->muffling = lam_or_default(lam_builder_setting(builder, "muffling", &def->muffling, 0, 1),
                                    DEFAULT_MUFFLING);
    plan->threshold = read_length(builder, "threshold", &def->threshold);
    plan->hysteresis = lam_builder_setting(builder, "hysteresis", &def->hysteresis, 0, 1);
    plan->awareness_rise = read_seconds(builder, "awareness_rise", &def->awareness_rise);

    const float angle = lam_builder_setting(builder, "angle (in radians)", &def->angle, 0,
                                            lam_max(LAM_TAU, lam_radians(360)));
    require_of(builder, def, &def->angle, angle == 0 || is_sight,
               "`angle` needs the sense `sight` (LAM_SENSE_SIGHT)");
    plan->angle = angle < LAM_TAU ? angle : 0;
    const float kept = angle * (1 + plan->hysteresis);
    plan->cone_cosine[0] = lam_cos(angle / 2);
    /* Well under -1, so that rounding cannot leave a gap straight behind. */
    plan->cone_cosine[1] = kept < LAM_TAU ? lam_cos(kept / 2) : -2;
}

static void read_memory(lam_builder *builder, percept_plan *plan, const lam_percept_def *def) {
    const uint32_t capacity =
        read_choice(builder, "capacity", &def->capacity, def->capacity, LAM_MAX_MEMORIES);
    plan->capacity = capacity != 0 ? capacity : DEFAULT_CAPACITY;
    const lam_world *world = lam_builder_world(builder);
    const float remember = lam_or_default(read_seconds(builder, "remember", &def->remember),
                                          senses[plan->sense].remember);
    plan->memory_ticks = lam_world_ticks_in(world, remember);
    plan->lasting_ticks = read_ticks(builder, "remember_lasting", &def->remember_lasting,
                                     lam_world_ticks_in(world, remember * LASTING_FACTOR));
    plan->awareness_ticks =
        read_ticks(builder, "awareness_fall", &def->awareness_fall, plan->memory_ticks);
    plan->lasting_after =
        read_choice(builder, "lasting_after", &def->lasting_after, def->lasting_after, UINT8_MAX);
    require(builder, &def->sense,
            plan->sense != LAM_SENSE_REPORTS ||
                (def->lasting_after == 0 && def->important_above == 0 && def->awareness_rise == 0),
            "a report is believed at once, and is lasting if its sender's memory is: put "
            "`awareness_rise`, `lasting_after` and `important_above` on the sender's percept");
    plan->important_above =
        lam_or_default(read_length(builder, "important_above", &def->important_above), INFINITY);
}

static void read_output(lam_builder *builder, percept_plan *plan, const lam_percept_def *def) {
    const lam_ranking rank =
        (lam_ranking)read_choice(builder, "rank", &def->rank, def->rank, LAM_RANK_SOONEST);
    plan->rank = rank != LAM_RANK_USUAL ? rank : senses[plan->sense].rank;
    plan->margin =
        lam_or_default(lam_builder_setting(builder, "margin", &def->margin, 0, 1), DEFAULT_MARGIN);
    plan->horizon =
        lam_or_default(read_seconds(builder, "horizon", &def->horizon), DEFAULT_HORIZON);
    plan->clearance = read_length(builder, "clearance", &def->clearance);
    plan->list = def->list;
    plan->events = def->events;

    plan->share =
        (lam_sharing)read_choice(builder, "share", &def->share, def->share, LAM_SHARE_NEARBY);
    plan->share_range = read_length(builder, "share_range", &def->share_range);
    require(
        builder, plan->share_range > 0 ? (const void *)&def->share_range : &def->share,
        lam_builder_is_misread(builder, &def->share) ||
            lam_builder_is_misread(builder, &def->share_range) ||
            (plan->share == LAM_SHARE_NEARBY) == (plan->share_range > 0),
        "`share: nearby` (LAM_SHARE_NEARBY) and `share_range` go together: give both or neither");
    plan->share_ticks = read_ticks(builder, "share_interval", &def->share_interval, 1);
    plan->take_reports = def->take_reports || plan->sense == LAM_SENSE_REPORTS;
}

static void declare_percept(lam_builder *builder, percept_plan *plan, const lam_percept_def *def) {
    plan->text = lam_builder_text(builder, def->name);
    plan->name = lam_builder_name(builder, def->name);
    plan->sense =
        (lam_sense)read_choice(builder, "sense", &def->sense, def->sense, LAM_SENSE_REPORTS);
    plan->timing = declare_timing(builder, &def->timing, plan->sense == LAM_SENSE_SIGHT);
    read_attention(builder, plan, def);
    read_reach(builder, plan, def);
    read_memory(builder, plan, def);
    read_output(builder, plan, def);

    const bool scans =
        plan->sense == LAM_SENSE_SIGHT || (plan->sense == LAM_SENSE_TOUCH && plan->timing.polled);
    require_of(
        builder, def, &def->threshold, !scans || plan->threshold < 1,
        "the stimulus of sight and of polled touch is at most 1, so `threshold` must be less");
    plan->takes_mail = !scans || plan->take_reports;

    plan->fact = lam_builder_fact(builder, def->name, lam_percept_table(), 1);
    if (plan->fact.slot.id == 0) {
        return; /* all else that is named after it would fail alike */
    }
    if (plan->list) {
        plan->tracks = lam_builder_fact(builder, joined(def->name, "all").text, lam_track_table(),
                                        plan->capacity);
    }
    plan->state = lam_builder_state(builder, joined(def->name, "state").text,
                                    lami_senses_percept_state_table(), 1);
    plan->memories = lam_builder_state(builder, joined(def->name, "memories").text,
                                       lami_senses_memory_table(), plan->capacity);
    if (plan->takes_mail) {
        plan->causes = lam_builder_state(builder, joined(def->name, "causes").text,
                                         lam_type_table(LAM_CAUSE), plan->capacity);
    }
}

static void note_percept(lam_builder *builder, const percept_plan *plan,
                         const lam_percept_def *def) {
    static const char *const ranks[] = {"", "nearest", "strongest", "soonest to hit"};
    static const char *const audiences[] = {"", "; tells its group", "; tells its group's members",
                                            "; tells nearby allies"};
    char range[32] = "";
    if (plan->range > 0) {
        lam_format(range, sizeof(range), " within %g", (double)plan->range);
    }
    lam_builder_note(builder, "%s: %s%s%s%s, %s; holds %u, %s first%s", plan->text,
                     senses[plan->sense].word, plan->tags != 0 ? " of " : "",
                     plan->tags != 0 ? def->tags : "", range,
                     plan->timing.polled ? "polled" : "on events", (unsigned)plan->capacity,
                     ranks[plan->rank], audiences[plan->share]);
}

static void bind_percept(lam_builder *builder, percept_plan *percept, const lam_percept_def *def) {
    const perception_plan *plan = lam_builder_plan(builder);
    bind_timing(builder, &percept->timing, &def->timing, true);
    if (percept->sense == LAM_SENSE_HEARING) {
        lam_builder_subscribe(builder, LAM_TOPIC_SOUND);
    }
    if (percept->sense == LAM_SENSE_TOUCH && !percept->timing.polled) {
        lam_builder_subscribe(builder, LAM_TOPIC_CONTACT);
    }
    if (percept->take_reports) {
        lam_builder_subscribe(builder, plan->sighting_topic);
    }
    if (percept->sense == LAM_SENSE_REPORTS) {
        lam_builder_mention(builder, LAM_TERMS_SHARED, def->name, def->name);
    }
    if (percept->share != LAM_SHARE_NOBODY) {
        lam_builder_define(builder, LAM_TERMS_SHARED, def->name);
        lam_builder_posts(builder, plan->sighting_topic);
    }
    if (percept->events) {
        lam_builder_posts(builder, LAM_TOPIC_NOTICED);
        lam_builder_posts(builder, LAM_TOPIC_LOST);
    }
    note_percept(builder, percept, def);
}

static void declare_value(lam_builder *builder, value_plan *plan,
                          const lam_perception_value_def *def) {
    plan->text = lam_builder_text(builder, def->name);
    plan->name = lam_builder_name(builder, def->name);
    plan->timing = declare_timing(builder, &def->timing, true);
    require(builder, def->computation ? (const void *)def->computation : &def->expression,
            (def->expression != NULL) != (def->computation != NULL),
            "give either an `expression` or a `computation`");
    plan->table = lam_type_table(LAM_FLOAT);
    if (def->computation != NULL) {
        plan->computation = lam_builder_code(builder, COMPUTATION_KIND, def->computation);
    }
    if (plan->computation != NULL && plan->computation->table != NULL) {
        plan->table = plan->computation->table;
    }
    plan->is_float = plan->table == lam_type_table(LAM_FLOAT);
    if (def->computation != NULL && plan->computation == NULL) {
        lam_builder_unknown_fact(builder, def->name);
    } else {
        plan->fact = lam_builder_fact(builder, def->name, plan->table, 1);
    }

    plan->threshold =
        lam_builder_setting(builder, "threshold", &def->threshold, -LAM_MAX_LENGTH, LAM_MAX_LENGTH);
    plan->hysteresis = read_length(builder, "hysteresis", &def->hysteresis);
    if (def->flag == NULL) {
        require(builder, &def->flag,
                plan->threshold == 0 && plan->hysteresis == 0 && plan->timing.delay == 0,
                "`threshold`, `hysteresis` and `delay` act on a flag: name one in `flag`");
        return;
    }
    require(builder, def->flag, plan->is_float, "only a float value can have a `flag`");
    plan->flag_text = lam_builder_text(builder, def->flag);
    plan->flag = lam_builder_fact(builder, def->flag, lam_type_table(LAM_BOOL), 1);
    if (plan->fact.slot.id != 0) {
        plan->state = lam_builder_state(builder, joined(def->name, "flag").text,
                                        lami_senses_flag_state_table(), 1);
    }
}

static void bind_value(lam_builder *builder, value_plan *plan,
                       const lam_perception_value_def *def) {
    bind_timing(builder, &plan->timing, &def->timing, def->flag != NULL);
    const lam_computation *computation = plan->computation;
    if (computation == NULL) {
        plan->expression = lam_builder_expression(builder, def->expression);
        lam_builder_note(builder, "%s = %s", plan->text, def->expression ? def->expression : "?");
        return;
    }
    void *own_plan = lam_builder_allocate(builder, 1, computation->plan_size);
    plan->computation_plan = own_plan;
    if (own_plan != NULL && computation->bind != NULL) {
        computation->bind(builder, def->settings, own_plan);
    }
    if (computation->serial) {
        lam_builder_serial(builder);
    }
    lam_builder_note(builder, "%s: computed by %s", plan->text, def->computation);
}

/* Starts on one item of a list, and says whether it can be compiled. */
static bool enter(lam_builder *builder, const char *kind, uint32_t index, const char *const *name) {
    const bool has_name = *name != NULL && **name != '\0';
    lam_builder_place(builder, has_name ? kind : NULL, *name);
    if (!has_name) {
        lam_builder_fault(builder, name, LAM_INVALID, "the %s at index %u needs a name", kind,
                          (unsigned)index);
    }
    return has_name && lam_builder_is_ok(builder);
}

void lami_senses_declare(lam_builder *builder, const void *definition) {
    const lam_perception_def *def = definition;
    perception_plan *plan = lam_builder_plan(builder);
    if (def == NULL) {
        return;
    }
    plan->percept_count =
        read_count(builder, "percept_count", def->percepts, def->percept_count, LAM_MAX_PERCEPTS);
    plan->value_count = read_count(builder, "value_count", def->values, def->value_count,
                                   LAM_MAX_PERCEPTION_VALUES);
    plan->network_count = read_count(builder, "network_count", def->networks, def->network_count,
                                     LAM_MAX_PERCEPTION_VALUES);
    plan->networks = lam_builder_allocate(builder, plan->network_count, sizeof(lam_neural_facts *));
    plan->percepts = lam_builder_allocate(builder, plan->percept_count, sizeof(percept_plan));
    plan->values = lam_builder_allocate(builder, plan->value_count, sizeof(value_plan));
    if (!lam_builder_is_ok(builder)) {
        return;
    }
    plan->ticks = lam_world_ticks_in(lam_builder_world(builder), lam_builder_interval(builder));
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        if (enter(builder, "percept", i, &def->percepts[i].name)) {
            declare_percept(builder, &plan->percepts[i], &def->percepts[i]);
        }
    }
    for (uint32_t i = 0; i < plan->value_count; i++) {
        if (enter(builder, "value", i, &def->values[i].name)) {
            declare_value(builder, &plan->values[i], &def->values[i]);
        }
    }
    for (uint32_t i = 0; i < plan->network_count; i++) {
        const lam_perception_network_def *network = &def->networks[i];
        if (enter(builder, "network", i, &network->name)) {
            plan->networks[i] =
                lam_neural_facts_declare(builder, network->name, &network->inference);
        }
    }
    lam_builder_place(builder, NULL, NULL);
    if (plan->value_count > 0) {
        plan->started = lam_builder_state(builder, "started", lam_type_table(LAM_BOOL), 1);
    }
}

void lami_senses_bind(lam_builder *builder, const void *definition) {
    const lam_perception_def *def = definition;
    perception_plan *plan = lam_builder_plan(builder);
    plan->shift_topic = lam_builder_topic(builder, LAM_SHIFT_TOPIC);
    plan->sighting_topic = lam_builder_topic(builder, LAM_SIGHTING_TOPIC);
    lam_builder_subscribe(builder, plan->shift_topic);
    for (uint32_t i = 0; i < plan->percept_count; i++) {
        if (enter(builder, "percept", i, &def->percepts[i].name)) {
            bind_percept(builder, &plan->percepts[i], &def->percepts[i]);
        }
    }
    for (uint32_t i = 0; i < plan->value_count; i++) {
        if (enter(builder, "value", i, &def->values[i].name)) {
            bind_value(builder, &plan->values[i], &def->values[i]);
        }
    }
    for (uint32_t i = 0; i < plan->network_count; i++) {
        if (enter(builder, "network", i, &def->networks[i].name)) {
            lam_neural_facts_bind(builder, plan->networks[i]);
        }
    }
    lam_builder_place(builder, NULL, NULL);
}
