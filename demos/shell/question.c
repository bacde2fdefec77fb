#include "why.h"

#include "parse.h"

#include <string.h>

lam_status shell_question_read(shell_question *question, const char *text, bool with_choice,
                               lam_error *error) {
    const char *at = strchr(text, '@');
    const char *colon = at && with_choice ? strchr(at, ':') : NULL;
    if (!at || at == text || (with_choice && (!colon || !colon[1]))) {
        return lam_error_set(error, LAM_INVALID, "%s, not '%s'",
                             with_choice ? "--why-not takes AGENT@TICK:NAME, as in player@600:flee"
                                         : "--why takes AGENT@TICK, as in player@600",
                             text);
    }
    snprintf(question->agent.text, sizeof question->agent.text, "%.*s", (int)(at - text), text);
    question->choice = colon ? colon + 1 : NULL;

    /* The answers write ticks as "4,031", which can be pasted. */
    lam_word digits = {""};
    size_t length = 0;
    for (const char *next = at + 1; *next && next != colon && length < LAM_NAME_LENGTH; next++) {
        if (*next != ',') {
            digits.text[length++] = *next;
        }
    }
    uint64_t tick = 0;
    const lam_status status =
        shell_parse_whole(with_choice ? "the tick of --why-not" : "the tick of --why", digits.text,
                          0, UINT32_MAX, &tick, error);
    question->tick = (uint32_t)tick;
    return status;
}
