/* The staff's maps, in a staged match. */
#include "cases.h"

#include "rts/ai/staff/charts.h"

#include <lamina/layers/location.h>

static void play(bout *played, uint32_t seconds) {
    const game_commands none = {0};
    show_sights(played);
    for (uint32_t tick = 0; tick < seconds * SECOND; tick++) {
        REQUIRE(played->game.match.step(played->match, &(shell_turn){true, &none}, NULL) == LAM_OK);
    }
}

static lam_vec2 place_of(const bout *played, uint32_t id) {
    return game_observe(played->match->game, game_side_of(id)).own[game_slot_of(id)].position;
}

void the_charts_show_towers_losses_and_fronts_and_go_blank_without_location(void) {
    static bout played;
    open_bout(&played, &(bout_def){"layered", "idle"});
    lam_world *world = assembly_world(played.match->sides[0].minds);
    const charts *maps = charts_of(world);
    const lam_influence *hazard = lam_location_map(world, CHARTS_HAZARD);
    const lam_vec2 home = between_starts(&played, 0);
    const lam_vec2 tower =
        place_of(&played, put_near(&played, 1, "tower", 1, between_starts(&played, 0.17f)));
    lam_vec2 front;
    play(&played, 6);
    CHECK_NEAR(charts_danger(maps, tower), 0, 0);
    CHECK(isinf(charts_unseen_for(maps, tower)) && charts_unseen_for(maps, home) == 0);
    CHECK(!charts_front(maps, home, &front));

    const uint32_t victim =
        put_near(&played, 0, "light", 1, lam_vec2_add(tower, lam_vec2_make(3, 0)));
    play(&played, 2);
    const lam_vec2 grave = place_of(&played, victim);
    game_remove(played.match->game, victim);
    play(&played, 6);
    CHECK_BETWEEN(charts_danger(maps, grave), 1.3, 1.5);
    CHECK_BETWEEN(charts_danger_along(maps, home, between_starts(&played, 0.4f)), 1, 1.5);
    CHECK_NEAR(lam_influence_sample(hazard, grave, NULL), 2, 0.25);
    CHECK_NEAR(lam_influence_sample(hazard, home, NULL), 0, 0);
    CHECK_BETWEEN(charts_unseen_for(maps, grave), 5, 7);
    CHECK(charts_holder_at(maps, home) == CHARTS_OURS &&
          charts_holder_at(maps, tower) == CHARTS_THEIRS);
    CHECK(charts_lead(maps, tower) < 0 && charts_front(maps, home, &front));
    CHECK(charts_land(maps) && charts_analyst(maps));
    const float loss = charts_losses(maps, grave);
    play(&played, 40);
    CHECK_NEAR(charts_losses(maps, grave), loss / 2, 0.01);

    lam_world_switch_layer(world, "location", false);
    play(&played, 1);
    put_near(&played, 0, "light", 1, home); /* nobody sets out with no dispatch to say so */
    play(&played, 1);
    CHECK(charts_danger(maps, tower) == 0 && lam_influence_sample(hazard, tower, NULL) == 0);
    CHECK(charts_holder_at(maps, home) == CHARTS_NOBODY && !charts_front(maps, home, &front));
    CHECK(!charts_land(maps) && !charts_analyst(maps));
    lam_world_switch_layer(world, "location", true);
    play(&played, 6);
    CHECK(charts_danger(maps, tower) == 1 && lam_influence_sample(hazard, tower, NULL) == 1);
    bout_close(&played);
}
