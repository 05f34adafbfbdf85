/* The labels of a pprof sample: its own, and those that stand for its thread, state and capture. */
#ifndef REEL_PPROF_LABELS_H
#define REEL_PPROF_LABELS_H

#include "convert/outputs/pprof/message.h"

/* Adds them to writer->message. */
void reel_pprof_put_labels(reel_pprof_writer *writer, const reel_profile_key *row);

#endif
