#include "telling.h"

#include <lamina/core/standard.h>

void lami_give_row(telling *tale, const lam_outline_row *row) {
    lam_writer clean = {0};
    lam_words_clean(text_in(&tale->line), &clean);
    lam_outline_add(tale->rows, row, "%s",
                    tale->line.failed || clean.failed ? "(out of memory)" : text_in(&clean));
    lam_writer_release(&clean);
    tale->line.size = 0;
    tale->told++;
}

void lami_telling_end(telling *tale) {
    lam_writer_release(&tale->line);
}

const char *lami_joint(uint32_t index, uint32_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

void lami_say_amount(telling *tale, float value, const char *unit) {
    if (value == LAM_NEVER) {
        lami_say(tale, "never");
        return;
    }
    lam_words_number((double)value, &tale->line);
    if (unit && *unit) {
        lami_say(tale, " %s", unit);
    }
}

void lami_say_party(telling *tale, lam_agent agent, const lam_cause_party *was) {
    if (was->archetype && !lam_agent_exists(tale->inspected->world, agent)) {
        lami_say(tale, "%s %llu", was->archetype,
                 (unsigned long long)(was->id != 0 ? was->id : agent.index));
    } else {
        lam_words_agent(tale->inspected, agent, &tale->line);
    }
}
