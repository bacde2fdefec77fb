#include "stage.h"

/* Things lean away from an eye that is this many heights of the view above the ground. */
#define EYE_HEIGHT 1.1f

bool stage_shows(const view_stage *stage, lam_vec2 center, float radius) {
    const lam_vec2 offset = lam_vec2_subtract(center, stage->camera.center);
    const lam_vec2 half = lam_vec2_scale(stage->screen, 0.5f / stage->scale);
    return fabsf(lam_vec2_dot(offset, stage->right)) < half.x + radius &&
           fabsf(lam_vec2_cross(offset, stage->right)) < half.y + radius;
}

lam_vec2 stage_raise(const view_stage *stage, lam_vec2 position, float height) {
    return lam_vec2_advance(position, lam_vec2_subtract(position, stage->camera.center),
                            height / (EYE_HEIGHT * stage->camera.size.y));
}

lam_vec2 stage_shade(lam_vec2 position, float height) {
    return lam_vec2_advance(position, lam_vec2_make(0.32f, -0.38f), height);
}

lam_color stage_weathered(const view_stage *stage, lam_color color) {
    return shell_mix(color, (lam_color){22, 36, 54, color.alpha}, 0.36f * stage->seen->wetness);
}

lam_color stage_team_color(const game_entry *entry) {
    return (lam_color){(uint8_t)(entry->colour >> 16), (uint8_t)(entry->colour >> 8),
                       (uint8_t)entry->colour, 255};
}

lam_color stage_tyre_color(game_tyres tyres) {
    return tyres == GAME_WETS ? STAGE_BLUE : STAGE_YELLOW;
}

lam_color stage_ink_on(lam_color color) {
    return 3 * color.red + 6 * color.green + color.blue > 1400 ? STAGE_BLACK : STAGE_WHITE;
}

stage_place stage_place_on(const lam_racetrack *track, float along, float across) {
    along = lam_racetrack_wrap(track, along);
    return (stage_place){lam_racetrack_position(track, (lam_racetrack_spot){along, across}),
                         lam_racetrack_section_at(track, along).direction};
}

stage_place stage_place_beside(const lam_racetrack *track, float along, float side, float beyond) {
    const lam_racetrack_section section =
        lam_racetrack_section_at(track, lam_racetrack_wrap(track, along));
    return stage_place_on(track, along,
                          side * ((side > 0 ? section.left : section.right) + beyond));
}

void stage_fill_box(const view_stage *stage, stage_place place, lam_vec2 center, lam_vec2 half,
                    lam_color color) {
    const lam_vec2 corners[] = {stage_point(place, center.x - half.x, center.y - half.y),
                                stage_point(place, center.x + half.x, center.y - half.y),
                                stage_point(place, center.x + half.x, center.y + half.y),
                                stage_point(place, center.x - half.x, center.y + half.y)};
    lam_canvas_fill_polygon(stage->canvas, corners, LAM_COUNT(corners), color);
}

float stage_ahead(const game_circuit *circuit, float from, float to) {
    return lam_racetrack_wrap(circuit->track, to - from);
}

bool stage_is_aloft(const game_circuit *circuit, float along) {
    for (uint32_t i = 0; i < circuit->bridge_count; i++) {
        const circuit_bridge *bridge = &circuit->bridges[i];
        if (circuit_is_within(circuit, lam_racetrack_wrap(circuit->track, along), bridge->from,
                              bridge->to)) {
            return true;
        }
    }
    return false;
}

stage_place stage_place_between(stage_place from, stage_place to, float share) {
    return (stage_place){
        lam_vec2_advance(from.position, lam_vec2_subtract(to.position, from.position), share),
        lam_vec2_normalize(
            lam_vec2_advance(from.forward, lam_vec2_subtract(to.forward, from.forward), share))};
}
