/* A tiny game for the tests of `lamina tune`, `match` and `work`.
 *
 * Its `cost` is the sum of (x - 3)^2, (y + 1)^2 and (n - 7)^2 over those that `--set` gives, plus 1
 * if `mode` is set to other than "best". Any other key exits with 2. Then seeded noise is added.
 * `score` is 100 less that, and `won` is true with a chance of x / 10. With `--brain A --opponent
 * B`, two numbers, `winner` is "player" with a chance of A / (A + B), and otherwise "opponent".
 *
 *     --noise A     noise is even between -A and A, and depends on the seed alone; 0
 *     --slow MS     sleeps first
 *     --gate FILE   waits first until the file is there
 *     --free N      but not if it is one of the first N games in the log
 *     --log FILE    first appends a line: its process id, its parent's, and the seed and values
 *     --child       leaves a child that never ends; the log has a line "ID PARENT child" for it
 *     --chatter     prints lines around the result, some with braces or other objects
 *     --pretty      spreads the result over lines
 *     --flood MIB   prints so much on each stream before the result, and after it
 *     --crash N, --hang N, --refuse N, --mute N, --kill-parent N   if N divides the seed
 */
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static char **words;

static char **find(const char *option) {
    for (char **word = words; *word; word++) {
        if (strcmp(*word, option) == 0) {
            return word;
        }
    }
    return NULL;
}

static const char *text(const char *option) {
    char **word = find(option);
    return word ? word[1] : NULL;
}

static double number(const char *option) {
    const char *value = text(option);
    return value ? strtod(value, NULL) : 0;
}

static bool strikes(const char *option) {
    const uint32_t every = (uint32_t)number(option);
    return every > 0 && (uint32_t)number("--seed") % every == 0;
}

/* From 0 to 1. */
static double luck(uint64_t stream) {
    uint64_t bits = ((uint64_t)number("--seed") * 4 + stream) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (double)(bits >> 11) / 0x1p53;
}

static void nap(double milliseconds) {
    const long whole = (long)milliseconds;
    nanosleep(&(struct timespec){whole / 1000, whole % 1000 * 1000000}, NULL);
}

static void hang(void) {
    alarm(300); /* so that a failed test leaves nothing for long */
    for (;;) {
        pause();
    }
}

static void write_log(pid_t child) {
    FILE *log = text("--log") ? fopen(text("--log"), "a") : NULL;
    if (!log) {
        return;
    }
    fprintf(log, "%d %d", (int)getpid(), (int)getppid());
    for (char **word = find("--seed"); word && word[0] && word[1]; word += 2) {
        fprintf(log, " %s", word[1]);
    }
    fputc('\n', log);
    if (child > 0) {
        fprintf(log, "%d %d child\n", (int)child, (int)getpid());
    }
    fclose(log);
}

static int count_logged(void) {
    FILE *log = text("--log") ? fopen(text("--log"), "r") : NULL;
    int lines = 0;
    for (int letter; log && (letter = fgetc(log)) != EOF;) {
        lines += letter == '\n';
    }
    if (log) {
        fclose(log);
    }
    return lines;
}

static void flood(void) {
    static char line[1024];
    memset(line, '.', sizeof line - 1);
    line[sizeof line - 1] = '\n';
    for (int left = 1024 * (int)number("--flood"); left > 0; left--) {
        fwrite(line, 1, sizeof line, stdout);
        fwrite(line, 1, sizeof line, stderr);
    }
}

static double cost_of(const char *setting, double *x) {
    static const double best[] = {['x'] = 3, ['y'] = -1, ['n'] = 7};
    if (strncmp(setting, "mode=", 5) == 0) {
        return strcmp(setting, "mode=best") != 0;
    }
    if (!setting[0] || !strchr("xyn", setting[0]) || setting[1] != '=') {
        fprintf(stderr, "stand-in: there is no tuning value '%s'\n", setting);
        exit(2);
    }
    const double value = strtod(setting + 2, NULL);
    *x = setting[0] == 'x' ? value : *x;
    const double miss = value - best[(int)setting[0]];
    return miss * miss;
}

static void misbehave(void) {
    if (strikes("--kill-parent")) {
        kill(getppid(), SIGKILL);
        hang();
    }
    if (strikes("--crash")) {
        fputs("stand-in: told to crash\n", stderr);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        abort();
    }
    if (strikes("--hang")) {
        hang();
    }
    if (strikes("--refuse")) {
        fputs("stand-in: told to refuse\n", stderr);
        exit(1);
    }
    if (strikes("--mute")) {
        puts("no result today");
        exit(0);
    }
}

int main(int count, char **arguments) {
    words = arguments + 1;
    const pid_t child = find("--child") ? fork() : -1;
    if (child == 0) {
        hang();
    }
    const bool is_free = find("--free") && count_logged() < number("--free");
    write_log(child);
    while (!is_free && text("--gate") && access(text("--gate"), F_OK) != 0) {
        nap(10);
    }
    nap(number("--slow"));
    misbehave();

    double x = 0;
    double cost = 0;
    for (int i = 1; i + 1 < count; i++) {
        cost += strcmp(arguments[i], "--set") == 0 ? cost_of(arguments[i + 1], &x) : 0;
    }
    cost += number("--noise") * (2 * luck(1) - 1);
    const bool wins = luck(3) * (number("--brain") + number("--opponent")) < number("--brain");
    const char *gap = find("--pretty") ? "\n  " : "";
    flood();
    if (find("--chatter")) {
        printf("loading {level} \"one\n{\"score\": -1000, \"cost\": 1000}\n{ 99%%... ");
    }
    printf("{%s\"seed\": %.0f, %s\"score\": %.17g, %s\"cost\": %.17g, %s\"won\": %s, %s\"winner\": "
           "\"%s\", %s\"more\": {\"x\": %.17g, \"note\": \"} {\"}%s}\n",
           gap, number("--seed"), gap, 100 - cost, gap, cost, gap,
           luck(2) < x / 10 ? "true" : "false", gap, wins ? "player" : "opponent", gap, x, gap);
    if (find("--chatter")) {
        puts("goodbye {player} {}");
    }
    flood();
    return 0;
}
