/* Opening a job's inputs in the way that suits its outputs and filters. */
#ifndef REEL_INPUTS_H
#define REEL_INPUTS_H

#include "convert/core/plan.h"
#include "reader/core/hints.h"

typedef struct {
    reel_reader *reader;
    reel_reader_options options;
    reel_reader_hints hints;
    uint64_t spare_threads; /* of the job's, which the reader leaves to an archive */
} reel_job_input;

/* With `may_assume`, the job must be ready to start again: see reel_reader_hints. */
reel_status reel_open_job_input(reel_job_input *input, const reel_plan *plan, bool is_baseline,
                                bool may_assume, reel_error *error);

#endif
