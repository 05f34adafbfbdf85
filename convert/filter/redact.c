#include "convert/filter/redact.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/base/text.h"
#include "format/model/originals.h"

#define REPLACEMENT "[redacted]"

/* What becomes of each byte of a text. All patterns see the original, so their order is no matter.
 */
enum {
    KEPT,
    REPLACED,
    REMOVED
};

typedef struct {
    reel_stage stage;
    const reel_filter_context *context;
    reel_stage_tables own;
    reel_buffer text;
    REEL_SET(uint64_t) ids; /* of the final captures so far */
    reel_metadata whole, capture;
    const reel_info *original; /* of `capture` */
    uint32_t capture_place;    /* its index plus one */
} redactor;

bool reel_is_dropped(reel_filter_rules *rules, reel_string key) {
    bool is_dropped = false;
    for (reel_rule *rule = rules->items; rule < rules->items + rules->count; rule++)
        if (rule->kind == REEL_RULE_DROP && reel_equals(key, rule->text))
            is_dropped = rule->matched = true;
    return is_dropped;
}

/* A NUL ends what the pattern sees, so the search goes on after each. */
static bool mark_matches(const reel_rule *rule, reel_string text, char *marks) {
    bool found = false;
    for (size_t at = 0; at < text.length;) {
        regmatch_t match;
        int flags = at && text.data[at - 1] ? REG_NOTBOL : 0;
        if (regexec(&rule->pattern, text.data + at, 1, &match, flags) != 0) {
            at += strlen(text.data + at) + 1;
            continue;
        }
        size_t length = (size_t)(match.rm_eo - match.rm_so);
        memset(marks + at + match.rm_so, REPLACED, length);
        found |= length > 0;
        at += (size_t)match.rm_eo + !length;
    }
    return found;
}

/* A folder's name ends at a slash, and a word of a message at a space. */
static bool mark_pairs(const reel_rule *rule, reel_string text, char *marks) {
    bool found = false;
    size_t key_length = strlen(rule->text);
    for (const char *at = text.data; (at = strstr(at, rule->text)); at++) {
        if ((at > text.data && !strchr("/ '", at[-1])) || at[key_length] != '=')
            continue;
        size_t length = strchr(at, '/') ? strcspn(at, "/") + 1 : strcspn(at, " ");
        memset(marks + (at - text.data), REMOVED, length);
        found = true;
    }
    return found;
}

/* Gives `text`, which ends with a NUL, if nothing changes; or else the contents of `out`. */
static reel_string redact(reel_filter_rules *rules, reel_string text, bool is_message,
                          reel_buffer *out) {
    bool found = false;
    char *marks = calloc(text.length + 1, 1);
    for (reel_rule *rule = rules->items; marks && rule < rules->items + rules->count; rule++)
        if (rule->kind == REEL_RULE_REDACT && mark_matches(rule, text, marks))
            found = rule->matched = true;
    for (reel_rule *rule = rules->items; marks && rule < rules->items + rules->count; rule++)
        found |= rule->kind == REEL_RULE_DROP && is_message && mark_pairs(rule, text, marks);
    out->length = 0;
    out->failed |= !marks;
    for (size_t i = 0; found && i < text.length; i++) {
        if (marks[i] == KEPT)
            reel_put_char(out, text.data[i]);
        else if (marks[i] == REPLACED && (!i || marks[i - 1] != REPLACED))
            reel_put_text(out, REPLACEMENT);
    }
    free(marks);
    return out->failed ? reel_text("") : found ? reel_buffer_text(out) : text;
}

static const char *keep_redacted(reel_filter_rules *rules, const char *text, bool is_message,
                                 reel_metadata *keeper) {
    reel_buffer out = {0};
    const char *kept = reel_metadata_keep(keeper, redact(rules, reel_text(text), is_message, &out));
    keeper->failure = out.failed ? REEL_ERROR_MEMORY : keeper->failure;
    free(out.data);
    return kept;
}

const char *reel_redact_message(reel_filter_rules *rules, const char *text, reel_metadata *keeper) {
    return keep_redacted(rules, text, true, keeper);
}

