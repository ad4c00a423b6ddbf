/* Launches a formula that stores its results. */
#pragma once

#include "kernels/fused/form.h"

/* The formula has its expression and its program. An output may overlap an input only if both have
   the same layout, and the expression is_in_place. */
bool launch_map(stream *s, formula *f, failure *error);

/* Two of its steps, for a formula that is laid out and fits one launch. */
form_request encode_map(formula *f);
bool launch_map_form(stream *s, formula *f, const form *chosen, failure *error);
