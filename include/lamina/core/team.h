/* Whose side an agent is on, whether or not it has a body. */
#ifndef LAMINA_CORE_TEAM_H
#define LAMINA_CORE_TEAM_H

#include <lamina/core/handles.h>

/* Its body's team. A group has that of the first body in it at any depth, by the order of joining.
 * 0, which is no team, for a group with no bodies and for an agent that does not exist. */
LAM_API uint32_t lam_agent_team(const lam_world *world, lam_agent agent);

#endif
