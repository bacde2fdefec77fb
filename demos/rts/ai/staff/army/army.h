/* The army's command. The marshal is a group under the general, and commands every armed unit that
 * is no worker. The commanders are groups under the marshal, with one force each. Their minds are
 * data/staff/marshal.yaml and commander.yaml, and docs/rts-army.md lists what those can name.
 */
#ifndef RTS_AI_STAFF_ARMY_ARMY_H
#define RTS_AI_STAFF_ARMY_ARMY_H

#include "../staff.h"

enum {
    ARMY_FORCES = 7
};

extern const staff_part army_part;

/* Each is null under a sparring partner. The second is null too for a unit that is in no force. */
lam_agent army_marshal(const staff *office);
lam_agent army_commander_of(const staff *office, uint32_t id);

#endif
