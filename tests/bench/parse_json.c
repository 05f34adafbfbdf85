/* What yajl alone needs for a file: it is parsed as stackreel has it parsed, and nothing is done
 * with what it holds. */
#include "reader/input/input.h"

#ifdef REEL_WITH_YAJL
#include <yajl/yajl_parse.h>

int main(int argc, char **argv) {
    reel_input *file = argc == 2 ? reel_input_open(argv[1], 0, NULL) : NULL;
    if (!file)
        return 2;
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    (void)yajl_config(parser, yajl_dont_validate_strings, 1);
    bool is_valid = yajl_parse(parser, file->data, file->length) == yajl_status_ok &&
                    yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    reel_input_close(file);
    return !is_valid;
}
#else
int main(void) {
    return 2;
}
#endif
