/* One warning about any number of captures. */
#ifndef REEL_MENTION_H
#define REEL_MENTION_H

#include <stackreel/reader.h>

enum {
    REEL_MENTIONED_NAMES = 3
};

/* A zeroed one names none. */
typedef struct {
    size_t count;
    char names[REEL_MENTIONED_NAMES][200];
} reel_mention;

void reel_mention_capture(reel_mention *mention, const reel_info *capture);
/* Warns "`what`: A, B, C and 2 more", if it names any, and forgets them. */
void reel_warn_of_mention(reel_mention *mention, const char *what,
                          const reel_reader_options *options);

#endif
