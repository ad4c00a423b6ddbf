#pragma once

#include "ops/contract/work.h"

/* Runs any product, by the direct kernel. */
bool launch_direct(product_work *w, product *p);
