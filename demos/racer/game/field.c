/* How the field is read and checked, and how a make's numbers become a car. */
#include "state.h"

#include "../../shell/tuning_keys.h"

#include <lamina/base/number.h>

#include <stdlib.h>
#include <string.h>

#define AIR_DENSITY 1.2f
#define WHEELBASE_SHARE (2.7f / 4.4f) /* of the length, as in the reference car */

#define TEXT(owner, member)                                                                        \
    { LAM_SETTING(owner, member, LAM_SET_TEXT), .required = true }

static const lam_setting make_settings[] = {
    TEXT(game_make, name),
    NUMBER(game_make, mass, 300, 3000),
    NUMBER(game_make, power, 20, 1500),
    NUMBER(game_make, drag_area, 0, 5),
    NUMBER(game_make, grip, 4, 25),
    NUMBER(game_make, traction, 1, 20),
    NUMBER(game_make, top_speed, 25, 100),
    NUMBER(game_make, balance, -1, 1),
    NUMBER(game_make, appetite, 0, 5),
    NUMBER(game_make, length, 3, 5.5f),
    NUMBER(game_make, width, 1.5f, 2.2f),
};
static const lam_form make_form = {LAM_FORM("a make", game_make, make_settings), .key = "name"};

static const lam_setting driver_settings[] = {
    TEXT(game_driver, name),
    TEXT(game_driver, mind),
    COUNT(game_driver, number, 1, 99),
    {LAM_SETTING(game_driver, make, LAM_SET_TEXT)},
};
static const lam_form driver_form = {LAM_FORM("a driver", game_driver, driver_settings)};

static const lam_setting team_settings[] = {
    TEXT(game_team, name),
    TEXT(game_team, make),
    TEXT(game_team, colour),
    {LAM_SETTING_LIST("drivers", game_team, drivers, driver_count, LAM_SET_STRUCT),
     .required = true, .form = &driver_form},
};
static const lam_form team_form = {LAM_FORM("a team", game_team, team_settings)};

const lam_form *game_field_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("makes", game_field, makes, make_count, LAM_SET_STRUCT), .required = true,
         .form = &make_form},
        {LAM_SETTING_LIST("teams", game_field, teams, team_count, LAM_SET_STRUCT), .required = true,
         .form = &team_form},
    };
    static const lam_form form = {LAM_FORM("the field", game_field, settings)};
    return &form;
}

static const game_make *find_make(const game_field *field, const char *name) {
    for (uint32_t i = 0; i < field->make_count; i++) {
        if (strcmp(field->makes[i].name, name) == 0) {
            return &field->makes[i];
        }
    }
    return NULL;
}

static void check_name(lam_draft *draft, const char *name) {
    if (name[0] == '\0' || strlen(name) > GAME_NAME_LENGTH) {
        lam_draft_fault(draft, name, LAM_LIMIT, "a name must have from 1 to %d bytes",
                        GAME_NAME_LENGTH);
    }
}

static void check_make_exists(lam_draft *draft, const game_field *field, const char *name) {
    if (name && !find_make(field, name)) {
        lam_hint hint = {name};
        for (uint32_t i = 0; i < field->make_count; i++) {
            lam_hint_offer(&hint, field->makes[i].name);
        }
        lam_draft_fault(draft, name, LAM_NOT_FOUND, "there is no make '%s'%s", name,
                        lam_hint_text(&hint));
    }
}

static void check_number_is_free(lam_draft *draft, const game_field *field,
                                 const game_driver *driver) {
    for (uint32_t i = 0; i < field->team_count; i++) {
        for (uint32_t j = 0; j < field->teams[i].driver_count; j++) {
            const game_driver *other = &field->teams[i].drivers[j];
            if (other == driver) {
                return;
            }
            if (other->number == driver->number) {
                lam_draft_fault(draft, &driver->number, LAM_INVALID, "%s has the number %u already",
                                other->name, (unsigned)other->number);
                return;
            }
        }
    }
}

static void check_team(lam_draft *draft, const game_field *field, const game_team *team) {
    const char *colour = team->colour;
    check_name(draft, team->name);
    check_make_exists(draft, field, team->make);
    if (colour[0] != '#' || strlen(colour) != 7 ||
        strspn(colour + 1, "0123456789abcdefABCDEF") != 6) {
        lam_draft_fault(draft, colour, LAM_INVALID, "a colour is written \"#RRGGBB\", not '%s'",
                        colour);
    }
    if (team->driver_count != GAME_TEAM_SEATS) {
        lam_draft_fault(draft, team, LAM_INVALID, "a team must have %d drivers, but %s has %u",
                        GAME_TEAM_SEATS, team->name, (unsigned)team->driver_count);
    }
    for (uint32_t i = 0; i < team->driver_count; i++) {
        const game_driver *driver = &team->drivers[i];
        check_name(draft, driver->name);
        check_name(draft, driver->mind);
        check_make_exists(draft, field, driver->make);
        check_number_is_free(draft, field, driver);
    }
}

void game_field_check(void *user, lam_draft *draft, void *document) {
    const game_field *field = document;
    (void)user;
    for (uint32_t i = 0; i < field->make_count; i++) {
        const game_make *make = &field->makes[i];
        check_name(draft, make->name);
        if (find_make(field, make->name) != make) {
            lam_draft_fault(draft, make, LAM_INVALID, "there are two makes called '%s'",
                            make->name);
        }
    }
    if (field->team_count != GAME_MAX_TEAMS) {
        lam_draft_fault(draft, &field->teams, LAM_INVALID, "there must be %d teams, not %u",
                        GAME_MAX_TEAMS, (unsigned)field->team_count);
    }
    for (uint32_t i = 0; i < field->team_count; i++) {
        check_team(draft, field, &field->teams[i]);
    }
}

static lam_car car_of(const game_make *make) {
    const lam_car car = {.limits = {.grip = make->grip,
                                    .drive = make->traction,
                                    .top_speed = make->top_speed,
                                    .power = 1000 * make->power / make->mass,
                                    .drag = AIR_DENSITY / 2 * make->drag_area / make->mass},
                         .length = make->length,
                         .width = make->width,
                         .wheelbase = WHEELBASE_SHARE * make->length,
                         .balance = make->balance};
    return lam_car_complete(&car);
}

static const char *keep(char kept[GAME_NAME_LENGTH + 1], const char *name) {
    lam_format(kept, GAME_NAME_LENGTH + 1, "%s", name);
    return kept;
}

void field_copy(const game_field *field, game_seat seats[GAME_MAX_CARS]) {
    for (uint32_t i = 0; i < GAME_MAX_CARS; i++) {
        const game_team *team = &field->teams[i / GAME_TEAM_SEATS];
        const game_driver *driver = &team->drivers[i % GAME_TEAM_SEATS];
        const game_make *make = find_make(field, driver->make ? driver->make : team->make);
        game_seat *seat = &seats[i];
        seat->entry = (game_entry){.driver = keep(seat->driver, driver->name),
                                   .mind = keep(seat->mind, driver->mind),
                                   .make = keep(seat->make, make->name),
                                   .number = driver->number,
                                   .colour = (uint32_t)strtoul(team->colour + 1, NULL, 16),
                                   .car = car_of(make),
                                   .mass = make->mass,
                                   .appetite = make->appetite,
                                   .team_name = keep(seat->team, team->name)};
    }
}
