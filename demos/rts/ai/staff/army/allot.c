/* The task `allot`. A commander's objective is the first that names its role and whose condition
 * holds. It lies where the commander's order does, and the soldiers are assigned among those. */
#include "camp.h"

#include <lamina/core/fact.h>
#include <lamina/techniques/decide/forces.h>

static const float stickiness = 12; /* tiles */
static const float margin = 0.1f;
static const float fighting_seconds = 3;
static const float raising_seconds = 1.2f;
static const float everybody = 1e6f;
static const float fit = 0.6f; /* the share of its health with which one is picked for an errand */

typedef enum allot_choice {
    ALLOT_ANY,
    ALLOT_SWIFT,  /* the fastest kind that it has */
    ALLOT_NIMBLE, /* all but siege */
} allot_choice;

typedef struct aim_def {
    const char *role;
    const char *when, *weight, *need;
    float reach;
    uint32_t takes;
    bool spare; /* it takes in those that nobody needs */
} aim_def;

typedef struct allot_def {
    const aim_def *aims;
    uint32_t aim_count;
} allot_def;

typedef struct aim_plan {
    lam_name role;
    const lam_expression *when, *weight, *need;
    float reach;
    uint32_t takes;
    bool spare;
} aim_plan;

typedef struct allot_plan {
    camp *army;
    aim_plan *aims;
    uint32_t aim_count;
    lam_fact role, order_name, order_place;
} allot_plan;

