/* Lamina gives a game's characters their minds. This header brings in the core and the standard
 * layers; techniques and add-ons have headers of their own. Start with core/world.h.
 */
#ifndef LAMINA_LAMINA_H
#define LAMINA_LAMINA_H

#include <lamina/core/agent.h>
#include <lamina/core/archetype.h>
#include <lamina/core/builder.h>
#include <lamina/core/cause.h>
#include <lamina/core/describe.h>
#include <lamina/core/detail.h>
#include <lamina/core/fact.h>
#include <lamina/core/handles.h>
#include <lamina/core/inventory.h>
#include <lamina/core/layer.h>
#include <lamina/core/message.h>
#include <lamina/core/racing.h>
#include <lamina/core/resource.h>
#include <lamina/core/roll.h>
#include <lamina/core/self.h>
#include <lamina/core/signal.h>
#include <lamina/core/skim.h>
#include <lamina/core/snapshot.h>
#include <lamina/core/standard.h>
#include <lamina/core/team.h>
#include <lamina/core/world.h>
#include <lamina/layers/animation.h>
#include <lamina/layers/behavior.h>
#include <lamina/layers/location.h>
#include <lamina/layers/location/analyses.h>
#include <lamina/layers/motion.h>
#include <lamina/layers/motion/vehicle.h>
#include <lamina/layers/perception.h>
#include <lamina/layers/strategy.h>
#include <lamina/layers/tactics.h>

/* Location, perception, strategy, tactics, behavior, motion and animation, in that order.
 * lam_layers_put() adds to them or replaces one. */
LAM_API lam_layers lam_layers_standard(void);

#endif
