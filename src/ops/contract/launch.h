/* Chooses how a product runs, and launches it. */
#pragma once

#include "ops/contract/product_plan.h"
#include "stream.h"

/* The result is not empty. The groups are in any order, and are changed. */
bool launch_product(stream *s, product *p, bool allows_tf32, failure *error);
