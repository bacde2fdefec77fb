/* A trait is part of the definition until the game sets it for an agent, and from then on is state.
 * This keeps it so when agents' facts come from another version of their archetype. */
#include "archetype.h"

static float float_at(const uint8_t *facts, const lami_fact *fact) {
    float value;
    memcpy(&value, facts + fact->slot.offset, sizeof value);
    return value;
}

static void put_float(uint8_t *facts, const lami_fact *fact, float value) {
    memcpy(facts + fact->slot.offset, &value, sizeof value);
}

typedef void trait_visitor(const lami_fact *trait, const lami_fact *base, uint8_t *facts);

static void visit_traits(const lami_archetype *archetype, trait_visitor *visit) {
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        const lami_fact *trait = &archetype->facts[i];
        for (uint32_t row = 0; trait->set_flag != 0 && row < archetype->rows; row++) {
            visit(trait, lami_base_of(archetype, trait),
                  lami_cell(&archetype->columns[LAMI_FACTS], row));
        }
    }
}

static void await_load(const lami_fact *trait, const lami_fact *base, uint8_t *facts) {
    if (trait != base) {
        put_float(facts, trait, NAN);
    }
}

void lami_traits_await_load(const lami_archetype *archetype) {
    visit_traits(archetype, await_load);
}

static void presume_set(const lami_fact *trait, const lami_fact *base, uint8_t *facts) {
    facts[trait->set_flag] |= float_at(facts, base) != trait->initial;
}

void lami_traits_presume_set(const lami_archetype *archetype) {
    visit_traits(archetype, presume_set);
}

/* A layer that shifts an edited trait does so again at its next update. */
static void settle(const lami_fact *trait, const lami_fact *base, uint8_t *facts) {
    if (!facts[trait->set_flag] && float_at(facts, base) != trait->initial) {
        put_float(facts, base, trait->initial);
        put_float(facts, trait, trait->initial);
    } else if (isnan(float_at(facts, trait))) {
        put_float(facts, trait, float_at(facts, base));
    }
}

void lami_traits_settle(const lami_archetype *archetype) {
    visit_traits(archetype, settle);
}
