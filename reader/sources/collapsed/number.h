/* A count as programs print one: with a sign, a point or an exponent. */
#ifndef REEL_COLLAPSED_NUMBER_H
#define REEL_COLLAPSED_NUMBER_H

#include <stackreel/format.h>

/* It may point into itself, so it must not be moved. */
typedef struct {
    reel_string digits; /* with a point at most */
    int64_t whole;      /* the magnitude, rounded */
    bool is_negative;
    char room[96];
} reel_count;

bool reel_parse_count(reel_string text, reel_count *count);

#endif
