/* Dynamic scripting with no world: before each fight a wizard prepares three spells of eight, and
 * learns only whether the fight was won. What it has learned is saved for the next session. */
#include <lamina/techniques/learn/repertoire.h>

#include <stdio.h>

static const char *const spells[] = {"fire",  "frost", "sleep", "shield",
                                     "haste", "blind", "swarm", "drain"};

/* This player has no answer to frost or to blindness. */
static bool wins(uint64_t script, lam_random *dice) {
    const float frost = script & LAM_OPTION(1) ? 0.4f : 0;
    const float blind = script & LAM_OPTION(5) ? 0.4f : 0;
    return lam_random_chance(dice, 0.1f + frost + blind);
}

/* Returns the wins in 200 fights. */
static int campaign(lam_repertoire *book, lam_random *dice) {
    int won = 0;
    for (int fight = 0; fight < 200; fight++) {
        const uint64_t script = lam_repertoire_draw(book, LAM_ALL_OPTIONS, 3, dice);
        const bool has_won = wins(script, dice);
        lam_repertoire_reward(book, script, has_won);
        won += has_won;
    }
    printf("won %3d with", won);
    for (uint32_t i = 0; i < book->count; i++) {
        printf(" %s %.2f", spells[i], (double)lam_repertoire_share(book, i));
    }
    printf("\n");
    return won;
}

int main(void) {
    const lam_repertoire_def def = {LAM_COUNT(spells), .most = 0.4f};
    lam_random dice = lam_random_make(1, 0);
    lam_writer memory = {0};
    lam_error error = {.message = "the wizard has not learned"};
    lam_repertoire book;
    lam_repertoire next;
    bool is_ok = lam_repertoire_define(&book, &def, &error) == LAM_OK;
    if (is_ok) {
        next = book;
        book.frozen = true;
        const int untaught = campaign(&book, &dice);
        book.frozen = false;
        campaign(&book, &dice);
        is_ok = lam_repertoire_save(&book, &memory, &error) == LAM_OK &&
                lam_repertoire_load(&next, memory.bytes, memory.size, NULL, &error) == LAM_OK &&
                campaign(&next, &dice) > untaught + 40;
    }
    if (!is_ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_writer_release(&memory);
    return is_ok ? 0 : 1;
}
