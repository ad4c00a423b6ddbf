/* Chooses how the threads of a specialised kernel share the elements. */
#pragma once

#include "kernels/fused/formula.h"
#include "stream.h"

/* Sets the key's geometry, and its accesses to match. It follows encode_formula. */
void choose_geometry(const stream *s, formula *f);
/* The size of the largest elements that differ along axis 0. */
int widest_tensor(const space *sp);
/* Whether each vector of `width` elements along `axis` is aligned. The stride there is 1. */
bool has_aligned_vectors(const space *sp, const space_tensor *o, int axis, int width);
