/* Why an agent does what it does, and why not something else. Causes need tracing (core/cause.h).
 *
 *     lam_why_write(&(lam_inspected){world}, ship, &text);
 *
 *     turning left
 *     ← evade (suppresses hunt)
 *     ← rock 212 will hit in 0.8 s
 *     ← seen at tick 4,031
 *
 * Call these between ticks. None changes the world.
 */
#ifndef LAMINA_ADDONS_INSPECTOR_WHY_H
#define LAMINA_ADDONS_INSPECTOR_WHY_H

#include <lamina/addons/inspector/words.h>
#include <lamina/core/outline.h>

/* Gives each thing that the agent is doing (steering, an act, an order), foremost first, as a row
 * of depth 0. Under it come its causes, nearest first, each a row of depth 1: the `text` is the
 * words, the `label` is the layer, and the `subject` is whom it concerns. */
LAM_API void lam_why(const lam_inspected *inspected, lam_agent agent, const lam_outline *rows);

/* The same rows of depth 1 for any cause, as seen by that agent. */
LAM_API void lam_why_cause(const lam_inspected *inspected, lam_agent agent, lam_cause cause,
                           const lam_outline *rows);

/* For a behavior, state or option that is not running: the part of its condition that fails, with
 * its values, or who outranks it. Fails, naming those that there are, if the agent has no such. */
LAM_API lam_status lam_why_not(const lam_inspected *inspected, lam_agent agent, const char *name,
                               const lam_outline *rows, lam_error *error);

/* Appends the rows of lam_why(), one a line. */
LAM_API void lam_why_write(const lam_inspected *inspected, lam_agent agent, lam_writer *text);

/* Likewise those of lam_why_not(). */
LAM_API lam_status lam_why_not_write(const lam_inspected *inspected, lam_agent agent,
                                     const char *name, lam_writer *text, lam_error *error);

#endif
