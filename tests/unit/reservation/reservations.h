/*
 * Random reservations and a reference for their schedules, for the unit tests.
 */
#ifndef FAIRWAY_TESTS_UNIT_RESERVATION_RESERVATIONS_H
#define FAIRWAY_TESTS_UNIT_RESERVATION_RESERVATIONS_H

#include "common/reservation/reservation.h"

#define CENTRAL_EUROPE "CET-1CEST,M3.5.0,M10.5.0/3"

/* 2029-01-01T00:00:00 UTC. */
constexpr time_t MONDAY = 1'861'920'000;

void set_time_zone(const char *time_zone);

/* Returns whether a window overlaps [from, until). For single, daily or weekly windows in UTC. */
bool is_active_between(const struct fw_schedule *schedule, time_t from, time_t until);

/* Returns maintenance on some of three nodes, in whole hours. Its node set borrows *nodes. */
struct fw_reservation generate_reservation(uint64_t *nodes, uint64_t *state);

#endif
