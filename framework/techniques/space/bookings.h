/* What position queries do to bookings. */
#ifndef LAMINA_SPACE_BOOKINGS_H
#define LAMINA_SPACE_BOOKINGS_H

#include <lamina/techniques/space/positions.h>

/* Whether no other holder's booking is in the way. */
bool lami_bookings_allow(const lam_bookings *bookings, const lam_plane *plane,
                         const lam_booking *wanted, lam_vec2 point);

#endif
