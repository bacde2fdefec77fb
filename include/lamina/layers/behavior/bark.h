/* The action "bark" gives an agent short lines to say (techniques/decide/barks.h). It takes no
 * channel and never ends, so it runs beside every other entry. An archetype has at most one.
 *
 *     const lam_bark_def voice = {{situations, LAM_COUNT(situations)}};
 *     const lam_entry_def entries[] = {{"voice", .action = "bark", .settings = &voice}, ...};
 *     ...
 *     draw_bubble(lam_bark_text(world, bob));
 *
 * The fact `bark` is the lam_bark that the agent is saying, or zeros. The world's speakers share
 * one chorus, which is hashed and saved with it. docs/barks.md has the whole account.
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_BARK_H
#define LAMINA_LAYERS_BEHAVIOR_BARK_H

#include <lamina/core/handles.h>
#include <lamina/techniques/decide/barks.h>

typedef struct lam_bark_def {
    lam_barks_def barks;
    float range; /* within which other agents get the news `bark.SITUATION`; they do not */
} lam_bark_def;

/* What the agent is saying, or "". Valid until the world next changes. */
LAM_API const char *lam_bark_text(const lam_world *world, lam_agent agent);

/* The topic "bark", for lam_bus_listen(): a lam_bark from its speaker as each line begins. Null on
 * failure. */
LAM_API lam_topic lam_bark_topic(lam_world *world);

#endif
