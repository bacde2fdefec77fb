/* What units look like. The tables in data/looks choose the clips, from a unit's body and from the
 * fact `wielding`, which says what it is doing with its weapon. Nothing but the view reads a pose.
 */
#include "side.h"

#include <lamina/core/fact.h>

enum {
    BLOW_TICKS = 2 /* for which a blow shows, so that a table with an interval misses none */
};

typedef enum wielding {
    RESTING,
    STRIKING,
    RELOADING,
    WORKING,
    WIELDINGS
} wielding;

static lam_status wire(assembly *minds) {
    const lam_fact fact = lam_fact_declare(minds->world, "wielding", LAM_NAME);
    return fact.id != 0 ? LAM_OK : lam_world_error(minds->world)->status;
}

static wielding wielding_of(const model_kind *kind, const game_thing *thing,
                            const game_inner *inner) {
    if (thing->act == GAME_MINE || thing->act == GAME_WORK) {
        return WORKING;
    }
    if (thing->act != GAME_STRIKE && inner->reload == 0) {
        return RESTING;
    }
    return (float)(inner->reload + BLOW_TICKS) >= kind->weapon.reload * MODEL_TICK_RATE ? STRIKING
                                                                                        : RELOADING;
}

static lam_status observe(assembly *minds) {
    const game_sight *seen = &minds->seen;
    const lam_table *table = lam_type_table(LAM_NAME);
    const lam_fact fact = lam_fact_find(minds->world, "wielding");
    const lam_name names[WIELDINGS] = {
        {0}, lam_name_of("striking"), lam_name_of("reloading"), lam_name_of("working")};
    for (uint32_t slot = 0; minds->side != GAME_WILD && slot < seen->slot_count; slot++) {
        const game_thing *thing = &seen->own[slot];
        const model_kind *kind = &seen->rules->kinds[thing->kind];
        if (thing->id == 0 || kind->class_of != MODEL_UNIT) {
            continue;
        }
        const lam_agent agent = assembly_agent(minds, thing->id);
        const lam_name *was = lam_fact_get(minds->world, agent, fact, table);
        const lam_name now = names[wielding_of(kind, thing, &seen->inner[slot])];
        if (was && was->id != now.id &&
            lam_fact_set(minds->world, agent, fact, table, &now, 1) != LAM_OK) {
            return lam_world_error(minds->world)->status;
        }
    }
    return LAM_OK;
}

const side_part show_part = {wire, .observe = observe};
