#include "forecast.h"

static const float crowd_room = 10.5f; /* that one of a crowd has, in its radius squared; fitted */
static const float most_splashed = 4;  /* besides the target, over a whole fight */
static const float even_chase = 0.4f; /* see catching(), at equal speeds; fitted to staged fights */
static const float front_rank = 12;   /* how many can come to blows at once */
static const float rear_share = 0.25f; /* that each of the rest counts for */

static const lam_field troop_fields[] = {
    LAM_FIELD(forecast_troop, count, LAM_FLOAT),
    LAM_FIELD(forecast_troop, health, LAM_FLOAT),
    LAM_FIELD(forecast_troop, techs, LAM_UINT32),
};
const lam_table forecast_troop_table = LAM_TABLE(forecast_troop, troop_fields);

/* The armed kinds of a troop, as its technologies make them. */
typedef struct line_up {
    model_kind kinds[MODEL_MAX_KINDS];
    uint32_t indices[MODEL_MAX_KINDS];
    float counts[MODEL_MAX_KINDS], healths[MODEL_MAX_KINDS];
    uint32_t count;
    float heads, melee;
    float range, speed; /* means */
} line_up;

static void draw_up(const model_rules *rules, const forecast_troop *troop, line_up *line) {
    line->count = 0;
    line->heads = line->melee = line->range = line->speed = 0;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        const float count = troop->count[kind];
        if (count <= 0 || troop->health[kind] <= 0 || rules->kinds[kind].weapon.damage <= 0) {
            continue;
        }
        const model_kind *made = &line->kinds[line->count];
        line->kinds[line->count] = model_improved(rules, kind, troop->techs);
        line->indices[line->count] = kind;
        line->counts[line->count] = count;
        line->healths[line->count++] = troop->health[kind];
        line->heads += count;
        line->melee += made->weapon.shot_speed > 0 ? 0 : count;
        line->range += count * made->weapon.range;
        line->speed += count * made->speed;
    }
    if (line->heads > 0) {
        line->range /= line->heads;
        line->speed /= line->heads;
    }
}

/* The share of its time in which a melee unit has a victim in reach. Shooters keep their range. */
static float catching(const model_kind *striker, const model_kind *victim) {
    return victim->weapon.shot_speed > 0 && victim->speed > 0
               ? lam_clamp(even_chase * striker->speed / victim->speed, even_chase / 2, 1)
               : 1;
}

/* Damage a second to the victims of one kind. */
static float harm(const line_up *strikers, const line_up *victims, uint32_t victim) {
    const float engaged =
        strikers->melee > front_rank ? lam_lerp(front_rank / strikers->melee, 1, rear_share) : 1;
    const float radius = victims->kinds[victim].radius;
    const float room = lam_max(crowd_room * radius * radius, 1);
    float sum = 0;
    for (uint32_t i = 0; i < strikers->count; i++) {
        const model_weapon *weapon = &strikers->kinds[i].weapon;
        const float splashed = lam_min(LAM_PI * weapon->splash * weapon->splash / room,
                                       lam_clamp((victims->heads - 1) / 4, 0, most_splashed));
        sum +=
            strikers->counts[i] *
            (weapon->shot_speed > 0
                 ? 1
                 : engaged * catching(&strikers->kinds[i], &victims->kinds[victim])) *
            (1 + splashed) *
            model_damage(&strikers->kinds[i], &victims->kinds[victim], victims->indices[victim]) /
            lam_max(weapon->reload, 1.0f / MODEL_TICK_RATE);
    }
    return sum;
}

/* For the strikers to kill all the victims, were none of them to fall. */
static float seconds_to_kill(const line_up *strikers, const line_up *victims) {
    float seconds = 0;
    for (uint32_t i = 0; i < victims->count; i++) {
        seconds += victims->healths[i] / lam_max(harm(strikers, victims, i), 0.001f);
    }
    return seconds;
}

/* The share of a side that lives to come within its own range. */
static float arriving(const line_up *side, const line_up *other, float seconds_to_fall) {
    const float walk = lam_max(0, other->range - side->range) / lam_max(side->speed, 1);
    return seconds_to_fall / (seconds_to_fall + walk);
}

/* Lanchester's square law. A side fights one enemy at a time, which keeps striking until it falls,
 * so a few are a little stronger than their number's square. */
float forecast_odds(const model_rules *rules, const forecast_troop *ours,
                    const forecast_troop *theirs) {
    line_up own, foe;
    draw_up(rules, ours, &own);
    draw_up(rules, theirs, &foe);
    if (own.count == 0 || foe.count == 0) {
        return own.count == 0 ? 0 : FORECAST_SURE;
    }
    const float we_last = seconds_to_kill(&foe, &own), they_last = seconds_to_kill(&own, &foe);
    const float few = (1 + 1 / lam_max(own.heads, 1)) / (1 + 1 / lam_max(foe.heads, 1));
    const float odds = sqrtf(few * we_last / they_last) * arriving(&own, &foe, we_last) /
                       arriving(&foe, &own, they_last);
    return lam_min(odds, FORECAST_SURE);
}

float forecast_worth(const model_rules *rules, const forecast_troop *troop) {
    float worth = 0;
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        worth += troop->count[kind] * model_price(&rules->kinds[kind]);
    }
    return worth;
}
