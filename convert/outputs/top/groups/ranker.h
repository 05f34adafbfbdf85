/* Ranks one group after another, each at the cost of its own stacks and not of the whole tree. */
#ifndef REEL_GROUP_RANKER_H
#define REEL_GROUP_RANKER_H

#include "convert/outputs/top/groups/order.h"
#include "convert/outputs/top/ranking.h"

typedef struct {
    const reel_group_list *list;
    reel_ranking ranking;        /* of the last group; frames that it lacks weigh 0 */
    reel_buffer name;            /* of the last group, not yet escaped */
    bool *is_outermost;          /* by stack */
    bool *has_stack, *has_frame; /* by id: whether the lists below have it */
    int64_t *stack_totals;       /* by stack; zeros between two uses */
    reel_ids stacks;             /* the group's and their callers, each after its own caller */
    reel_ids frames;             /* of those */
} reel_group_ranker;

/* Prepares zeroed memory. The ranker must be freed whatever the result. */
reel_status reel_group_ranker_init(reel_group_ranker *ranker, const reel_group_list *list,
                                   const reel_top_settings *settings, reel_error *error);
reel_status reel_rank_group(reel_group_ranker *ranker, size_t index, reel_error *error);
void reel_group_ranker_free(reel_group_ranker *ranker);

#endif
