/* What the frame, the choice of an agent and the drawings in the world need of each other. */
#ifndef LAMINA_INSPECTOR_PANEL_SCENE_H
#define LAMINA_INSPECTOR_PANEL_SCENE_H

#include "panel.h"

/* The tabs in order, then the list of agents, then the bar. */
extern const lami_page *const lami_pages[LAMI_PAGES];

/* For a game that was put back in time without being attached anew. */
void lami_inspector_notice_rewinds(lam_inspector *inspector);

/* ---- Choosing ---- */

bool lami_choice_exists(const lam_inspector *inspector, lami_choice choice);
bool lami_choice_equal(lami_choice first, lami_choice second);
bool lami_has_layers(const lam_world *world, lam_agent agent);

/* Where its body is, or the middle of its members'. False if there are none. */
bool lami_agent_place(const lam_world *world, lam_agent agent, lam_vec2 *place);

/* Makes `chosen` the user's choice if that exists, or else the player, or else any with layers. */
void lami_settle_choice(lam_inspector *inspector);

/* Chooses it, and asks the game's camera to show it. */
void lami_go_to(lam_inspector *inspector, lami_choice choice);
void lami_go_back(lam_inspector *inspector);

lami_entry *lami_agents_search(lam_inspector *inspector);

/* The body at a point, or within `reach` of it. Its agent is null if there is none. */
lami_choice lami_pick(const lam_inspector *inspector, lam_vec2 point, float reach);

/* ---- In the world ---- */

struct lami_scene *lami_scene_create(lam_inspector *inspector);
void lami_scene_destroy(lam_inspector *inspector);

/* NULL if the pointer is not on the scene. */
void lami_scene_point(lam_inspector *inspector, const lam_vec2 *point);
void lami_scene_click(lam_inspector *inspector, lam_vec2 point);

/* Rings an agent in the next frame, as while the pointer is on a row about it. */
void lami_scene_show(lam_inspector *inspector, lami_choice choice);

/* Lines from the chosen agent through the subjects of the first chain in those rows. */
void lami_scene_draw_chain(lam_inspector *inspector, const lami_rows *rows, const lam_draw *draw);

/* The texts that drawing the world has left for the screen. */
void lami_scene_draw_notes(lam_inspector *inspector, lami_ui *ui, lami_box area);

/* The choices of what is drawn, on the last lines of the area. */
void lami_scene_lay_out(lam_inspector *inspector, lami_ui *ui);

/* ---- Each turns to the page Why, with a question about the chosen agent ---- */

void lami_ask_why(lam_inspector *inspector, const lam_outline_row *row);
void lami_ask_why_not(lam_inspector *inspector, const char *name);

#endif
