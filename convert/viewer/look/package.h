/* Which package a function belongs to, judged by its path or else by its name. */
#ifndef REEL_VIEWER_PACKAGE_H
#define REEL_VIEWER_PACKAGE_H

#include <stackreel/format.h>

typedef struct {
    reel_string name; /* a part of the site's own strings; empty if nothing tells */
    bool is_standard; /* of the language's own library */
} reel_package;

reel_package reel_package_of(const reel_site *site);

#endif
