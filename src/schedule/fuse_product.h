/* Finds alpha * product + beta * addend in the graph, so that the product's launch does it all. */
#pragma once

#include "graph/product_node.h"

/* Whether `st` is pending on elementwise nodes of that form, or of a part of it, around a product
   that nothing else needs. The match holds only until something is evaluated. */
bool match_scaled_product(const storage *st, scaled_product *found);
