#include "convert/filter/mention.h"

#include <stdio.h>

#include "format/base/error.h"

void reel_mention_capture(reel_mention *mention, const reel_info *capture) {
    if (mention->count < REEL_MENTIONED_NAMES)
        (void)snprintf(mention->names[mention->count], sizeof *mention->names, "%s%s",
                       mention->count ? ", " : "", capture->name);
    mention->count++;
}

void reel_warn_of_mention(reel_mention *mention, const char *what,
                          const reel_reader_options *options) {
    char rest[48] = "";
    if (mention->count > REEL_MENTIONED_NAMES)
        (void)snprintf(rest, sizeof rest, " and %zu more", mention->count - REEL_MENTIONED_NAMES);
    if (mention->count)
        reel_warn(options->warn, options->user, "%s: %s%s%s%s", what, mention->names[0],
                  mention->names[1], mention->names[2], rest);
    *mention = (reel_mention){0};
}
