/* The computed value `stint`: the seconds that a car would gain by the flag if it took new tyres at
 * its next chance, against the best plan that drives past. The pit wall decides by it.
 */
#include "minds.h"

#include <lamina/layers/perception/computation.h>

enum {
    HORIZON = 20, /* laps that it plans for */
    SAMPLES = 3,  /* of the grip in each */
};

/* A lap's time goes with grip to this power: a half in the bends, and nothing on the straights. */
static const float GRIP_POWER = -0.38f;

/* Lost in lining up, turning in to the box, pulling out and merging. */
static const float MANOEUVRING_SECONDS = 3;

static const float FORECAST_SECONDS = 60;
static const float LEAST_DUTY = 0.1f;
static const float MOST_DUTY = 1.5f; /* any more came of a spin, and will not go on */
static const float LEAST_GRIP = 0.01f;

typedef struct stint_status {
    float slicks, wets;
    float duty;                         /* as measured over its last lap or so; 0 until then */
    float marked_wear, marked_distance; /* where the next measurement begins */
    bool marked, marked_on_wets;
} stint_status;

typedef struct stint_def {
    float duty;     /* the share of the wear at the limit of grip that a lap gives, at a guess */
    float wet_wear; /* the share of that which is left on a soaked road */
} stint_def;

static const lam_setting stint_settings[] = {
    {LAM_SETTING(stint_def, duty, LAM_SET_NUMBER), .required = true},
    {LAM_SETTING(stint_def, wet_wear, LAM_SET_NUMBER), .required = true},
};
static const lam_form stint_form = {LAM_FORM("stint", stint_def, stint_settings)};

typedef struct stint_plan {
    stint_def wearing;
    lam_slot car, wear, on_wets, wetness, forecast, laps_left, distance, pit;
} stint_plan;

/* The rest of the race, from the pit lane's entry. */
typedef struct race_outlook {
    const model_rules *rules;
    stint_def wearing;
    float lap_length, lap_seconds, stop_seconds;
    float wetness, forecast;
    uint32_t laps;
    float from_new[HORIZON + 1]; /* the least time to the flag after a stop before each lap */
} race_outlook;

static void bind_stint(lam_builder *builder, const void *settings, void *plan) {
    const lam_table *number = lam_type_table(LAM_FLOAT);
    stint_plan *bound = plan;
    bound->wearing = settings ? *(const stint_def *)settings : (stint_def){1, 1};
    bound->car = lam_builder_bind(builder, "car", lam_car_table());
    bound->wear = lam_builder_bind(builder, "wear", number);
    bound->on_wets = lam_builder_bind(builder, "on_wets", lam_type_table(LAM_BOOL));
    bound->wetness = lam_builder_bind(builder, "wetness", number);
    bound->forecast = lam_builder_bind(builder, "forecast", number);
    bound->laps_left = lam_builder_bind(builder, "laps_left", number);
    bound->distance = lam_builder_bind(builder, "distance", number);
    bound->pit = lam_builder_bind(builder, "pit", pit_status_table());
}

/* The time in the lane and the box, and in slowing and getting away, less the track's beside it. */
static float stop_cost(const assembly *minds, const lam_car *car) {
    const circuit_pits *pits = &minds->circuit->pits;
    const lam_raceline *line = lam_road_line_of(minds->road, LAM_ROAD_RACING);
    const float limit = minds->rules.pit_speed;
    float beside = lam_raceline_at(line, pits->exit).time - lam_raceline_at(line, pits->entry).time;
    beside += beside < 0 ? lam_raceline_time(line) : 0;
    const float limited = pits->limit_to - pits->limit_from;
    const float lane = lam_racetrack_length(pits->lane);
    const float pace = lam_max(lane / beside, limit);
    const float change = (1 / car->limits.grip + 1 / car->limits.drive) / 2;
    return minds->rules.pit_seconds + MANOEUVRING_SECONDS + limited / limit - limited / pace +
           change * limit + change * (pace - limit) * (pace - limit) / pace;
}

static float wear_over(const race_outlook *race, game_tyres tyres, float metres, float wetness) {
    return race->wearing.duty * lam_lerp(1, race->wearing.wet_wear, wetness) * metres /
           race->rules->compounds[tyres].life;
}

/* Adds the lap's wear. */
static float lap_time(const race_outlook *race, uint32_t lap, game_tyres tyres, float *wear) {
    float seconds = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const float when = ((float)lap + ((float)i + 0.5f) / SAMPLES) * race->lap_seconds;
        const float wetness =
            lam_lerp(race->wetness, race->forecast, lam_min(when / FORECAST_SECONDS, 1));
        const float step = wear_over(race, tyres, race->lap_length / SAMPLES, wetness);
        const float grip =
            model_tyre_grip(race->rules, tyres, lam_min(*wear + step / 2, 1), wetness);
        seconds += lam_exp(GRIP_POWER * lam_log(lam_max(grip, LEAST_GRIP)));
        *wear += step;
    }
    return seconds * race->lap_seconds / SAMPLES;
}

/* The least time to the flag for a car that begins a lap on these tyres, and may stop after it. */
static float time_to_flag(const race_outlook *race, uint32_t first, game_tyres tyres, float wear) {
    float best = LAM_NEVER;
    float driven = 0;
    for (uint32_t lap = first; lap < race->laps; lap++) {
        driven += lap_time(race, lap, tyres, &wear);
        const float rest = lap + 1 < race->laps ? race->stop_seconds + race->from_new[lap + 1] : 0;
        best = lam_min(best, driven + rest);
    }
    return best;
}

