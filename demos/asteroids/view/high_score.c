#include "high_score.h"

#include <SDL.h>

#include <stdio.h>
#include <stdlib.h>

static FILE *open_file(const char *mode) {
    char *folder = SDL_GetPrefPath("lamina", "asteroids");
    char *path = NULL;
    FILE *file = NULL;
    if (folder && SDL_asprintf(&path, "%shigh-score", folder) > 0) {
        file = fopen(path, mode);
    }
    SDL_free(path);
    SDL_free(folder);
    return file;
}

uint32_t high_score_load(void) {
    FILE *file = open_file("r");
    if (!file) {
        return 0;
    }
    char line[16];
    const unsigned long long score = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return score <= UINT32_MAX ? (uint32_t)score : 0;
}

void high_score_save(uint32_t score) {
    FILE *file = open_file("w");
    if (file) {
        fprintf(file, "%lu\n", (unsigned long)score);
    }
    if (!file || fclose(file) != 0) {
        fputs("asteroids: the high score cannot be saved in the user's data folder\n", stderr);
    }
}
