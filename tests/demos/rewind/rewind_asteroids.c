#include "rewinding.h"

rewinding_def rewinding_of_game(void) {
    return (rewinding_def){"--seconds 20", "--seconds 12 --brain lua", "motion", "thrust: 480",
                           "thrust: 300"};
}
