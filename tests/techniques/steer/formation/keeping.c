/* A formation's state: its tables hold all of it, and no damage to it does harm. */
#include "parade.h"

#include <support/harness.h>

#include <lamina/base/random.h>

#include <string.h>

enum {
    COUNT = 11
};

static const lam_vec2 route[] = {{29, 30}, {33, 30}, {42, 38}};

static parade *at_a_gap(lam_formation_shape shape) {
    parade *scene = parade_create((lam_formation_def){shape}, COUNT, lam_vec2_make(22, 27));
    parade_wall(scene, 30, 0, 32, 29);
    parade_wall(scene, 30, 31, 32, 60);
    parade_go(scene, route, LAM_COUNT(route));
    return scene;
}

/* Copies what the table names into zeros, as a save and a load do. */
static void copy_fields(const lam_table *table, void *to, const void *from, uint32_t count) {
    memset(to, 0, (size_t)count * table->size);
    for (size_t base = 0; base < (size_t)count * table->size; base += table->size) {
        for (const lam_field *field = table->fields; field < table->fields + table->field_count;
             field++) {
            uint8_t *target = (uint8_t *)to + base + field->offset;
            const uint8_t *source = (const uint8_t *)from + base + field->offset;
            if (field->table) {
                copy_fields(field->table, target, source, 1);
            } else {
                memcpy(target, source, field->size);
            }
        }
    }
}

static void copy_state(parade *to, const parade *from) {
    copy_fields(lam_formation_state_table(), &to->state, &from->state, 1);
    copy_fields(lam_marcher_table(), to->members, from->members, COUNT);
    copy_fields(lam_crumb_table(), to->crumbs, from->crumbs, from->formation.crumb_capacity);
    to->next = from->next;
}

static uint64_t hash_of(const parade *scene) {
    uint64_t hash = lam_table_hash(lam_formation_state_table(), &scene->state, 1, 0);
    hash = lam_table_hash(lam_marcher_table(), scene->members, COUNT, hash);
    return lam_table_hash(lam_crumb_table(), scene->crumbs, scene->state.crumb_count, hash);
}

static void a_copy_by_the_tables_carries_on_alike(void) {
    CHECK_INT(lam_table_check(lam_formation_state_table(), NULL), LAM_OK);
    CHECK_INT(lam_table_check(lam_marcher_table(), NULL), LAM_OK);
    CHECK_INT(lam_table_check(lam_crumb_table(), NULL), LAM_OK);
    parade *scene = at_a_gap(LAM_FORMATION_LINE);
    parade *copy = at_a_gap(LAM_FORMATION_LINE);
    uint32_t differences = 0;
    for (uint32_t tick = 0; tick < 600; tick++) {
        copy_state(copy, scene);
        parade_step(scene);
        parade_step(copy);
        differences += hash_of(scene) != hash_of(copy);
    }
    CHECK_INT(differences, 0);
    CHECK(scene->narrowed && scene->state.arrived);
    parade_destroy(scene);
    parade_destroy(copy);
}

static void damage(const lam_table *table, void *value, lam_random *random) {
    static const float numbers[] = {0, -1, 1e-30f, 0.3f, 77, -1e9f, 3e38f, -3e38f, INFINITY, NAN};
    static const uint32_t counts[] = {0, 1, 2, 3, 7, 100, 100000, UINT32_MAX};
    const lam_field *field = &table->fields[lam_random_below(random, table->field_count)];
    uint8_t *at = (uint8_t *)value + field->offset;
    if (field->table) {
        damage(field->table, at, random);
    } else if (field->type == LAM_BOOL) {
        *at = !*at;
    } else if (field->type == LAM_FLOAT || field->type == LAM_VEC2) {
        memcpy(at, &numbers[lam_random_below(random, LAM_COUNT(numbers))], sizeof(float));
    } else {
        memcpy(at, &counts[lam_random_below(random, LAM_COUNT(counts))], sizeof(uint32_t));
    }
}

static void damaged_state_never_gives_a_place_that_is_not_finite(void) {
    lam_random random = lam_random_make(1, 3);
    parade *scene = at_a_gap(LAM_FORMATION_WEDGE);
    parade *copy = at_a_gap(LAM_FORMATION_WEDGE);
    uint32_t wild = 0;
    for (uint32_t round = 0; round < 2500; round++) {
        parade_run(scene, round % 6 == 5 ? PARADE_TICK : 0);
        copy_state(copy, scene);
        lam_marcher *member = &copy->members[lam_random_below(&random, COUNT)];
        const lam_table *kept =
            lam_marcher_table()->fields[lam_marcher_table()->field_count - 1].table;
        if (round % 3 == 0) {
            damage(lam_formation_state_table(), &copy->state, &random);
        } else if (round % 3 == 1) {
            damage(kept, &member->kept, &random);
        } else {
            damage(lam_crumb_table(),
                   &copy->crumbs[lam_random_below(&random, scene->state.crumb_count)], &random);
        }
        for (uint32_t tick = 0; tick < 3; tick++) {
            parade_step(copy);
            for (uint32_t i = 0; i < COUNT; i++) {
                wild += !lam_vec2_is_finite(copy->members[i].place) ||
                        !lam_vec2_is_finite(copy->members[i].velocity);
            }
        }
    }
    CHECK_INT(wild, 0);
    parade_destroy(scene);
    parade_destroy(copy);
}

static void a_refused_call_changes_nothing(void) {
    parade *scene = at_a_gap(LAM_FORMATION_CIRCLE);
    parade_run(scene, 2);
    lam_formation *formation = &scene->formation;
    lam_error error = {0};
    scene->members[3].speed = -1;
    const uint64_t hash = hash_of(scene);
    CHECK_INT(lam_formation_update(formation, PARADE_TICK, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "member 3 has a speed");
    CHECK_INT(lam_formation_begin(formation, NULL), LAM_INVALID);
    CHECK_INT(lam_formation_halt(formation, lam_vec2_make(0, 0), NULL), LAM_INVALID);
    CHECK(!lam_formation_lead(formation, lam_vec2_make(NAN, 0)));
    CHECK(hash == hash_of(scene));
    scene->members[3].speed = 1;
    CHECK_INT(lam_formation_update(formation, NAN, NULL), LAM_INVALID);
    CHECK_INT(lam_formation_update(formation, -1, NULL), LAM_INVALID);
    CHECK_INT(lam_formation_update(NULL, 1, NULL), LAM_INVALID);
    formation->crumb_capacity = 5;
    CHECK_INT(lam_formation_update(formation, 1, &error), LAM_LIMIT);
    CHECK_CONTAINS(error.message, "crumbs");
    parade_destroy(scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_copy_by_the_tables_carries_on_alike),
        TEST(damaged_state_never_gives_a_place_that_is_not_finite),
        TEST(a_refused_call_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
