/* The task `march`. A force goes in legs, so that it keeps to the chosen way and its slowest catch
 * up. */
#include "camp.h"

static const float long_leg = 26;
static const float short_leg = 12; /* on a detour, which its units would otherwise cut */
static const float leg_lead = 3;   /* the next leg is given this far from the end of the last */
static const float goal_slack = 3; /* by which a goal may move before the way is planned again */
static const float plan_seconds = 6;
static const float closing_seconds = 8; /* that the van waits for the rest, at the end of a leg */
static const float closed_up = 0.7f;
static const float tower_margin = 4;
static const float skirt_margin = 7; /* beyond a tower's reach */

typedef struct march_def {
    const char *to;
    const char *shun;
    float stop_short, berth, urgency;
    uint32_t shape;
    bool hurry, wary, straight, keep;
} march_def;

typedef struct march_leg {
    lam_vec2 goal, end;
    uint32_t planned; /* a tick, or 0 */
    uint32_t reached; /* likewise */
    bool is_last;
    bool skirts; /* a tower, which its units would otherwise turn aside to attack */
} march_leg;

typedef struct march_plan {
    camp_task task;
    lam_target_slot shun;
    march_def def; /* but for its texts */
    uint32_t leg;
} march_plan;

static const lam_setting march_settings[] = {
    {LAM_SETTING(march_def, to, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_AS("short", march_def, stop_short, LAM_SET_NUMBER), .most = MODEL_MAX_SIDE},
    {LAM_SETTING(march_def, shun, LAM_SET_TEXT)},
    {LAM_SETTING(march_def, berth, LAM_SET_NUMBER), .most = MODEL_MAX_SIDE},
    {LAM_SETTING(march_def, urgency, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(march_def, shape, LAM_SET_CHOICE), .choices = "loose line column wedge"},
    {LAM_SETTING(march_def, hurry, LAM_SET_BOOL)},
    {LAM_SETTING(march_def, wary, LAM_SET_BOOL)},
    {LAM_SETTING(march_def, straight, LAM_SET_BOOL)},
    {LAM_SETTING(march_def, keep, LAM_SET_BOOL)},
};
static const lam_form march_form = {LAM_FORM("march", march_def, march_settings), .main = "to"};

static const lam_field leg_fields[] = {
    LAM_FIELD(march_leg, goal, LAM_VEC2),      LAM_FIELD(march_leg, end, LAM_VEC2),
    LAM_FIELD(march_leg, planned, LAM_UINT32), LAM_FIELD(march_leg, reached, LAM_UINT32),
    LAM_FIELD(march_leg, is_last, LAM_BOOL),   LAM_FIELD(march_leg, skirts, LAM_BOOL),
};
static const lam_table march_leg_table = LAM_TABLE(march_leg, leg_fields);

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const march_def *def = settings;
    march_plan *march = plan;
    camp_compile_task(compiler, def->to, &march->task);
    march->shun = lam_compiler_target(compiler, def->shun, NULL);
    march->def = *def;
    march->def.to = march->def.shun = NULL;
    march->def.urgency = lam_or_default(def->urgency, 0.5f);
    march->leg = lam_compiler_state(compiler, "leg", &march_leg_table, 1);
    lam_compiler_caption(compiler, "to %s", march->task.target.name);
}

static void start(lam_turn *turn, const void *plan) {
    *(march_leg *)lam_turn_state(turn, ((const march_plan *)plan)->leg) = (march_leg){0};
}

/* False if there is no way. */
static bool plan_leg(const lam_self *self, const march_plan *march, const census_band *band,
                     lam_vec2 goal, march_leg *leg) {
    camp *army = march->task.army;
    if (march->def.straight) {
        *leg = (march_leg){goal, ways_footing(army, goal), self->tick, .is_last = true};
        return true;
    }
    const lam_percept shunned = lam_self_target(self, &march->shun);
    const bool shuns =
        shunned.known && !camp_is_within(band->heart, shunned.position, march->def.berth + 1);
    ways_route route;
    ways_find(army,
              &(ways_query){band->heart, goal, march->def.wary, shunned.position,
                            shuns ? march->def.berth : 0},
              &route);
    if (route.count == 0) {
        return false;
    }
    float length = ways_until_near(&route, goal, march->def.stop_short);
    if (march->def.wary && !march->def.hurry) {
        length = lam_min(length, ways_until_tower(army, &route, tower_margin));
    }
    const float most = (route.detours ? short_leg : long_leg) + band->room;
    const bool is_last = length < most + leg_lead;
    const lam_vec2 end = ways_footing(army, ways_along(&route, is_last ? length : most));
    const bool stays = leg->planned != 0 && camp_is_within(end, leg->end, goal_slack);
    *leg = (march_leg){goal, stays ? leg->end : end, self->tick, stays ? leg->reached : 0, is_last};
    leg->skirts = march->def.wary && (census_tower_over(army, band->heart, skirt_margin) ||
                                      census_tower_over(army, end, skirt_margin));
    return true;
}

static bool is_due(const camp *army, const march_plan *march, const census_band *band,
                   lam_vec2 goal, const march_leg *leg) {
    if (leg->planned == 0 || !camp_is_within(goal, leg->goal, goal_slack)) {
        return true;
    }
    if (leg->is_last || leg->reached == 0) {
        /* A tower may have come to light ahead, or a building have risen on the spot. */
        return camp_seconds_since(army, leg->planned) >
                   plan_seconds * (leg->is_last ? 1.0f : 2.0f) ||
               (march->def.wary && !march->def.hurry && census_tower_over(army, leg->end, 0) &&
                camp_seconds_since(army, leg->planned) > 1);
    }
    return march->def.hurry || camp_seconds_since(army, leg->reached) > closing_seconds ||
           census_share_near(army, band, band->heart, band->room + leg_lead) >= closed_up;
}

static lam_result update(lam_turn *turn, const void *plan) {
    const march_plan *march = plan;
    camp *army = march->task.army;
    lam_self *self = lam_turn_self(turn);
    march_leg *leg = lam_turn_state(turn, march->leg);
    const lam_percept goal = lam_self_target(self, &march->task.target);
    census_band band;
    camp_muster_own(&march->task, self, &band);
    if (!goal.known || band.count == 0 ||
        (is_due(army, march, &band, goal.position, leg) &&
         !plan_leg(self, march, &band, goal.position, leg))) {
        return march->def.keep ? LAM_RESULT_RUNNING : LAM_RESULT_FAILED;
    }
    const bool is_there =
        camp_is_within(band.heart, leg->end, band.room + (leg->is_last ? 0 : leg_lead));
    leg->reached = !is_there ? 0 : leg->reached != 0 ? leg->reached : self->tick;
    orders_keep(&march->task, self, &band,
                &(orders_wish){{march->def.hurry || leg->skirts ? GAME_MOVE : GAME_ATTACK_MOVE,
                                .position = leg->end, .shape = march->def.shape},
                               CAMP_BODY,
                               march->def.urgency});
    return is_there && leg->is_last && !march->def.keep ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
}

lam_status march_register(camp *army) {
    const lam_task_kind march = {"march", &march_form, sizeof(march_plan), compile,
                                 start,   update,      .serial = true,     .user = army};
    return lam_task_register(army->office->world, &march);
}