/* It leaves out the captures of a whole. */
static reel_status redact_info(const reel_filter_context *context, const reel_info *given,
                               reel_metadata *to, reel_error *error) {
    reel_filter_rules *rules = context->rules;
    reel_info bare = *given;
    bare.capture_count = 0;
    bare.properties = NULL;
    bare.originals = (reel_string){0};
    REEL_TRY(reel_metadata_copy(to, &bare, error));
    if (context->remembers_originals)
        reel_remember_original(to, given);
    to->info.name = keep_redacted(rules, to->info.name, true, to);
    to->info.path = keep_redacted(rules, to->info.path, true, to);
    to->info.producer = keep_redacted(rules, to->info.producer, false, to);
    for (reel_metric *metric = to->metrics + 1; metric < to->metrics + to->info.metric_count;
         metric++) {
        metric->name = keep_redacted(rules, metric->name, false, to);
        metric->unit = keep_redacted(rules, metric->unit, false, to);
    }
    for (size_t i = 0; i < to->info.module_count; i++) {
        reel_module *module = &to->modules.items[i];
        module->name = keep_redacted(rules, module->name, false, to);
        module->build_id = keep_redacted(rules, module->build_id, false, to);
    }
    for (const reel_pair *pair = given->properties; pair->key; pair++) {
        if (reel_is_dropped(rules, reel_text(pair->key)))
            continue;
        const char *key = keep_redacted(rules, pair->key, false, to);
        reel_metadata_set(to, reel_text(key),
                          reel_text(keep_redacted(rules, pair->value, false, to)));
    }
    return reel_metadata_check(to, error);
}

/* Equal samples of two hosts must not become duplicates for the loss of that property. */
static reel_status keep_apart(redactor *self, uint32_t index, reel_error *error) {
    uint64_t *id = &self->capture.info.id;
    size_t known = self->ids.count;
    uint32_t place = 0;
    if (!REEL_INTERN(self->ids, id, &place))
        return reel_fail_memory(error);
    if (*id && place < known)
        *id = reel_mix(*id, index) | 1;
    return REEL_OK;
}

static reel_status redactor_describe(reel_stage *stage, const reel_info **whole, bool is_final,
                                     reel_error *error) {
    redactor *self = (redactor *)stage;
    reel_filter_rules *rules = self->context->rules;
    const reel_info *given = *whole;
    REEL_TRY(redact_info(self->context, given, &self->whole, error));
    for (uint32_t i = 0; i < given->capture_count; i++) {
        REEL_TRY(redact_info(self->context, given->captures[i], &self->capture, error));
        if (is_final && !self->context->remembers_originals)
            REEL_TRY(keep_apart(self, i, error));
        REEL_TRY(reel_captures_set(&self->whole.captures, i, &self->capture.info, error));
    }
    self->capture_place = 0;
    reel_list_captures(&self->whole.info, &self->whole.captures);
    if (!given->capture_count)
        self->whole.info.captures = given->captures;
    *whole = &self->whole.info;
    /* The pattern is the secret, so the warning, which a page shows, does not repeat it. */
    for (reel_rule *rule = rules->items; is_final && rule < rules->items + rules->count; rule++)
        if (!rule->matched && (rule->kind == REEL_RULE_DROP || rule->kind == REEL_RULE_REDACT))
            reel_warn(self->context->options->warn, self->context->options->user,
                      "%s: %s%s matches nothing", self->context->name,
                      rule->kind == REEL_RULE_DROP ? "--drop " : "a pattern of --redact",
                      rule->kind == REEL_RULE_DROP ? rule->text : "");
    return REEL_OK;
}

static uint32_t add_redacted(redactor *self, reel_string text) {
    text = redact(self->context->rules, text, false, &self->text);
    return self->text.failed ? reel_tables_fail(&self->own.tables, REEL_TABLES_NO_MEMORY)
                             : reel_add_string(&self->own.tables, text);
}

static uint32_t map_string(reel_remap *remap, uint32_t id) {
    return add_redacted(remap->context, remap->from->strings.items[id]);
}

static bool changes(reel_remap *remap, uint32_t string) {
    uint32_t id = reel_remap_string(remap, string);
    return reel_compare(remap->from->strings.items[string], remap->to->strings.items[id]) != 0;
}

