/* A small whole or half power, as products and a root. */
#pragma once

#include "graph/tensor.h"

/* Whether small_power keeps pow's accuracy for this exponent, which may be any tensor. */
bool is_small_power(ot_dtype dtype, const ot_tensor *exponent);
/* It has pow's values at zeros, infinities and negative numbers. */
ot_tensor *small_power(ot_scope *s, ot_tensor *x, const ot_tensor *exponent);
