/* What the library's own code can ask of a reader, beyond the public interface. */
#ifndef REEL_HINTS_H
#define REEL_HINTS_H

#include <stackreel/reader.h>

/* Zeroed, they are what the public functions do. */
typedef struct {
    /* Optional: leaves out the captures for which it is false, as if the inputs lacked them. */
    bool (*wants)(void *context, const reel_info *capture);
    /* Optional: false if no capture with these properties, whatever its others, would be wanted. */
    bool (*may_want)(void *context, const reel_pair *properties);
    void *context;
    /* A pipe that may hold several captures is stored first, so that it reads as a file does. */
    bool stores_pipes;
    /* Every capture is taken in its own terms, so none is refused for not fitting. */
    bool ignores_the_whole;
    /* Nothing is added up across captures, so their differences need no warning. */
    bool keeps_captures_apart;
    /* Others may be at work until this one is read, so it starts no thread to be ready sooner. */
    bool waits_its_turn;
    /* Of many files it looks at only the first, and assumes that the rest are alike. That opens
     * each once. If one is not, the reading fails with REEL_ERROR_UNSUPPORTED. */
    bool assumes_alike;
    /* A request to stop is the ordinary end of a stream: what has arrived is still read, and the
     * reading then ends well. */
    bool ends_on_stop;
} reel_reader_hints;

reel_reader *reel_reader_open_hinted(const char *const *paths, const reel_reader_options *options,
                                     const reel_reader_hints *hints, reel_error *error);

/* Before the first batch: looks at every input after all, as times need. */
reel_status reel_reader_stop_assuming(reel_reader *reader, reel_error *error);
/* True until it has seen every input. */
bool reel_reader_is_assuming(const reel_reader *reader);
/* Forgets the warnings that it has held back meanwhile, before another reader takes its place. */
void reel_reader_drop_warnings(reel_reader *reader);

/* Whether the progress callback has asked to stop. It asks again unless it has. */
bool reel_reader_poll_stop(reel_reader *reader);

#endif
