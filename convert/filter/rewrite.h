/* The filters that change samples. They carry them into tables of their own. */
#ifndef REEL_REWRITE_H
#define REEL_REWRITE_H

#include "convert/filter/app.h"
#include "convert/filter/reshape.h"
#include "convert/filter/reverse.h"
#include "convert/filter/select.h"
#include "convert/tree/gc.h"
#include "format/io/buffer.h"
#include "format/model/remap.h"

/* Zero it, and set `rules`, `app_only`, `options` and `outcome`. */
typedef struct {
    reel_filter_rules *rules;
    bool app_only;
    bool active;                        /* there is anything to rewrite */
    const reel_reader_options *options; /* for the memory limit, and to ask whether to stop */
    const reel_outcome *outcome;
    reel_tables tables;
    reel_remap remap;
    reel_app_judge judge;
    reel_verdicts hidden; /* by the source's function id: 0 until judged, then 1 + the verdict */
    reel_ids renamed;     /* by the id of a name in `tables`: the new one plus one, or 0 */
    reel_reshaper reshaper;
    reel_reverser reverser;
    reel_buffer text;
    reel_keeper keeper;
    reel_gc_marks gc; /* of the source's ids */
    bool was_in_gc[REEL_BATCH_ROWS];
} reel_rewriter;

reel_status reel_rewriter_start(reel_rewriter *rewriter, const reel_info *info, reel_error *error);
/* Replaces `*tables` and `*batch`. A sample whose frames are all hidden is dropped. */
reel_status reel_rewrite(reel_rewriter *rewriter, const reel_tables **tables, uint32_t needs,
                         reel_batch *batch, reel_error *error);
reel_status reel_rewriter_forget(reel_rewriter *rewriter, reel_error *error);
void reel_rewriter_free(reel_rewriter *rewriter);

#endif
