#include "replay.h"

#include "support/harness.h"

#include <stddef.h>

lam_jumps *replay_build(const lam_jumps_def *def) {
    lam_error error = {0};
    lam_jumps *jumps = lam_jumps_create(def, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(jumps && lam_jumps_mend(jumps, NULL, NULL) == LAM_OK && lam_jumps_tally(jumps).mended);
    return jumps;
}

static bool is_same_cell(lam_jump_cell first, lam_jump_cell second) {
    return first.column == second.column && first.row == second.row;
}

static bool walks_to(const lam_jumps *jumps, lam_jump_cell from, lam_jump_cell to,
                     lam_jump_cell last, uint32_t most) {
    lam_jump_link link;
    for (uint32_t cursor = 0;
         most > 0 && !is_same_cell(from, to) && lam_jumps_next_link(jumps, from, &cursor, &link);) {
        if (link.kind == LAM_JUMP_WALK && !is_same_cell(link.to, last) &&
            walks_to(jumps, link.to, to, from, most - 1)) {
            return true;
        }
    }
    return is_same_cell(from, to);
}

static bool replays(const lam_jumps *jumps, const lam_jumps_def *def, const lam_jump_link *link) {
    const uint32_t most_ticks = 500, furthest_slide = 8;
    const lam_jumper *jumper = &def->jumper;
    union {
        unsigned char bytes[LAM_JUMP_MAX_STATE];
        max_align_t alignment;
    } state = {{0}};
    bool good = jumper->stand(jumper->user, def->map, link->from, &state);
    lam_jump_progress progress = {0};
    lam_jump_place place = {0};
    bool stands = false, pressed_jump = false;
    for (uint32_t tick = 1; good && (!progress.done || tick <= link->ticks); tick++) {
        const uint32_t buttons = lam_jumps_press(jumps, &link->recipe, &progress, &state);
        jumper->step(jumper->user, def->map, &state, buttons);
        const lam_jump_pose pose = jumper->pose(jumper->user, &state);
        pressed_jump = pressed_jump || (buttons & jumper->jump);
        stands = pose.grounded && lam_jumps_locate(jumps, pose.position, &place);
        good = !pose.dead && tick < most_ticks &&
               (tick != link->ticks || (stands && is_same_cell(place.cell, link->to)));
    }
    return good && stands && pressed_jump == (link->kind == LAM_JUMP_LEAP) &&
           walks_to(jumps, place.cell, link->to, place.cell, furthest_slide);
}

void replay_links(const lam_jumps *jumps, const lam_jumps_def *def, uint32_t kinds[3]) {
    uint32_t places = 0, links = 0, failures = 0;
    lam_jump_place place;
    for (uint32_t cursor = 0; lam_jumps_next_place(jumps, &cursor, &place); places++) {
        lam_jump_link link;
        for (uint32_t next = 0; lam_jumps_next_link(jumps, place.cell, &next, &link); links++) {
            failures += !replays(jumps, def, &link);
            kinds[link.kind]++;
        }
    }
    CHECK_INT(failures, 0);
    CHECK_INT(lam_jumps_tally(jumps).places, places);
    CHECK_INT(lam_jumps_tally(jumps).links, links);
}

static bool is_same_leap(const lam_jump_leap *first, const lam_jump_leap *second) {
    return first->mark == second->mark && first->via == second->via &&
           first->least == second->least && first->most == second->most &&
           first->takeoff == second->takeoff && first->hold == second->hold &&
           first->turn == second->turn && first->again == second->again;
}

static bool is_same_link(const lam_jump_link *first, const lam_jump_link *second) {
    return is_same_cell(first->to, second->to) && first->kind == second->kind &&
           first->ticks == second->ticks && first->cost == second->cost &&
           first->recipe.back == second->recipe.back && first->recipe.way == second->recipe.way &&
           first->recipe.leap_count == second->recipe.leap_count &&
           is_same_leap(&first->recipe.leaps[0], &second->recipe.leaps[0]) &&
           is_same_leap(&first->recipe.leaps[1], &second->recipe.leaps[1]);
}

bool replay_is_as_new(const lam_jumps *jumps, const lam_jumps_def *def) {
    lam_jumps_def plain = *def;
    plain.allocator = (lam_allocator){0};
    lam_jumps *fresh = replay_build(&plain);
    const lam_jump_tally tally = lam_jumps_tally(jumps);
    bool same = tally.mended && tally.places == lam_jumps_tally(fresh).places &&
                tally.links == lam_jumps_tally(fresh).links;
    lam_jump_place place;
    for (uint32_t cursor = 0; same && lam_jumps_next_place(fresh, &cursor, &place);) {
        same = lam_jumps_place(jumps, place.cell, NULL);
        lam_jump_link wanted, found;
        for (uint32_t one = 0, other = 0;
             same && lam_jumps_next_link(fresh, place.cell, &one, &wanted);) {
            same = lam_jumps_next_link(jumps, place.cell, &other, &found) &&
                   is_same_link(&wanted, &found);
        }
    }
    lam_jumps_destroy(fresh);
    return same;
}
