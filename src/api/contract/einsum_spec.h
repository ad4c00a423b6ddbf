/* Reads an einsum spec against its operands' shapes. */
#pragma once

#include "api/contract/product.h"

/* Gives each operand's axes their labels, which may repeat, and sets the result's labels and each
   label's dim. An error quotes the spec, and marks the place. */
bool read_einsum_spec(contraction *c, const char *spec, labelled *operands, int64_t count,
                      label_list *result);
