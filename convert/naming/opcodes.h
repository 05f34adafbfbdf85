/* The names of CPython 3.15's opcodes, specialised ones included. */
#ifndef REEL_OPCODES_H
#define REEL_OPCODES_H

#include <stackreel/convert.h>

/* A static string such as "LOAD_FAST", or NULL if the opcode is unknown. */
const char *reel_opcode_name(uint16_t opcode);

/* Whether those names are right for a profile with opcodes. If not, it warns why. */
bool reel_opcode_names_fit(const reel_output_context *context, const reel_info *info);

#endif
