/* The lines of collapsed text: "name;name;name count", and comments. */
#ifndef REEL_COLLAPSED_SYNTAX_H
#define REEL_COLLAPSED_SYNTAX_H

#include <stackreel/format.h>

typedef struct {
    reel_string stack; /* may be empty */
    reel_string count; /* the last word, whatever it is */
} reel_collapsed_line;

bool reel_collapsed_is_comment(reel_string line);
/* False if the line is a single word. */
bool reel_collapsed_split(reel_string line, reel_collapsed_line *parts);

/* Whether the line ends inside the command that py-spy quotes, which can span lines. */
bool reel_collapsed_ends_in_command(reel_string line);

/* As in reel_source_kind. */
int reel_collapsed_sniff(reel_string start);

#endif
