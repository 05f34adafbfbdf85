#include "reader/detect/settings.h"

#include "reader/sources/table.h"

static bool declares(const reel_source_kind *kind, const char *name) {
    for (const reel_option *setting = kind->settings; setting && setting->name; setting++)
        if (strcmp(setting->name, name) == 0)
            return true;
    return false;
}

static const reel_source_kind *first_to_declare(const char *name) {
    const reel_source_kind *const *kind = reel_source_kinds;
    while (*kind && !declares(*kind, name))
        kind++;
    return *kind;
}

reel_status reel_refuse_unknown_settings(const reel_pair *settings, reel_error *error) {
    for (; settings && settings->key; settings++)
        if (!first_to_declare(settings->key))
            return reel_fail(error, REEL_ERROR_ARGUMENT, "no input format has the setting '%s'",
                             settings->key);
    return REEL_OK;
}

void reel_warn_of_unread_settings(const reel_source *source) {
    for (const reel_source_kind *const *kind = reel_source_kinds; *kind; kind++)
        for (const reel_option *setting = (*kind)->settings; setting && setting->name; setting++)
            if (reel_source_setting(source, setting->name) &&
                !declares(source->kind, setting->name) && first_to_declare(setting->name) == *kind)
                reel_source_warn(source, "--%s has no effect on %s input", setting->name,
                                 source->kind->about.key);
}
