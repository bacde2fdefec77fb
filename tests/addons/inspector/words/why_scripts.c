/* A Lua script's deeds are put down to the last thing that it looked at. */
#include "stage.h"

#include <lamina/addons/lua.h>

static void a_script_leads_to_the_fact_that_it_read_last(void) {
    stage scene = stage_open();
    REQUIRE(lam_lua_attach(scene.world, NULL) == LAM_OK);
    const lam_agent deer =
        stage_cast(&scene,
                   "name: deer\n"
                   "perception:\n"
                   "  wolf: {tag: wolf, range: 20}\n"
                   "  values: {fear: {computation: lua, code: facts.wolf.count * 2}}\n"
                   "tactics:\n"
                   "  lua:\n"
                   "   code: |\n"
                   "    run('graze', function() return facts.fuel >= 0 and facts.fear > 1 end)\n"
                   "    run('bolt')\n"
                   "behavior:\n"
                   "  - {name: bolt, do: go, point: [-9, 0], requested: true}\n"
                   "  - {name: graze, do: go, point: [9, 0], requested: true}\n"
                   "motion: walker\n",
                   &(lam_vec2){0, 0});
    stage_set(&scene, deer, "fuel", 1);
    stage_run(&scene, 4);
    stage_place(&scene, "wolf", (lam_body){{6, 0}});
    stage_run(&scene, 4);
    CHECK_CONTAINS(stage_why(&scene, deer), "← bolt\n← started bolt at tick 5\n← fear came to 2\n"
                                            "← wolf 2 is 6 m away\n← seen at tick 5\n");
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {TEST(a_script_leads_to_the_fact_that_it_read_last)};
    return test_run(cases, LAM_COUNT(cases));
}
