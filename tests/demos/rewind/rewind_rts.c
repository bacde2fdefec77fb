#include "rewinding.h"

rewinding_def rewinding_of_game(void) {
    return (rewinding_def){"--seconds 8", NULL, "motion", "burst: 12", "burst: 2"};
}
