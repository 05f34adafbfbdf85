/* The names of CPython 3.15's opcodes, specialised ones included. */
#ifndef REEL_OPCODES_H
#define REEL_OPCODES_H

#include <stdint.h>

/* A static string such as "LOAD_FAST", or NULL if the opcode is unknown. */
const char *reel_opcode_name(uint16_t opcode);

#endif
