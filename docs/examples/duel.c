/* A duel against the predictor: rock, paper, scissors. Give your moves as letters, as in
 * `duel rpsrrpsr`, or as `-` to type them. With none, a scripted player has a habit, changes it,
 * and at last throws dice. */
#include <lamina/base/random.h>
#include <lamina/techniques/learn/predictor.h>

#include <stdio.h>
#include <string.h>

static const char letters[] = "rps"; /* each is beaten by the next */

/* 1 if the machine wins, and -1 if it loses. While it is unsure it throws dice, and so gives
 * nothing away. */
static int fight(lam_predictor *habits, uint32_t move, lam_random *dice) {
    const lam_prediction guess = lam_predictor_predict(habits);
    const uint32_t answer = guess.confidence > 0.4f ? guess.move + 1 : lam_random_below(dice, 3);
    lam_predictor_observe(habits, move);
    return (int)((answer + 4 - move) % 3) - 1;
}

static void fight_human(lam_predictor *habits, const char *moves, lam_random *dice) {
    static const char *const outcomes[] = {"you win", "a draw", "you lose"};
    const bool is_typed = strcmp(moves, "-") == 0;
    for (int letter; (letter = is_typed ? getchar() : *moves++) != 0 && letter != EOF;) {
        const char *found = strchr(letters, letter);
        if (found) {
            const lam_prediction guess = lam_predictor_predict(habits);
            const int outcome = fight(habits, (uint32_t)(found - letters), dice);
            printf("%c: it expected %c, %.0f%% sure; %s\n", letter, letters[guess.move],
                   (double)guess.confidence * 100, outcomes[outcome + 1]);
        }
    }
}

/* Returns the machine's lead after 200 throws. An empty habit is dice. */
static int fight_script(lam_predictor *habits, const char *habit, lam_random *dice) {
    int lead = 0;
    for (size_t turn = 0; turn < 200; turn++) {
        const uint32_t move =
            *habit && lam_random_chance(dice, 0.9f)
                ? (uint32_t)(strchr(letters, habit[turn % strlen(habit)]) - letters)
                : lam_random_below(dice, 3);
        lead += fight(habits, move, dice);
    }
    printf("against %-5s it leads by %d, and is %.0f%% sure\n", *habit ? habit : "dice", lead,
           (double)lam_predictor_predict(habits).confidence * 100);
    return lead;
}

int main(int count, char **arguments) {
    lam_error error;
    lam_random dice = lam_random_make(1, 0);
    lam_predictor *habits = lam_predictor_create(&(lam_predictor_def){3}, &error);
    if (!habits) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bool has_learned = true;
    if (count > 1) {
        fight_human(habits, arguments[1], &dice);
    } else {
        has_learned =
            fight_script(habits, "rrps", &dice) > 100 && fight_script(habits, "sprpp", &dice) > 80;
        fight_script(habits, "", &dice);
    }
    lam_predictor_destroy(habits);
    return has_learned ? 0 : 1;
}