static const lam_setting aim_settings[] = {
    {LAM_SETTING(aim_def, role, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(aim_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(aim_def, weight, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(aim_def, need, LAM_SET_TEXT)},
    {LAM_SETTING(aim_def, reach, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(aim_def, takes, LAM_SET_CHOICE), .choices = "any swift nimble"},
    {LAM_SETTING(aim_def, spare, LAM_SET_BOOL)},
};
static const lam_form aim_form = {LAM_FORM("objective", aim_def, aim_settings)};

static const lam_setting allot_settings[] = {
    {LAM_SETTING_LIST("objectives", allot_def, aims, aim_count, LAM_SET_STRUCT), .form = &aim_form,
     .required = true},
};
static const lam_form allot_form = {LAM_FORM("allot", allot_def, allot_settings),
                                    .main = "objectives"};

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const allot_def *def = settings;
    allot_plan *allot = plan;
    lam_builder *builder = lam_compiler_builder(compiler);
    allot->army = lam_compiler_kind(compiler)->user;
    allot->aims = lam_compiler_allocate(compiler, def->aim_count, sizeof *allot->aims);
    for (; allot->aims && allot->aim_count < def->aim_count; allot->aim_count++) {
        const aim_def *aim = &def->aims[allot->aim_count];
        allot->aims[allot->aim_count] = (aim_plan){lam_compiler_name(compiler, aim->role),
                                                   lam_compiler_expression(compiler, aim->when),
                                                   lam_compiler_expression(compiler, aim->weight),
                                                   lam_compiler_expression(compiler, aim->need),
                                                   lam_or_default(aim->reach, everybody),
                                                   aim->takes,
                                                   aim->spare};
    }
    if (builder) {
        allot->role = lam_builder_watch(builder, "role");
        allot->order_name = lam_builder_watch(builder, "order.name");
        allot->order_place = lam_builder_watch(builder, "order");
    }
}

/* One commander's share of the problem. */
typedef struct posting {
    const aim_plan *aim; /* NULL if it wants nobody */
    lam_vec2 heart;
    bool is_raised; /* it has had its time to pick soldiers from anywhere */
    bool is_manned;
} posting;

static posting post(lam_turn *turn, const allot_plan *allot, uint32_t force,
                    lam_objective *objective) {
    camp *army = allot->army;
    const lam_world *world = army->office->world;
    const lam_agent commander = army->forces[force].commander;
    const lam_name *role = lam_fact_get(world, commander, allot->role, lam_type_table(LAM_NAME));
    const lam_percept *place =
        lam_fact_get(world, commander, allot->order_place, lam_percept_table());
    const lam_name *order =
        lam_fact_get(world, commander, allot->order_name, lam_type_table(LAM_NAME));
    for (uint32_t i = 0; role && order && place && i < allot->aim_count; i++) {
        const aim_plan *aim = &allot->aims[i];
        if (!lam_name_equal(aim->role, *role) || !lam_turn_holds(turn, aim->when)) {
            continue;
        }
        census_band band;
        census_muster(army, force, &band);
        /* Until it has its order, there is no telling which soldiers are nearest. */
        if (band.count == 0 && order->id == 0) {
            break;
        }
        const bool is_raised =
            camp_seconds_since(army, army->forces[force].raised) > raising_seconds;
        const float kept = is_raised && !aim->spare ? band.strength : 0;
        const float need = lam_max(kept, lam_turn_value(turn, aim->need, everybody));
        *objective = (lam_objective){lam_max(0, lam_turn_value(turn, aim->weight, 0)), need, 0,
                                     aim->spare ? everybody : need,
                                     place->known     ? place->position
                                     : band.count > 0 ? band.heart
                                                      : army->marks.post};
        return (posting){aim, aim->spare ? objective->position : band.heart, is_raised,
                         band.count > 0};
    }
    army->forces[force].raised = turn->tick;
    return (posting){0};
}

/* A force that is under way takes only those that are with it, so nobody trickles after it. One
 * whose own force has been disbanded joins it too, unless home is nearer. */
static bool suits(const camp *army, const posting *posted, const game_thing *thing, bool is_loose,
                  float top_speed) {
    const aim_plan *aim = posted->aim;
    const model_kind *kind = camp_kind(army, thing);
    if ((aim->takes == ALLOT_SWIFT &&
         (kind->speed < top_speed || thing->health < kind->health * fit)) ||
        (aim->takes != ALLOT_ANY && census_outranges_towers(army, kind))) {
        return false;
    }
    if (aim->spare) {
        return is_loose || camp_is_within(thing->position, posted->heart, aim->reach);
    }
    if (!posted->is_raised || !posted->is_manned) {
        return !posted->is_raised;
    }
    return camp_is_within(thing->position, posted->heart, aim->reach) ||
           (is_loose && !aim->need &&
            camp_distance(thing->position, posted->heart) <
                camp_distance(thing->position, army->marks.post));
}

static lam_result update(lam_turn *turn, const void *plan) {
    const allot_plan *allot = plan;
    camp *army = allot->army;
    lam_objective objectives[ARMY_FORCES] = {{0}};
    posting postings[ARMY_FORCES];
    for (uint32_t i = 0; i < ARMY_FORCES; i++) {
        postings[i] = post(turn, allot, i + 1, &objectives[i]);
    }
    census_band all;
    lam_troop forces[GAME_MAX_SLOTS];
    float suitability[GAME_MAX_SLOTS * ARMY_FORCES];
    census_muster(army, CAMP_ANY_FORCE, &all);
    float top_speed = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const game_thing *thing = &all.members[i]->told.thing;
        const model_kind *kind = camp_kind(army, thing);
        top_speed = lam_max(top_speed, thing->health < kind->health * fit ? 0 : kind->speed);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        const ledger_own *own = all.members[i];
        const game_thing *thing = &own->told.thing;
        const camp_soldier *soldier = &army->soldiers[game_slot_of(thing->id)];
        const bool serves = soldier->id == thing->id && soldier->force - 1 < ARMY_FORCES &&
                            postings[soldier->force - 1].aim;
        forces[i] = (lam_troop){
            model_price(camp_kind(army, thing)), thing->position, serves ? soldier->force : 0,
            serves && own->hurt != 0 && camp_seconds_since(army, own->hurt) < fighting_seconds};
        for (uint32_t j = 0; j < ARMY_FORCES; j++) {
            suitability[i * ARMY_FORCES + j] =
                (float)(forces[i].objective == j + 1 ||
                        (postings[j].aim && suits(army, &postings[j], thing, !serves, top_speed)));
        }
    }
    lam_error error;
    const lam_deployment deployment = {objectives,  ARMY_FORCES, forces,     all.count,
                                       suitability, NULL,        stickiness, margin};
    if (lam_troops_assign(&deployment, &error) != LAM_OK) {
        lam_turn_fail(turn, "%s", error.message);
        return LAM_RESULT_FAILED;
    }
    for (uint32_t i = 0; i < all.count; i++) {
        const uint32_t id = all.members[i]->told.thing.id;
        army->soldiers[game_slot_of(id)] = (camp_soldier){id, forces[i].objective};
    }
    army->soldier_count = army->office->ledger->own_count;
    army->marks.allotted = turn->tick;
    return LAM_RESULT_RUNNING;
}

lam_status allot_register(camp *army) {
    const lam_task_kind allot = {"allot", &allot_form, sizeof(allot_plan), compile,
                                 NULL,    update,      .serial = true,     .user = army};
    return lam_task_register(army->office->world, &allot);
}
