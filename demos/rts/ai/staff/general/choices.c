/* Which soldier to train, and what to research. */
#include "../dossier.h"
#include "household.h"

static const float doubt = 0.15f;       /* the share of the enemy that is taken to be anything */
static const float least_draft = 250;   /* the cost of the recruits by which a kind is judged */
static const float armour_worth = 0.2f; /* a point of armour, as a share of damage or of health */
static const float growth = 1.5f;       /* of an army, while engines are made for it */
static const float greatest_army = 6500;
static const float most_engines = 0.5f;    /* of an army's worth */
static const float worth_the_wait = 1.01f; /* by which more of them must better the odds */
enum {
    ENGINE_STEPS = 4
};

static bool is_recruit(const model_rules *rules, const holdings *count, uint32_t kind) {
    return kind_is_soldier(&rules->kinds[kind]) &&
           rules->kinds[kind].recipe.makers & kind_bit(count->roles[ROLE_BARRACKS]);
}

static void add_worth(forecast_troop *troop, const model_rules *rules, uint32_t kind, float worth) {
    forecast_add(troop, kind, worth / lam_max(1, tree_price(rules, kind)),
                 rules->kinds[kind].health);
}

/* How much further its means go on a kind, when one resource is heaped up and the other is not. */
static float bargain(const model_rules *rules, const holdings *count, uint32_t kind) {
    const float heap = 1200, most_off = 0.8f;
    const uint32_t *cost = rules->kinds[kind].recipe.cost;
    const float lead = (float)(count->purse[MODEL_TIMBER] - count->purse[MODEL_ORE]) / heap;
    const float felt = (float)cost[MODEL_ORE] * (1 - lam_clamp(-lead - 1, 0, most_off)) +
                       (float)cost[MODEL_TIMBER] * (1 - lam_clamp(lead, 0, most_off));
    return felt > 0 ? tree_price(rules, kind) / felt : 1;
}

static forecast_troop own_soldiers(const staff *office, const holdings *count) {
    const model_rules *rules = &office->rules;
    forecast_troop ours = {.techs = office->ledger->state.stock.techs};
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        if (kind_is_soldier(&rules->kinds[kind])) {
            forecast_add(&ours, kind, (float)holdings_total(count, kind),
                         rules->kinds[kind].health);
        }
    }
    return ours;
}

static forecast_troop scaled(const model_rules *rules, forecast_troop troop, float worth) {
    const float scale = worth / lam_max(1, forecast_worth(rules, &troop));
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        troop.count[kind] *= scale;
        troop.health[kind] *= scale;
    }
    return troop;
}

/* An army of so much worth, in the mix that the dossier believes in. */
static forecast_troop expected_foes(const staff *office, const holdings *count, float worth) {
    const model_rules *rules = &office->rules;
    forecast_troop theirs = {0};
    float recruits = 0;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        recruits += is_recruit(rules, count, kind) ? 1 : 0;
    }
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        const float share = dossier_kind(office, kind).share +
                            (is_recruit(rules, count, kind) ? doubt / recruits : 0);
        add_worth(&theirs, rules, kind, share * worth);
    }
    return scaled(rules, theirs, worth);
}

/* Splash pays only against a crowd, and engines are slow to make, so it judges by the armies that
 * there will soon be. */
float choose_engines(const staff *office, const holdings *count) {
    const model_rules *rules = &office->rules;
    const uint32_t siege = count->roles[ROLE_SIEGE];
    if (siege == NO_ITEM) {
        return 0;
    }
    forecast_troop escort = own_soldiers(office, count);
    const float worth = lam_min(forecast_worth(rules, &escort) * growth, greatest_army);
    const forecast_troop theirs = expected_foes(office, count, worth);
    escort.count[siege] = escort.health[siege] = 0;
    float best = 0, most = 0;
    for (uint32_t step = 0; step <= ENGINE_STEPS; step++) {
        const float spent = worth * most_engines * (float)step / ENGINE_STEPS;
        forecast_troop ours = scaled(rules, escort, worth - spent);
        add_worth(&ours, rules, siege, spent);
        const float odds = forecast_odds(rules, &ours, &theirs);
        if (odds > most * worth_the_wait) {
            most = odds;
            best = spent / lam_max(1, tree_price(rules, siege));
        }
    }
    return best;
}

/* The kind of which a draft would most better the odds of its army against the mix that the
 * dossier believes in. So it counters, and yet keeps a mix of its own. */
uint32_t choose_soldier(const staff *office, const holdings *count) {
    const model_rules *rules = &office->rules;
    const forecast_troop ours = own_soldiers(office, count);
    const float worth = forecast_worth(rules, &ours), draft = lam_max(least_draft, worth / 5);
    const forecast_troop theirs = expected_foes(office, count, worth + draft);
    uint32_t best = NO_ITEM;
    float most = -1;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        if (is_recruit(rules, count, kind)) {
            forecast_troop grown = ours;
            add_worth(&grown, rules, kind, draft * bargain(rules, count, kind));
            const float odds = forecast_odds(rules, &grown, &theirs);
            best = odds > most ? kind : best;
            most = lam_max(most, odds);
        }
    }
    return best;
}

/* The technology that adds the most to what it has, for its price. */
uint32_t choose_research(const staff *office, const holdings *count) {
    const model_rules *rules = &office->rules;
    uint32_t best = NO_ITEM;
    float most = 0;
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        const model_effect *effect = &rules->techs[i].effect;
        float gain = 0;
        for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
            const model_kind *of = &rules->kinds[kind];
            const float in_battle = effect->damage + effect->health + effect->range +
                                    effect->speed / 2 + effect->armour * armour_worth;
            const float share = of->load > 0            ? 3 * effect->load
                                : of->weapon.damage > 0 ? in_battle
                                                        : in_battle / 10;
            gain += rules->techs[i].improves & kind_bit(kind)
                        ? share * (float)holdings_total(count, kind) * tree_price(rules, kind)
                        : 0;
        }
        const float value = gain / lam_max(1, tree_price(rules, TREE_TECHS + i));
        if (holdings_total(count, TREE_TECHS + i) == 0 && value > most) {
            most = value;
            best = TREE_TECHS + i;
        }
    }
    return best;
}
