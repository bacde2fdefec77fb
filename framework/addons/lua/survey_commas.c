/* Decimal commas. In Lua `x = 0,5` is sound: it sets 0 and drops the 5. */
#include "survey.h"

/* The one before it within the same brackets or block, or else what opens those. */
static const lami_lexeme *before(const lami_source *source, const lami_lexeme *lexeme) {
    const lami_lexeme *opener = &source->lexemes[lexeme->opener];
    const lami_lexeme *at = lexeme - 1;
    while (at != opener && at->opener != lexeme->opener) {
        at = &source->lexemes[at->opener];
    }
    return at;
}

/* Whether the comma is the first after the `=` of one variable, or of a table's key. */
static bool follows_lone_target(const lami_source *source, const lami_lexeme *comma) {
    const lami_lexeme *opener = &source->lexemes[comma->opener];
    const lami_lexeme *at = before(source, comma);
    while (at != opener && !lami_lexeme_is(at, "= , ; return in")) {
        at = before(source, at);
    }
    if (!lami_lexeme_is(at, "=") || lami_lexeme_is(opener, "{")) {
        return lami_lexeme_is(at, "=");
    }
    do {
        at = before(source, at);
    } while (at != opener && (lami_lexeme_is(at, "[ ] ( ) . :") || lami_lexeme_is(at - 1, ". :")));
    return at->kind == LAMI_LEXEME_NAME && !lami_lexeme_is(at - 1, ", for");
}

static bool is_decimal(const lami_source *source, const lami_lexeme *comma) {
    const lami_lexeme *opener = &source->lexemes[comma->opener];
    const bool has_leading_zero = comma[1].length > 1 && comma[1].text[0] == '0';
    const bool is_a_wait =
        lami_lexeme_is(opener, "(") && lami_lexeme_is(opener - 1, "wait wait_until receive");
    return has_leading_zero || is_a_wait || follows_lone_target(source, comma);
}

void lami_survey_commas(const lami_survey *survey, const lami_source *source) {
    uint32_t found = 0;
    for (uint32_t i = 1; i + 1 < source->count && found < LAM_MAX_FAULTS; i++) {
        const lami_lexeme *comma = &source->lexemes[i];
        if (lami_lexeme_is_tight_comma(comma) && is_decimal(source, comma)) {
            const int whole = (int)comma[-1].length;
            const int part = (int)comma[1].length;
            lami_survey_fault(survey, lami_survey_place(survey, comma - 1), LAM_SUSPECT,
                              "to Lua '%.*s,%.*s' is two numbers; for a decimal write '%.*s.%.*s', "
                              "and otherwise put a space after the comma",
                              whole, comma[-1].text, part, comma[1].text, whole, comma[-1].text,
                              part, comma[1].text);
            found++;
        }
    }
}