/* Cars and circuits differ in how they wear tyres, so it goes by what it has seen. */
static void measure_duty(const lam_self *self, const stint_plan *plan, const assembly *minds,
                         stint_status *stint) {
    const float wear = lam_self_float(self, plan->wear);
    const float distance = lam_self_float(self, plan->distance);
    const bool on_wets = *(const bool *)lam_self_fact(self, plan->on_wets);
    const float metres = distance - stint->marked_distance;
    if (stint->marked && metres < lam_racetrack_length(minds->circuit->track) / 2) {
        return;
    }
    const bool same_tyres = stint->marked && on_wets == stint->marked_on_wets;
    if (same_tyres && wear > stint->marked_wear && wear < 1) {
        const float life = minds->rules.compounds[on_wets ? GAME_WETS : GAME_SLICKS].life;
        const float cooling =
            lam_lerp(1, plan->wearing.wet_wear, lam_self_float(self, plan->wetness));
        stint->duty = lam_clamp((wear - stint->marked_wear) * life / lam_max(cooling * metres, 1),
                                LEAST_DUTY, MOST_DUTY);
    }
    stint->marked = true;
    stint->marked_wear = wear;
    stint->marked_distance = distance;
    stint->marked_on_wets = on_wets;
}

static void compute_stint(const lam_self *self, const void *memory, void *user, void *value) {
    const assembly *minds = user;
    const stint_plan *plan = memory;
    const pit_status *pit = lam_self_fact(self, plan->pit);
    const float length = lam_racetrack_length(minds->circuit->track);
    const float laps = floorf(lam_self_float(self, plan->laps_left) - pit->to_entry / length);
    stint_status *stint = value;
    measure_duty(self, plan, minds, stint);
    if (!minds->circuit->pits.lane || laps < 1) {
        stint->slicks = stint->wets = 0;
        return;
    }
    race_outlook race = {&minds->rules,
                         {lam_or_default(stint->duty, plan->wearing.duty), plan->wearing.wet_wear},
                         length,
                         lam_raceline_time(lam_road_line_of(minds->road, LAM_ROAD_RACING)),
                         stop_cost(minds, lam_self_fact(self, plan->car)),
                         lam_self_float(self, plan->wetness),
                         lam_self_float(self, plan->forecast),
                         (uint32_t)lam_min(laps, HORIZON)};
    for (uint32_t lap = race.laps - 1; lap > 0; lap--) {
        race.from_new[lap] = lam_min(time_to_flag(&race, lap, GAME_SLICKS, 0),
                                     time_to_flag(&race, lap, GAME_WETS, 0));
    }
    const game_tyres tyres =
        *(const bool *)lam_self_fact(self, plan->on_wets) ? GAME_WETS : GAME_SLICKS;
    const float wear =
        lam_self_float(self, plan->wear) + wear_over(&race, tyres, pit->to_entry, race.wetness);
    const float staying_out = time_to_flag(&race, 0, tyres, wear) - race.stop_seconds;
    stint->slicks = staying_out - time_to_flag(&race, 0, GAME_SLICKS, 0);
    stint->wets = staying_out - time_to_flag(&race, 0, GAME_WETS, 0);
}

/* A change of compound is for the weather, and fresh tyres of the same are for wear. */
static void explain_stint(lam_self *self, const void *memory, void *user, const void *value,
                          lam_reason *reason) {
    (void)user;
    const stint_plan *plan = memory;
    const stint_status *stint = value;
    const bool wets = stint->wets > stint->slicks;
    const float gain = lam_max(stint->wets, stint->slicks);
    if (gain <= 0) {
        reason->verb = "would gain nothing by a stop";
        reason->name = "";
        return;
    }
    const float wetness = lam_self_float(self, plan->wetness),
                forecast = lam_self_float(self, plan->forecast);
    lam_reason root = {"its tyres are {value}% worn", "wear", .measure = "share, %",
                       .value = lam_self_float(self, plan->wear), .kind = LAM_REASON_MEASURED};
    if (wets != *(const bool *)lam_self_fact(self, plan->on_wets)) {
        const bool coming = wets ? forecast > wetness : forecast < wetness;
        root.verb =
            coming ? "the road will be {value}% wet in a minute" : "the road is {value}% wet";
        root.name = coming ? "forecast" : "wetness";
        root.value = coming ? forecast : wetness;
    }
    root.value = roundf(100 * root.value);
    reason->verb = wets ? "would gain {value} s on new wets" : "would gain {value} s on new slicks";
    reason->measure = "gain, s";
    reason->value = gain;
    reason->parent = lam_self_because(self, &root);
}

lam_status stint_register(assembly *minds) {
    static const lam_field fields[] = {
        LAM_FIELD(stint_status, slicks, LAM_FLOAT),
        LAM_FIELD(stint_status, wets, LAM_FLOAT),
        LAM_FIELD(stint_status, duty, LAM_FLOAT),
        LAM_FIELD(stint_status, marked, LAM_BOOL),
        LAM_FIELD(stint_status, marked_wear, LAM_FLOAT),
        LAM_FIELD(stint_status, marked_distance, LAM_FLOAT),
        LAM_FIELD(stint_status, marked_on_wets, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(stint_status, fields);
    const lam_computation stint = {
        compute_stint, bind_stint,          sizeof(stint_plan),      &table,
        .user = minds, .form = &stint_form, .explain = explain_stint};
    return lam_computation_register(minds->world, "stint", &stint);
}
