/* Plays a scene in data/practice.tmx with no window, and checks what the guard does. */
#include "game.h"

#include <stdio.h>
#include <string.h>

static heist game;
static lam_agent guard;
static int failures;

static void put_thief(float x, float y) {
    lam_body body = *lam_agent_body(game.world, game.thief);
    body.position = (lam_vec2){x, y};
    lam_agent_set_body(game.world, game.thief, &body);
}

static void report(bool ok, const char *story) {
    printf("%s: %s\n", ok ? "ok" : "FAILED", story);
    failures += !ok;
}

/* Runs the game until the guard's feet are given to this entry of his behavior. */
static void expect(const char *entry, int seconds, const char *story) {
    bool seen = false;
    for (int tick = 0; !seen && tick < 60 * seconds; tick++) {
        lam_world_step(game.world);
        seen = strcmp(lam_behavior_winner(game.world, guard, LAM_CHANNEL_MOVE), entry) == 0;
    }
    report(seen, story);
}

int main(void) {
    lam_error error = {0};
    if (!heist_open(&game, DATA "/practice.tmx", 1, &error)) {
        fprintf(stderr, "%s\n", error.message);
        heist_close(&game);
        return 1;
    }
    guard = game.thief;
    lam_world_next_agent(game.world, &guard);
    heist_control(&game, (lam_vec2){0, 0}, false, false);
    expect("patrol", 1, "he walks his route");

    put_thief(260, 100);
    expect("stare", 1, "he stops at a glimpse of the thief");
    expect("chase", 3, "he gives chase once he is sure");

    put_thief(920, 80);
    expect("search", 6, "he searches when the thief is gone");
    expect("patrol", 20, "he gives up");
    report(!game.outcome, "the hidden thief is still free");

    const lam_body *body = lam_agent_body(game.world, guard);
    put_thief(body->position.x, body->position.y + 20);
    lam_world_step(game.world);
    report(game.outcome && strcmp(game.outcome, "Caught!") == 0, "his touch ends the game");
    heist_close(&game);
    return failures > 0;
}
