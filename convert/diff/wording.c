#include "convert/diff/wording.h"

#include <math.h>

#include "convert/text/quantity.h"
#include "format/base/text.h"

/* Counts from 100 up are whole. A mean or a rate below that keeps three digits. */
static void put_count(reel_buffer *out, double count) {
    uint32_t decimals = 0;
    for (; fabs(count) < 100 && decimals < REEL_MAX_DECIMALS; decimals++)
        count *= 10;
    if (fabs(count) < (double)REEL_MAX_MAGNITUDE)
        reel_put_grouped(out, llround(count), decimals);
    else
        reel_put_places(out, count, 0);
}

static bool is_count(const reel_side *side) {
    return strcmp(side->unit, "nanoseconds") != 0 && strcmp(side->unit, "bytes") != 0;
}

/* "1.92 s", "17.8 MiB" or "1,000": a count gets no unit. */
static void put_bare_amount(reel_buffer *out, const reel_side *side, double amount) {
    if (is_count(side))
        put_count(out, amount);
    else if (strcmp(side->unit, "bytes") == 0)
        reel_put_bytes(out, amount);
    else
        reel_put_seconds(out, amount / 1e9);
}

static void put_unit(reel_buffer *out, const char *unit) {
    if (unit[strspn(unit, "abcdefghijklmnopqrstuvwxyz")])
        reel_put_quoted(out, reel_text(unit));
    else
        reel_put_text(out, unit);
}

static void put_amount(reel_buffer *out, const reel_side *side, double amount) {
    put_bare_amount(out, side, amount);
    if (is_count(side)) {
        reel_put_char(out, ' ');
        put_unit(out, side->unit);
    }
}

/* Two amounts, with a unit that they share said once. */
static void put_amounts(reel_buffer *out, const reel_comparison *comparison, double before,
                        const char *between, double after) {
    (comparison->has_amounts ? put_bare_amount : put_amount)(out, &comparison->sides[REEL_BEFORE],
                                                             before);
    reel_put_text(out, between);
    put_amount(out, &comparison->sides[REEL_AFTER], after);
}

void reel_put_distance(reel_buffer *out, const reel_comparison *comparison, double distance) {
    if (comparison->shown == REEL_AS_SHARE)
        reel_put_places(out, distance, 1);
    else
        put_bare_amount(out, &comparison->sides[REEL_AFTER], distance);
}

void reel_put_figure(reel_buffer *out, const reel_comparison *comparison, double figure) {
    reel_put_distance(out, comparison, figure);
    reel_put_text(out, comparison->shown == REEL_AS_SHARE ? "%" : "");
}

void reel_put_difference(reel_buffer *out, const reel_comparison *comparison, reel_change change) {
    reel_put_text(out, change.is_noise ? "~" : "");
    reel_put_char(out, change.difference < 0 ? '-' : '+');
    reel_put_distance(out, comparison, fabs(change.difference));
}

/* What amounts are divided by, or NULL. */
static const char *divisor_name(const reel_comparison *comparison) {
    if (comparison->settings.compare == REEL_COMPARE_RATE)
        return "per second";
    return comparison->sides[REEL_BEFORE].runs > 1 || comparison->sides[REEL_AFTER].runs > 1
               ? "per capture"
               : NULL;
}

void reel_put_from_to(reel_buffer *out, const reel_comparison *comparison, reel_change amounts) {
    reel_put_text(out, "from ");
    put_amounts(out, comparison, amounts.before, " to ", amounts.after);
    if (divisor_name(comparison))
        reel_put_format(out, " %s", divisor_name(comparison));
}

void reel_put_growth(reel_buffer *out, reel_change change) {
    reel_put_char(out, change.difference < 0 ? '-' : '+');
    reel_put_places(out, reel_percent_of_before(change, fabs(change.difference)), 1);
    reel_put_char(out, '%');
    if (change.margin > 0) {
        reel_put_text(out, " ± ");
        reel_put_places(out, reel_percent_of_before(change, change.margin), 1);
        reel_put_char(out, '%');
    }
}

static double sum_of(const reel_side *side) {
    return (double)side->profile->weight * side->step / reel_snapshots_of(side);
}

