#include "match.h"
#include "view/view.h"

int main(int count, char **arguments) {
    shell_game racer = match_program();
    view_choices choices = {0};
    match_settings defaults = *(const match_settings *)racer.default_settings;
    defaults.choices = &choices;
    racer.default_settings = &defaults;
    return shell_main(&racer, count, arguments);
}
