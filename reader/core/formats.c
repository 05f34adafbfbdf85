#include "reader/core/formats.h"

#include "reader/input/decompress.h"

enum {
    SNIFF_BYTES = 1 << 16
};

static const reel_source_kind *const kinds[] = {&reel_archive_source, &reel_tachyon_source};

const reel_pair *reel_input_format(size_t index) {
    return index < REEL_COUNT(kinds) ? &kinds[index]->about : NULL;
}

static reel_status find_by_name(reel_source *source, const char *name, reel_error *error) {
    for (size_t i = 0; i < REEL_COUNT(kinds); i++)
        if (strcmp(kinds[i]->about.key, name) == 0)
            source->kind = kinds[i];
    return source->kind ? REEL_OK
                        : reel_fail(error, REEL_ERROR_ARGUMENT,
                                    "'%s' is not an input format; --help lists them", name);
}

static const reel_source_kind *likeliest(const reel_input *input) {
    reel_string start = {(const char *)input->data,
                         input->length < SNIFF_BYTES ? input->length : SNIFF_BYTES};
    const reel_source_kind *best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < REEL_COUNT(kinds); i++) {
        int score = kinds[i]->sniff(start);
        if (score > best_score) {
            best_score = score;
            best = kinds[i];
        }
    }
    return best;
}

reel_status reel_detect_format(reel_source *source, reel_error *error) {
    REEL_TRY(reel_input_decompress(&source->input, error));
    if (source->options->format)
        return find_by_name(source, source->options->format, error);
    reel_input *input = source->input;
    /* A pipe that falls silent is judged by what it has sent, so that live data gets through. */
    while (input->length < SNIFF_BYTES && !input->ended && !(input->stalled && likeliest(input)))
        REEL_TRY(reel_input_more(input, error));
    if (!input->length)
        return reel_fail(error, REEL_ERROR_FORMAT,
                         "the file is empty; a recorder that is killed early leaves such a file");
    source->kind = likeliest(input);
    if (source->kind)
        return REEL_OK;
    return reel_fail(error, REEL_ERROR_FORMAT,
                     "not a profile in a format that stackreel reads; --help lists them");
}