void reel_put_headline(reel_buffer *out, const reel_comparison *comparison) {
    reel_change whole = reel_whole_change(comparison);
    reel_put_text(out, "Total: ");
    put_amounts(out, comparison, sum_of(&comparison->sides[REEL_BEFORE]), " → ",
                sum_of(&comparison->sides[REEL_AFTER]));
    if (reel_has_empty_side(comparison))
        return;
    if (!comparison->has_amounts) {
        reel_put_text(out, ", which have no unit in common");
        return;
    }
    bool are_means = reel_snapshots_of(&comparison->sides[REEL_BEFORE]) > 1 ||
                     reel_snapshots_of(&comparison->sides[REEL_AFTER]) > 1;
    if (divisor_name(comparison) && !are_means) {
        reel_put_format(out, "; %s ", divisor_name(comparison));
        put_amounts(out, comparison, whole.before, " → ", whole.after);
    }
    reel_put_text(out, ", ");
    reel_put_growth(out, whole);
    reel_put_text(out, whole.is_noise && whole.difference != 0 ? ", within noise" : "");
}

void reel_put_side(reel_buffer *out, const reel_comparison *comparison, int side) {
    const reel_side *own = &comparison->sides[side];
    const reel_metric *metric = reel_profile_metric(own->profile);
    const reel_pair *filters = comparison->context->filters;
    reel_put_quoted(out, reel_buffer_text(&own->name));
    reel_put_text(out, ", ");
    bool is_mean = reel_snapshots_of(own) > 1;
    if (!is_mean && (reel_metric_is_samples(metric) || is_count(own))) {
        reel_put_grouped(out, own->profile->weight, metric->decimals);
        reel_put_char(out, ' ');
        put_unit(out, reel_unit_name(metric));
    } else {
        put_amount(out, own, sum_of(own));
        reel_put_text(out, is_count(own) ? "" : " of ");
        put_unit(out, is_count(own) ? "" : metric->name);
    }
    if (own->runs > 1 && !is_mean)
        reel_put_format(out, " in %zu captures", own->runs);
    if (comparison->settings.compare == REEL_COMPARE_RATE && own->seconds > 0) {
        reel_put_text(out, " over ");
        reel_put_seconds(out, own->seconds);
    }
    while (filters && filters->key && reel_ends_with(reel_text(filters->key), "-where"))
        filters++; /* those are in the side's name */
    reel_put_text(out, filters && filters->key ? " after the filters" : "");
}

void reel_put_scale(reel_buffer *out, const reel_comparison *comparison) {
    const reel_side *side = &comparison->sides[REEL_AFTER];
    if (comparison->shown == REEL_AS_SHARE) {
        reel_put_text(out, "Changes are in percentage points of each total.");
        return;
    }
    reel_put_text(out, "Figures are ");
    if (strcmp(side->unit, "nanoseconds") == 0)
        reel_put_text(out, "the time spent");
    else
        put_unit(out, side->unit);
    if (divisor_name(comparison))
        reel_put_format(out, " %s", divisor_name(comparison));
    reel_put_char(out, '.');
}

void reel_put_noise_source(reel_buffer *out, const reel_comparison *comparison) {
    if (reel_has_empty_side(comparison))
        reel_put_text(out, "With an empty side, no change can be judged.");
    else if (reel_has_spread(comparison))
        reel_put_text(out, "Noise is judged by the spread between captures.");
    else if (comparison->is_sampled)
        reel_put_text(out, "With one run a side, only sampling noise is known.");
    else
        reel_put_text(out, "With one run a side and no sampling noise known, weights are taken as "
                           "exact.");
}

const char *reel_verdict_name(const reel_comparison *comparison) {
    static const char *const names[] = {
        [REEL_PASSED] = "passed", [REEL_UNDECIDED] = "undecided", [REEL_FAILED] = "failed"};
    return names[comparison->verdict];
}

const char *reel_displacement_remark(const reel_comparison *comparison) {
    return reel_whole_change(comparison).difference < 0 ? "others shrank" : "others grew";
}

const char *reel_function_remark(const reel_comparison *comparison, uint32_t frame) {
    const char *fate =
        reel_fate(reel_function_change(comparison, comparison->shown, frame, REEL_TOTAL));
    if (*fate || comparison->shown != REEL_AS_SHARE)
        return fate;
    bool judges_self = !reel_function_change(comparison, REEL_AS_SHARE, frame, REEL_SELF).is_noise;
    if (!reel_is_displaced(comparison, frame, judges_self ? REEL_SELF : REEL_TOTAL))
        return "";
    return reel_displacement_remark(comparison);
}
