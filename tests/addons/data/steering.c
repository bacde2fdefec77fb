/* Steering actions in files: where each fault is placed. */
#include "shelf.h"

#include <lamina/base/number.h>

#include <string.h>

/* The entry is on line 5, and its first key in column 15. */
static const char *faults_of(const char *keys) {
    char text[512];
    lam_format(text, sizeof text,
               "perception:\n"
               "  mates: {tags: bird, list: yes}\n"
               "  hawk: {tags: hawk}\n"
               "behavior:\n"
               "  - {name: a, %s}\n"
               "motion: walker\n"
               "name: bird\n",
               keys);
    return checked(text);
}

/* There is just one fault, which is where `culprit` begins. */
static void check_fault(const char *keys, const char *culprit, const char *words) {
    char place[32];
    lam_format(place, sizeof place, "a.yaml:5:%d: ", 15 + (int)(strstr(keys, culprit) - keys));
    const char *faults = faults_of(keys);
    CHECK_CONTAINS(faults, place);
    CHECK_CONTAINS(faults, words);
    const char *end = strchr(faults, '\n');
    CHECK_TEXT(end ? end : faults, "\n");
}

static void forces_may_be_a_list_a_map_or_bare_names(void) {
    CHECK_TEXT(faults_of("do: combine, forces: [avoid_walls, {do: flock, others: mates}]"), "");
    CHECK_TEXT(faults_of("do: combine, target: hawk, forces: {run: flee, roam: wander}"), "");
    CHECK_TEXT(faults_of("do: hide, target: hawk, others: [mates, hawk]"), "");
    CHECK_TEXT(faults_of("do: flock, others: mates, cohesion: 0, turn_rate: 30"), "");
    CHECK_TEXT(faults_of("steps: [{do: follow_lane, route: [[0, 0], [4, 2]]}, wander]"), "");
}

static void a_lone_forces_faults_have_their_line_and_column(void) {
    check_fault("do: orbit, target: hawk, distance: -3", "-3", "distance");
    check_fault("do: orbit, target: hawk, gap: 77", "77",
                "takes no `gap`; it takes: pace distance");
    check_fault("do: orbit, target: hawk, revers: yes", "revers", "did you mean 'reverse'?");
    check_fault("do: flock, others: hawk", "hawk", "`list: true`");
    check_fault("do: flock, others: mate", "mate", "did you mean 'mates'?");
    check_fault("do: follow, target: hawk, gap: 77, offset: [1, 2]", "77", "not both");
    check_fault("do: interpose, target: hawk, ward: mtes", "mtes", "did you mean 'mates'?");
    CHECK_CONTAINS(faults_of("do: flock"), "a.yaml:5:5: ");
    CHECK_CONTAINS(faults_of("do: flock"), "needs `others`");
}

static void a_listed_forces_faults_have_their_line_and_column(void) {
    check_fault("do: combine, forces: [wandr]", "wandr", "did you mean 'wander'?");
    check_fault("do: combine, forces: [wander], by: prioity", "prioity",
                "did you mean 'priority'?");
    check_fault("do: combine, forces: [wander, seek]", "seek", "needs a target");
    check_fault("do: combine, forces: [{do: separate}]", "{do: sep", "needs `others`");
    check_fault("do: combine, forces: [{do: align, others: mates, target: hawk}]", "hawk",
                "takes no target");
    check_fault("do: combine, forces: [{do: avoid_walls, weight: 77}]", "77", "is a guard");
    check_fault("do: combine, forces: [{do: wander, weight: -2}]", "-2", "weight");
    check_fault("do: combine, forces: [{do: wander, chance: 0.7}]", "0.7", "`by: dither`");
    check_fault("do: combine, forces: [{do: wander, when: hawk.knwn}]", "hawk.knwn",
                "did you mean");
    check_fault("do: combine, forces: [{do: contain, point: [0, 0]}]", "{do: con",
                "`size` or a `radius`");
    check_fault("do: combine, forces: [{do: contain, point: [0, 0], size: [-4, 2]}]", "size",
                "size");
    check_fault("do: combine, forces: [wander], publish: urge, when: urge != 'wandr'", "'wandr'",
                "did you mean 'wander'?");
    CHECK_CONTAINS(faults_of("do: combine"), "forces");
    CHECK_CONTAINS(faults_of("do: combine, forces: []"), "forces");
}

int main(void) {
    const test_case cases[] = {
        TEST(forces_may_be_a_list_a_map_or_bare_names),
        TEST(a_lone_forces_faults_have_their_line_and_column),
        TEST(a_listed_forces_faults_have_their_line_and_column),
    };
    return test_run(cases, LAM_COUNT(cases));
}
