/* Telling an application's own code from the libraries and runtimes under it. */
#ifndef REEL_APP_H
#define REEL_APP_H

#include "format/model/tables.h"

/* Judges by name, file, module and kind, whichever the input has. */
bool reel_is_application(const reel_tables *tables, uint32_t frame);

#endif
