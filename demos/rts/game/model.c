#include "model.h"

#include <string.h>

static const float LEAST_DAMAGE = 1; /* that gets through any armour */

int32_t model_kind_named(const model_rules *rules, const char *name) {
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (strcmp(rules->kinds[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

int32_t model_tech_named(const model_rules *rules, const char *name) {
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        if (strcmp(rules->techs[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

int32_t model_worker_kind(const model_rules *rules) {
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (rules->kinds[i].load > 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

int32_t model_base_kind(const model_rules *rules) {
    const int32_t worker = model_worker_kind(rules);
    for (uint32_t i = 0; worker >= 0 && i < rules->kind_count; i++) {
        const model_kind *kind = &rules->kinds[i];
        if (rules->kinds[worker].recipe.makers >> i & 1 && kind->stores && kind->vital) {
            return (int32_t)i;
        }
    }
    return -1;
}

model_kind model_improved(const model_rules *rules, uint32_t kind, model_techs known) {
    model_effect sum = {0};
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        if (known >> i & 1 && rules->techs[i].improves >> kind & 1) {
            const model_effect *effect = &rules->techs[i].effect;
            sum = (model_effect){sum.damage + effect->damage, sum.armour + effect->armour,
                                 sum.range + effect->range,   sum.speed + effect->speed,
                                 sum.load + effect->load,     sum.health + effect->health};
        }
    }
    model_kind improved = rules->kinds[kind];
    improved.weapon.damage *= 1 + sum.damage;
    improved.weapon.range *= 1 + sum.range;
    improved.armour += sum.armour;
    improved.speed = lam_min(improved.speed * (1 + sum.speed), MODEL_TOP_SPEED);
    improved.load = (uint32_t)roundf((float)improved.load * (1 + sum.load));
    improved.health *= 1 + sum.health;
    return improved;
}

float model_damage(const model_kind *striker, const model_kind *target, uint32_t target_kind) {
    const float blow = striker->weapon.damage * striker->weapon.bonus[target_kind];
    return target->class_of == MODEL_DEPOSIT
               ? 0
               : lam_max(blow - target->armour, lam_min(blow, LEAST_DAMAGE));
}

static int32_t first_tile(float center, int32_t size) {
    const float far = 4 * MODEL_MAX_SIDE; /* any place at all must fit an integer */
    return (int32_t)floorf(lam_clamp(center, -far, far) - (float)size / 2 + 0.5f);
}

model_plot model_plot_at(const model_kind *kind, lam_vec2 center) {
    const int32_t size = kind->size > 0 ? kind->size : 1;
    const lam_cell first = {first_tile(center.x, size), first_tile(center.y, size)};
    return (model_plot){first, {first.column + size - 1, first.row + size - 1}};
}

lam_vec2 model_snap(const model_kind *kind, lam_vec2 center) {
    const model_plot plot = model_plot_at(kind, center);
    return lam_vec2_make((float)(plot.first.column + plot.last.column + 1) / 2,
                         (float)(plot.first.row + plot.last.row + 1) / 2);
}

float model_gap(lam_vec2 from, float radius, const model_kind *kind, lam_vec2 position) {
    const float half = (float)kind->size / 2;
    const lam_vec2 beyond = {lam_max(fabsf(from.x - position.x) - half, 0),
                             lam_max(fabsf(from.y - position.y) - half, 0)};
    return lam_vec2_length(beyond) - radius - kind->radius;
}

float model_gap_between(const model_kind *first, lam_vec2 first_position, const model_kind *second,
                        lam_vec2 second_position) {
    const float half = (float)(first->size + second->size) / 2;
    const lam_vec2 beyond = {lam_max(fabsf(first_position.x - second_position.x) - half, 0),
                             lam_max(fabsf(first_position.y - second_position.y) - half, 0)};
    return lam_vec2_length(beyond) - first->radius - second->radius;
}
