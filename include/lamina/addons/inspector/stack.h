/* One agent's mind, as rows and as drawings. Call these between ticks. None changes the world. */
#ifndef LAMINA_ADDONS_INSPECTOR_STACK_H
#define LAMINA_ADDONS_INSPECTOR_STACK_H

#include <lamina/addons/inspector/words.h>
#include <lamina/base/draw.h>
#include <lamina/core/outline.h>

/* A row of depth 0 for each of its layers in tick order, whose text sums that layer up; then one
 * each for "signals", "blackboard", "traits", "group" and "members", where it has any. The details
 * are below each. An agent that does not exist has no rows. */
LAM_API void lam_stack_outline(const lam_inspected *inspected, lam_agent agent,
                               const lam_outline *rows);

/* A few words on what it is doing, for a label: "chase: pursue". */
LAM_API void lam_stack_summary(const lam_inspected *inspected, lam_agent agent, lam_writer *text);

/* The names of the world's maps that can be shown as heat, from 0 until NULL. */
LAM_API const char *lam_heat_map_name(const lam_world *world, uint32_t index);

/* A few words on what its values are, for a legend. */
LAM_API const char *lam_heat_map_meaning(const lam_world *world, uint32_t index);

/* Draws one in world units, as that agent's team knows it, and gives the range of its values. */
LAM_API void lam_heat_map_draw(const lam_world *world, uint32_t index, lam_agent agent,
                               const lam_draw *draw, float *least, float *most);

/* The colour of a cell of that value, given the range: for a legend. */
LAM_API lam_color lam_heat_map_color(const lam_world *world, uint32_t index, float value,
                                     float least, float most);

#endif
