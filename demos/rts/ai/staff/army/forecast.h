/* How a fight would go, by the rules' own numbers: counters, armour, range and splash.
 *
 *     forecast_troop ours = {.techs = known}, theirs = {0};
 *     forecast_add(&ours, light, 6, rules->kinds[light].health);
 *     forecast_add(&theirs, ranged, 4, rules->kinds[ranged].health);
 *     if (forecast_odds(rules, &ours, &theirs) > 1.3f) { ... }
 */
#ifndef RTS_AI_STAFF_ARMY_FORECAST_H
#define RTS_AI_STAFF_ARMY_FORECAST_H

#include "../../../game/model.h"

#include <lamina/base/field.h>

#define FORECAST_SURE 10.0f /* the odds against nobody, and the most that any are */

/* Units and towers, by kind. Counts need not be whole. */
typedef struct forecast_troop {
    float count[MODEL_MAX_KINDS];
    float health[MODEL_MAX_KINDS]; /* of them all */
    model_techs techs;
} forecast_troop;

extern const lam_table forecast_troop_table;

static inline void forecast_add(forecast_troop *troop, uint32_t kind, float count,
                                float health_each) {
    troop->count[kind] += count;
    troop->health[kind] += count * health_each;
}

/* How many times as many as are needed for a draw `ours` are: above 1 they win, and at 2 they would
 * draw with twice the enemy. It is 0 if they can do no harm. What has no weapon is left out. */
float forecast_odds(const model_rules *rules, const forecast_troop *ours,
                    const forecast_troop *theirs);

/* What a troop costs, by model_price(). Strengths are in this unit. */
float forecast_worth(const model_rules *rules, const forecast_troop *troop);

#endif
