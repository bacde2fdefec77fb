/* What the inspector calls a side's agents. */
#include "side.h"
#include "staff/army/army.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

static bool name_commander(const assembly *minds, lam_agent agent, lam_writer *text) {
    const lam_world *world = minds->world;
    const lam_agent marshal = army_marshal(&minds->staff);
    if (lam_agent_is_null(marshal) || !lam_agent_equal(lam_agent_group(world, agent), marshal)) {
        return false;
    }
    const lam_name *role =
        lam_fact_get(world, agent, lam_fact_find(world, "role"), lam_type_table(LAM_NAME));
    const char *name = role && role->id != 0 ? lam_world_name_text(world, *role) : NULL;
    if (name) {
        lam_write_text(text, "%s commander", name);
    }
    return name != NULL;
}

bool assembly_name_agent(const assembly *minds, lam_agent agent, lam_writer *text) {
    if (!lam_agent_exists(minds->world, agent)) {
        return false;
    }
    const uint32_t id = (uint32_t)lam_agent_id(minds->world, agent);
    if (id != 0) {
        const bool is_foe = game_side_of(id) != minds->side && game_side_of(id) != GAME_WILD;
        const char *kind = units_kind_name(minds, id);
        if (kind) {
            lam_write_text(text, "%s%s %u", is_foe && minds->side != GAME_WILD ? "enemy " : "",
                           kind, (unsigned)id);
        }
        return kind != NULL;
    }
    if (minds->side == GAME_WILD) {
        return false;
    }
    const bool is_general = lam_agent_equal(agent, minds->staff.general);
    if (is_general || lam_agent_equal(agent, army_marshal(&minds->staff))) {
        lam_write_text(text, "%s", is_general ? "general" : "marshal");
        return true;
    }
    return name_commander(minds, agent, text);
}
