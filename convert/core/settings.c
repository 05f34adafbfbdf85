#include "convert/core/settings.h"

#include "format/base/text.h"

reel_status reel_read_choice(const reel_pair *settings, const char *name,
                             const char *const *choices, size_t *index, reel_error *error) {
    const char *value = reel_pair_value(settings, name);
    for (*index = 0; choices[*index]; ++*index)
        if (!value || strcmp(value, choices[*index]) == 0)
            return REEL_OK;
    reel_error list = {0};
    for (*index = 0; *choices; choices++)
        (void)reel_fail(&list, REEL_OK, "%s%s%s", list.message, *list.message ? ", " : "",
                        *choices);
    return reel_fail(error, REEL_ERROR_ARGUMENT, "--%s: '%s' is not one of %s", name, value,
                     list.message);
}

reel_status reel_read_percent(const reel_pair *settings, const char *name, double *percent,
                              reel_error *error) {
    const char *text = reel_pair_value(settings, name);
    int64_t millionths = 0;
    if (text && (!reel_parse_decimal(reel_text(text), 6, &millionths) || millionths > 100000000))
        return reel_fail(
            error, REEL_ERROR_ARGUMENT,
            "--%s: '%s' is not a number of percentage points from 0 to 100, such as 0.5", name,
            text);
    *percent = (double)millionths / 1e6;
    return REEL_OK;
}
