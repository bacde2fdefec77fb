/* A planner as a search alone: the quickest build order through a tech tree, a slice a frame. */
#include <lamina/techniques/decide/planner.h>

#include <stdio.h>

static const lam_plan_fact facts[] = {
    {"gold"}, {"wood"}, {"workers"}, {"barracks"}, {"mill"}, {"stable"}, {"knights"},
};

/* A cost is seconds. */
static const lam_plan_action actions[] = {
    {"mine", NULL, "gold += 200", "10"},
    {"mine_in_crew", "workers >= 3", "gold += 400", "10"},
    {"chop", NULL, "wood += 100", "12"},
    {"saw", "mill", "wood += 250", "12"},
    {"hire", NULL, "gold -= 50, workers += 1", "5"},
    {"build_mill", NULL, "gold -= 100, wood -= 50, mill", "15"},
    {"build_barracks", NULL, "gold -= 150, wood -= 100, barracks", "20"},
    {"build_stable", "barracks", "gold -= 300, wood -= 200, stable", "25"},
    {"train", "stable", "gold -= 250, knights += 1", "11"},
};

static const lam_plan_goal goal = {"cavalry", "knights >= 4"};

int main(void) {
    lam_error error;
    const lam_planner_def def = {{facts, LAM_COUNT(facts), actions, LAM_COUNT(actions)}, &goal, 1};
    const int32_t start[LAM_COUNT(facts)] = {100, 0, 1};
    lam_planner *planner = lam_planner_create(&def, NULL, &error);
    if (!planner || lam_planner_begin(planner, &(lam_planner_request){start}, &error) != LAM_OK) {
        fprintf(stderr, "%s\n", error.message);
        lam_planner_destroy(planner);
        return 1;
    }
    lam_plan_result plan = {LAM_PLAN_SEARCHING};
    while (plan.outcome == LAM_PLAN_SEARCHING) {
        plan = lam_planner_run(planner, 10);
    }
    for (uint32_t i = 0; i < plan.action_count; i++) {
        printf("%s ", actions[plan.actions[i]].name);
    }
    printf("\n%g s, found in %llu steps\n", plan.cost, (unsigned long long)plan.steps);
    lam_planner_destroy(planner);
    return plan.outcome == LAM_PLAN_FOUND ? 0 : 1;
}
