#include "launch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct capture {
    FILE *stream, *file;
    int kept;
} capture;

static capture begin_capture(FILE *stream) {
    fflush(stream);
    const capture made = {stream, tmpfile(), dup(fileno(stream))};
    REQUIRE(made.file && made.kept >= 0);
    dup2(fileno(made.file), fileno(stream));
    return made;
}

static void end_capture(capture taken, char *text, size_t size) {
    fflush(taken.stream);
    dup2(taken.kept, fileno(taken.stream));
    close(taken.kept);
    fseek(taken.file, 0, SEEK_SET);
    text[fread(text, 1, size - 1, taken.file)] = '\0';
    fclose(taken.file);
}

static outcome launch_list(const shell_game *game, const char *format, va_list values)
    LAM_PRINTF(2, 0);

static outcome launch_list(const shell_game *game, const char *format, va_list values) {
    char line[512] = "program ";
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, values);
    char *arguments[sizeof line / 2] = {0};
    int count = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        arguments[count++] = word;
    }
    outcome result;
    const capture output = begin_capture(stdout);
    const capture errors = begin_capture(stderr);
    result.status = shell_main(game, count, arguments);
    end_capture(errors, result.errors, sizeof result.errors);
    end_capture(output, result.output, sizeof result.output);
    return result;
}

outcome launch_game(const shell_game *game, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const outcome result = launch_list(game, format, values);
    va_end(values);
    return result;
}

outcome launch(const char *format, ...) {
    const shell_game game = puck_game();
    va_list values;
    va_start(values, format);
    const outcome result = launch_list(&game, format, values);
    va_end(values);
    return result;
}

double outcome_number(const outcome *result, const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    const char *found = strstr(result->output, quoted);
    return found ? strtod(found + strlen(quoted), NULL) : (double)NAN;
}

void check_refused(outcome result, int status, const char *words, const char *file, int line) {
    test_check_int(result.status, status, "the exit status", file, line);
    test_check_text(result.errors, words, false, file, line);
    test_check_text(result.output, "", true, file, line);
}

uint32_t count_files(const char *part) {
    DIR *folder = opendir(".");
    REQUIRE(folder);
    uint32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        count += strstr(entry->d_name, part) != NULL;
    }
    closedir(folder);
    return count;
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *place) {
    (void)entry, (void)kind, (void)place;
    return remove(path);
}

int test_run_in_scratch(const test_case *cases, size_t count) {
    const char *temporary = getenv("TMPDIR");
    char folder[1024];
    snprintf(folder, sizeof folder, "%s/lamina-shell-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const int status = test_run(cases, count);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}
