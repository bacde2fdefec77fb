/* Where an agent stands in a hierarchy: its group, the order that it is under, and its members. */
#include "teller.h"

#include <lamina/core/fact.h>
#include <lamina/layers/strategy.h>

enum {
    MOST_MEMBERS = 64 /* that get a row each */
};

static const void *fact_of(const lami_teller *teller, lam_agent agent, const char *name,
                           const lam_table *table) {
    return lam_fact_get(teller->world, agent, lam_fact_find(teller->world, name), table);
}

static const char *name_in(const lami_teller *teller, lam_agent agent, const char *fact) {
    const lam_name *name = fact_of(teller, agent, fact, lam_type_table(LAM_NAME));
    return name ? lami_name_text(teller, *name) : "";
}

static lam_cause cause_of(const lami_teller *teller, lam_agent agent, const char *fact) {
    return lam_fact_inspect(teller->world, agent, lam_fact_find(teller->world, fact)).cause;
}

static void tell_duties(lami_teller *teller) {
    const lam_agent agent = teller->agent;
    const lam_percept *target = fact_of(teller, agent, "order", lam_percept_table());
    const float *urgency = fact_of(teller, agent, "order.urgency", lam_type_table(LAM_FLOAT));
    if (!target || !urgency) {
        return;
    }
    const char *order = name_in(teller, agent, "order.name");
    lami_relate(teller, "%s", *order ? order : "none");
    if (*order && target->known) {
        lami_relate(teller, " ");
        lami_relate_target(teller, target->agent, target->position);
    }
    if (*order && *urgency > 0) {
        lami_relate_also(teller, "urgency %.2f", (double)*urgency);
    }
    lami_relate_row(teller,
                    &(lam_outline_row){"order", 1, *order ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE,
                                       cause_of(teller, agent, "order.name"), target->agent});
    const char *role = name_in(teller, agent, "role");
    role = *role ? role : name_in(teller, agent, "order.role");
    lami_relate(teller, "%s", *role ? role : "none");
    lami_relate_row(teller,
                    &(lam_outline_row){"role", 1, *role ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE,
                                       cause_of(teller, agent, "role")});
}

/* What the group's strategy has asked of it. Zeros if it is not under that command. */
static lam_member_info command_of(const lami_teller *teller, lam_agent member) {
    lam_member_info info;
    for (uint32_t i = 0; lam_strategy_inspect(teller->world, teller->agent, i, &info); i++) {
        if (lam_agent_equal(info.agent, member)) {
            return info;
        }
    }
    return (lam_member_info){member, "", "", ""};
}

static void tell_member(lami_teller *teller, lam_agent member, lam_writer *label) {
    static const char *const answers[] = {
        [LAM_MEMBER_IDLE] = "",
        [LAM_MEMBER_ORDERED] = " (unanswered)",
        [LAM_MEMBER_ACCEPTED] = "",
        [LAM_MEMBER_DONE] = " (done)",
        [LAM_MEMBER_FAILED] = " (failed)",
        [LAM_MEMBER_REFUSED] = " (refused)",
    };
    const lam_member_info info = command_of(teller, member);
    const char *role = *info.play_role ? info.play_role : info.role;
    if (*role) {
        lami_relate(teller, "as %s", role);
    }
    const char *order = *info.order ? info.order : name_in(teller, member, "order.name");
    if (*order || info.status != LAM_MEMBER_IDLE) {
        lami_relate_also(teller, "told to %s%s", order,
                         (uint32_t)info.status < LAM_COUNT(answers) ? answers[info.status] : "");
    } else {
        label->size = 0;
        lam_stack_summary(teller->inspected, member, label);
        if (label->size > 0 && !label->failed) {
            lami_relate_also(teller, "%s", (const char *)label->bytes);
        }
    }
    label->size = 0;
    lam_words_agent(teller->inspected, member, label);
    const bool has_balked = info.status == LAM_MEMBER_FAILED || info.status == LAM_MEMBER_REFUSED;
    lami_relate_row(teller, &(lam_outline_row){label->failed ? "" : (const char *)label->bytes, 1,
                                               has_balked ? LAM_OUTLINE_TROUBLE
                                               : *order   ? LAM_OUTLINE_LIVE
                                                          : LAM_OUTLINE_PLAIN,
                                               cause_of(teller, member, "order.name"), member});
}

static void tell_members(lami_teller *teller) {
    uint32_t count = 0;
    for (lam_agent member = {0}; lam_agent_next_member(teller->world, teller->agent, &member);) {
        count++;
    }
    if (count == 0 && lam_agent_body(teller->world, teller->agent)) {
        return;
    }
    lami_relate(teller, "%u", count);
    const uint32_t *ready =
        fact_of(teller, teller->agent, "members.ready", lam_type_table(LAM_UINT32));
    const float *spread =
        fact_of(teller, teller->agent, "members.spread", lam_type_table(LAM_FLOAT));
    if (ready && *ready < count) {
        lami_relate_also(teller, "%u ready", *ready);
    }
    if (spread && *spread > 0) {
        lami_relate_also(teller, "spread over %.1f", (double)*spread);
    }
    lami_relate_row(teller, &(lam_outline_row){"members"});
    lam_writer label = {teller->text.allocator};
    lam_agent member = {0};
    for (uint32_t i = 0;
         i < MOST_MEMBERS && lam_agent_next_member(teller->world, teller->agent, &member); i++) {
        tell_member(teller, member, &label);
    }
    lam_writer_release(&label);
    if (count > MOST_MEMBERS) {
        lami_relate(teller, "%u more", count - MOST_MEMBERS);
        lami_relate_row(teller, &(lam_outline_row){"and", 1});
    }
}

void lami_relate_group(lami_teller *teller) {
    const lam_agent group = lam_agent_group(teller->world, teller->agent);
    if (!lam_agent_is_null(group)) {
        lami_relate_agent(teller, group);
    } else if (fact_of(teller, teller->agent, "order", lam_percept_table())) {
        lami_relate(teller, "none");
    }
    const char *order = name_in(teller, teller->agent, "order.name");
    if (teller->text.size > 0) {
        lami_relate(teller, "%s%s", *order ? "; told to " : "", order);
        lami_relate_row(teller, &(lam_outline_row){"group", .subject = group});
        tell_duties(teller);
    }
    tell_members(teller);
}
