/* Double precision is exact on small integers, except in the routines that divide or take roots. */
#ifndef CUBLASX_TESTS_LONG_DOUBLE_H
#define CUBLASX_TESTS_LONG_DOUBLE_H

#include "differential/draws.h"

/* Makes a valid call of one of those on the host, by the textbook. It leaves INFOS alone. False for other routines. */
bool run_in_long_double(const drawn_call *drawn, char *slot);

#endif