/* A raw symbol and a spelling hold the same names in another form, which a pattern may miss. */
static uint32_t map_frame(reel_remap *remap, uint32_t id) {
    reel_frame frame = remap->from->frames.items[id];
    reel_function function = remap->from->functions.items[frame.function];
    bool is_renamed = changes(remap, function.name);
    if (!is_renamed && !changes(remap, function.file) && !changes(remap, function.module))
        return reel_remap_copy_frame(remap, id);
    function.name = reel_remap_string(remap, function.name);
    function.file = reel_remap_string(remap, function.file);
    function.module = reel_remap_string(remap, function.module);
    function.symbol = is_renamed ? 0 : reel_remap_string(remap, function.symbol);
    frame.function = reel_add_function(remap->to, &function);
    frame.spelling = 0;
    return reel_add_mapped_frame(remap->to, &frame, reel_remap_mapping_of(remap, id));
}

static uint32_t map_thread(reel_remap *remap, uint32_t id) {
    reel_thread thread = remap->from->threads.items[id];
    thread.spelling = changes(remap, thread.name) ? 0 : reel_remap_string(remap, thread.spelling);
    thread.name = reel_remap_string(remap, thread.name);
    return reel_add_thread(remap->to, &thread);
}

static uint32_t map_label(reel_remap *remap, uint32_t id, uint32_t rest) {
    redactor *self = remap->context;
    reel_label label = remap->from->labels.items[id];
    if (reel_is_dropped(self->context->rules, remap->from->strings.items[label.key]))
        return rest;
    char number[24];
    (void)snprintf(number, sizeof number, "%" PRId64, label.number);
    if (label.text ||
        redact(self->context->rules, reel_text(number), false, &self->text).data == number)
        return reel_remap_copy_label(remap, id, rest);
    label = (reel_label){.rest = rest,
                         .key = reel_remap_string(remap, label.key),
                         .text = add_redacted(self, reel_text(number))};
    return reel_add_label(remap->to, &label);
}

static reel_status redactor_retire(reel_stage *stage, reel_error *error) {
    return reel_stage_tables_retire(&((redactor *)stage)->own, error);
}

static reel_status redactor_start(reel_stage *stage, reel_demand *demand, reel_error *error) {
    redactor *self = (redactor *)stage;
    self->own.remap = (reel_remap){.map_string = map_string,
                                   .map_frame = map_frame,
                                   .map_thread = map_thread,
                                   .map_label = map_label,
                                   .context = self};
    return reel_stage_tables_start(&self->own, demand->needs, self->context->options->max_memory,
                                   error);
}

static reel_status redactor_next(reel_stage *stage, reel_delivery *delivery, reel_error *error) {
    redactor *self = (redactor *)stage;
    reel_batch *batch = &delivery->batch;
    REEL_TRY(reel_pull(stage->before, delivery, error));
    if (!delivery->tables)
        return REEL_OK;
    REEL_TRY(reel_stage_tables_carry(&self->own, delivery, error));
    if (!batch->capture_info)
        return REEL_OK;
    if (self->capture_place != batch->capture + 1 || self->original != batch->capture_info)
        REEL_TRY(redact_info(self->context, batch->capture_info, &self->capture, error));
    self->original = batch->capture_info;
    self->capture_place = batch->capture + 1;
    batch->capture_info = &self->capture.info;
    return REEL_OK;
}

static void redactor_destroy(reel_stage *stage) {
    redactor *self = (redactor *)stage;
    reel_stage_tables_free(&self->own);
    reel_metadata_free(&self->whole);
    reel_metadata_free(&self->capture);
    REEL_SET_FREE(self->ids);
    free(self->text.data);
}

reel_status reel_add_redactor(const reel_filter_context *context, reel_error *error) {
    static const reel_stage_kind kind = {sizeof(redactor), redactor_describe, redactor_start,
                                         redactor_next,    redactor_retire,   redactor_destroy};
    redactor *self = reel_stages_add(reel_reader_stages(context->reader), &kind, error);
    if (!self)
        return error->code;
    self->context = context;
    return REEL_OK;
}
