/* What the formation's files share. */
#ifndef LAMINA_FORMATION_PARTS_H
#define LAMINA_FORMATION_PARTS_H

#include <lamina/techniques/steer/formation.h>

/* The members that have slots, from front to back. */
typedef struct formation_file {
    lam_marcher *members[LAM_MAX_MARCHERS];
    uint32_t count;
} formation_file;

/* Distances to the side of the way, of which `least` is never above zero nor `most` below. */
typedef struct formation_span {
    float least, most;
} formation_span;

static inline const lam_plane *formation_plane(const lam_formation *formation) {
    static const lam_plane endless = {{0, 0}, {0, 0}};
    return formation->plane ? formation->plane : &endless;
}

static inline bool formation_has_walls(const lam_formation *formation) {
    return formation->walls && formation->walls->cast;
}

static inline lam_crumb *formation_last_crumb(const lam_formation *formation) {
    return &formation->crumbs[formation->state->crumb_count - 1];
}

static inline bool formation_is_zero(lam_vec2 vector) {
    return vector.x == 0 && vector.y == 0;
}

static inline bool formation_is_sound(lam_vec2 vector) {
    return fabsf(vector.x) <= LAM_MAX_LENGTH && fabsf(vector.y) <= LAM_MAX_LENGTH;
}

/* ---- shapes.c ---- */

/* Between the centres of bodies of one radius: in the open, and when pressed for room. */
float lami_formation_pitch(const lam_formation_def *def, float radius);
float lami_formation_tight_pitch(const lam_formation_def *def, float radius);

lam_status lami_formation_check_members(const lam_formation_def *def, const lam_marcher *members,
                                        uint32_t count, lam_error *error);

/* ---- way.c. Crumbs are not wrapped, and a stretch is numbered as the crumb that ends it ---- */

/* Whether the pointers are there and there is a way. */
bool lami_way_exists(const lam_formation *formation);

/* These need two crumbs, and take the nearer end for a distance beyond the way. */
uint32_t lami_way_stretch(const lam_formation *formation, float along);
lam_vec2 lami_way_point(const lam_formation *formation, float along);

/* How far a body can go from a point in a direction, up to `length`. */
float lami_way_clear(const lam_formation *formation, lam_vec2 from, lam_vec2 direction,
                     float length);

/* Makes the way one crumb, amid the members or at a point. */
void lami_way_restart(const lam_formation *formation);
void lami_way_reset(const lam_formation *formation, lam_vec2 point);

/* Add straight way at the head, and before the first crumb as far as walls allow. */
void lami_way_extend(const lam_formation *formation, lam_vec2 direction, float length);
void lami_way_lay_behind(const lam_formation *formation, lam_vec2 direction);

/* Drops the way ahead of the front, or from where a wall now crosses it. */
void lami_way_cut(const lam_formation *formation);
void lami_way_watch(const lam_formation *formation);

/* ---- room.c ---- */

/* How far ahead of a slot walls are heeded, and how far to either side a bend is spread. */
float lami_room_foresight(const lam_formation_state *state);
float lami_room_smoothing(const lam_formation_state *state);

lam_vec2 lami_room_direction(const lam_formation *formation, uint32_t crumb);

/* Where the centre of a body may be, throughout a stretch. */
formation_span lami_room_at(const lam_formation *formation, uint32_t stretch, float radius);

/* The band for the formation in a stretch: no wider than the shape, nor than the room ahead. */
typedef struct formation_band {
    float middle, half_width;
} formation_band;

formation_band lami_room_band(const lam_formation *formation, uint32_t stretch, float radius);

/* ---- slots.c ---- */

/* Puts each slot where it belongs for the front, at once. */
void lami_slots_settle(const lam_formation *formation, const formation_file *file);

typedef struct formation_stride {
    bool moved;
    float arrears; /* the most by which a slot that is free to move lags */
} formation_stride;

/* Moves each slot toward where it belongs, by up to `reach`. */
formation_stride lami_slots_advance(const lam_formation *formation, const formation_file *file,
                                    float reach);

/* Where a slot is on the plane, and which way its row faces there. */
lam_vec2 lami_slots_facing(const lam_formation *formation, const lam_marcher_state *kept);
lam_vec2 lami_slots_locate(const lam_formation *formation, const lam_marcher_state *kept);

/* ---- deal.c ---- */

/* Checks the input, and notes any change of members or shape in the state. */
lam_status lami_deal_review(const lam_formation *formation, lam_error *error);

/* False unless every member has a slot of its own. */
bool lami_deal_line_up(const lam_formation *formation, formation_file *file);

/* Lays the slots out along the way and hands them out: by where the members are, or so as to
 * change the least. */
void lami_deal(const lam_formation *formation, bool afresh, formation_file *file);

/* Whether the slots would all lie on the way. */
bool lami_deal_fits(const lam_formation *formation);

/* ---- pace.c ---- */

/* The top speed of the slowest that is waited for, or failing that of all. */
float lami_pace_speed(const lam_formation *formation);

/* Where there is no room to pass, one who has got ahead of a fellow that is held up takes that
 * one's slot. */
void lami_pace_untangle(const lam_formation *formation, formation_file *file);

/* Sets places from the slots. */
void lami_pace_place(const lam_formation *formation, float seconds);

/* Notes who is lost, and whether the formation has arrived or is stuck. Returns the share of its
 * pace at which the front may go on. */
float lami_pace_watch(const lam_formation *formation, float seconds);

#endif
