/* The Connect Four example, against brute force on a plain grid. */
#include "commands.h"
#include "support/harness.h"

#include <lamina/base/random.h>

#include <stdlib.h>
#include <string.h>

typedef struct grid {
    int cells[COLUMNS][ROWS]; /* 0, or the side from 1 */
    int heights[COLUMNS];
    int count;
    char moves[CELLS + 1];
} grid;

static int run_length(const grid *game, int column, int row, int across, int up) {
    const int side = game->cells[column][row];
    int length = 0;
    for (; column >= 0 && column < COLUMNS && row >= 0 && row < ROWS &&
           game->cells[column][row] == side;
         column += across, row += up) {
        length++;
    }
    return length;
}

/* Returns whether the stone wins. */
static bool drop(grid *game, int column) {
    static const int ways[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    const int row = game->heights[column]++;
    game->cells[column][row] = 1 + game->count % 2;
    game->moves[game->count++] = (char)('1' + column);
    bool wins = false;
    for (uint32_t way = 0; way < LAM_COUNT(ways); way++) {
        const int ahead = run_length(game, column, row, ways[way][0], ways[way][1]);
        wins |= ahead + run_length(game, column, row, -ways[way][0], -ways[way][1]) > 4;
    }
    return wins;
}

static int brute_force(const grid *game) {
    int best = game->count == CELLS ? 0 : -CELLS;
    for (int column = 0; column < COLUMNS; column++) {
        if (game->heights[column] < ROWS) {
            grid next = *game;
            const int score = drop(&next, column) ? 22 - (next.count + 1) / 2 : -brute_force(&next);
            best = score > best ? score : best;
        }
    }
    return best;
}

/* A game of `count` stones that no one has won. */
static grid random_grid(lam_random *dice, int count) {
    grid game = {0};
    for (int tries = 0; game.count < count; tries++) {
        const int column = (int)lam_random_below(dice, COLUMNS);
        grid next = game;
        if (game.heights[column] < ROWS && !drop(&next, column)) {
            game = next;
        } else if (tries > 300) {
            game = (grid){0};
            tries = 0;
        }
    }
    return game;
}

static char output[1 << 16];
static char errors[1 << 12];

static void read_back(FILE *file, char *text, size_t size) {
    rewind(file);
    text[fread(text, 1, size - 1, file)] = 0;
    fclose(file);
}

static int run_on_bytes(const char *const *arguments, const char *input, size_t size) {
    const console streams = {tmpfile(), tmpfile(), tmpfile()};
    REQUIRE(streams.input && streams.output && streams.errors);
    fwrite(input, 1, size, streams.input);
    rewind(streams.input);
    int count = 0;
    while (arguments[count]) {
        count++;
    }
    const int status = connect4_run(arguments, count, &streams);
    fclose(streams.input);
    read_back(streams.output, output, sizeof output);
    read_back(streams.errors, errors, sizeof errors);
    return status;
}

/* The arguments end at the first NULL. */
static int run(const char *input, const char *first, const char *second, const char *third) {
    return run_on_bytes((const char *[]){first, second, third, NULL}, input, strlen(input));
}

static void scores_equal_brute_force(void) {
    lam_random dice = lam_random_make(1, 0);
    lam_writer questions = {0};
    lam_writer answers = {0};
    int signs[3] = {0};
    for (int index = 0; index < 440; index++) {
        const grid game = random_grid(&dice, CELLS - index % 11);
        const int score = brute_force(&game);
        signs[1 + (score > 0) - (score < 0)]++;
        lam_write_text(&questions, "%s\n", game.moves);
        lam_write_text(&answers, "%s %d\n", game.moves, score);
    }
    CHECK(signs[0] > 20 && signs[1] > 20 && signs[2] > 20);
    CHECK_INT(run((const char *)questions.bytes, NULL, NULL, NULL), 0);
    CHECK_TEXT(output, (const char *)answers.bytes);
    CHECK_INT(run((const char *)answers.bytes, "-", NULL, NULL), 0);
    CHECK_CONTAINS(errors, "440 of 440 given scores agree");
    lam_writer_release(&questions);
    lam_writer_release(&answers);
}

static void the_line_plays_out_to_the_score(void) {
    lam_random dice = lam_random_make(2, 0);
    grid games[100];
    lam_writer questions = {0};
    for (uint32_t index = 0; index < LAM_COUNT(games); index++) {
        games[index] = random_grid(&dice, 20 + (int)index % 10);
        lam_write_text(&questions, "%s\n", games[index].moves);
    }
    CHECK_INT(run((const char *)questions.bytes, "--line", NULL, NULL), 0);
    char *at = output;
    for (grid *game = games; game < games + LAM_COUNT(games); game++, at++) {
        const int start = game->count;
        const long score = strtol(at + start, &at, 10);
        REQUIRE(strncmp(at, " # ", 3) == 0);
        bool is_won = false;
        for (at += 3; *at != '\n'; at++) {
            REQUIRE(!is_won && *at >= '1' && *at <= '7' && game->heights[*at - '1'] < ROWS);
            is_won = drop(game, *at - '1');
        }
        const int sign = (game->count - start) % 2 == 1 ? 1 : -1;
        CHECK(is_won || game->count == CELLS);
        CHECK_INT(score, is_won ? sign * (22 - (game->count + 1) / 2) : 0);
    }
    lam_writer_release(&questions);
}

static void files_read_alike_however_they_were_saved(void) {
    CHECK_INT(run("\xEF\xBB\xBF"
                  "121212 18\r\n\r\n  # a note\r\t2233\t +18  # open three\n1212121",
                  NULL, NULL, NULL),
              0);
    CHECK_TEXT(output, "121212 18\n2233 18\n1212121 -18\n");
}

static void each_bad_line_is_named_and_the_rest_are_solved(void) {
    char input[1024];
    snprintf(input, sizeof input,
             "128\n1111111\n12121212\n2233 1.5\n2233 18 7\n2233 99999999999999999999\n"
             "2233 3\n1\xC3\xA9\n%0600d\n121212\n",
             1);
    CHECK_INT(run(input, NULL, NULL, NULL), 1);
    CHECK_CONTAINS(errors, "<stdin>:1: move 3 is '8'; columns are 1 to 7\n"
                           "<stdin>:2: move 7 is in column 1, which is full\n"
                           "<stdin>:3: move 8 comes after the game was won\n"
                           "<stdin>:4: the score must be a whole number from -21 to 21\n"
                           "<stdin>:5: there is more after the score");
    CHECK_CONTAINS(errors, "<stdin>:6: the score must be");
    CHECK_CONTAINS(errors, "<stdin>:7: the score is 18, but the line says 3\n"
                           "<stdin>:8: move 2 is the byte 0xC3; columns are 1 to 7\n"
                           "<stdin>:9: the line is too long");
    CHECK_TEXT(output, "2233 18\n121212 18\n");

    CHECK_INT(run_on_bytes((const char *[]){NULL}, "\xFF\xFE\x34\0\n\0", 6), 1);
    CHECK_CONTAINS(errors, "<stdin>:1: this is not plain text");
    CHECK_INT(run("", "no such file", NULL, NULL), 1);
    CHECK_CONTAINS(errors, "no such file: cannot be read");
    CHECK_INT(run("4\n", "--steps", "50", NULL), 1);
    CHECK_CONTAINS(errors, "<stdin>:1: not finished in 50 steps; the score is from");
}

static void bad_usage_exits_with_2(void) {
    CHECK_INT(run("", "--fast", NULL, NULL), 2);
    CHECK_CONTAINS(errors, "no option --fast");
    CHECK_INT(run("", "--steps", NULL, NULL), 2);
    CHECK_INT(run("", "--steps", "-1", NULL), 2);
    CHECK_INT(run("", "--steps", "0", NULL), 2);
    CHECK_INT(run("", "--second", NULL, NULL), 2);
    CHECK_INT(run("", "--play", "file", NULL), 2);
    CHECK_INT(run("", "--help", NULL, NULL), 0);
    CHECK_CONTAINS(output, "usage:");
}

static void it_beats_a_person_who_plays_at_random(void) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        lam_random dice = lam_random_make(seed, 3);
        char input[400] = "nine\n\n";
        for (size_t at = strlen(input); at + 2 < sizeof input; at += 2) {
            input[at] = (char)('1' + lam_random_below(&dice, COLUMNS));
            input[at + 1] = '\n';
        }
        const char *arguments[] = {"--play", "--steps", "3000", seed % 2 ? "--second" : NULL, NULL};
        CHECK_INT(run_on_bytes(arguments, input, strlen(input)), 0);
        CHECK_CONTAINS(output, seed % 2 ? "Your move as O" : "Your move as X");
        CHECK_CONTAINS(output, "That is not a column.");
        CHECK_CONTAINS(output, "I will win");
        CHECK_CONTAINS(output, "I win.\n");
    }
    CHECK_INT(run("4\nq\n4\n", "--play", "--steps", "1"), 0);
    CHECK_CONTAINS(output, "looking to depth 1");
}

int main(void) {
    const test_case cases[] = {
        TEST(scores_equal_brute_force),
        TEST(the_line_plays_out_to_the_score),
        TEST(files_read_alike_however_they_were_saved),
        TEST(each_bad_line_is_named_and_the_rest_are_solved),
        TEST(bad_usage_exits_with_2),
        TEST(it_beats_a_person_who_plays_at_random),
    };
    return test_run(cases, LAM_COUNT(cases));
}
