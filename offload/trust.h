/* A card runs compiled kernels only after a trial: the first must load, and give the interpreter's
   bits. If it does not, the process compiles nothing more for that card. */
#pragma once

#include "stream.h"

/* The CPU always is. */
bool is_compiler_trusted(const stream *s);
/* NULL unless the trial has failed. */
const char *why_distrusted(const stream *s);
/* `fault` is NULL for a pass, and is else said on stderr. Only the first conclusion counts. */
void conclude_trial(struct card *c, const char *fault);
