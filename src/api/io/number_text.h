/* Numbers as NumPy prints them by default. */
#pragma once

#include "base/buffer.h"
#include "base/element.h"

/* How to print the real, or the imaginary, parts of an array so that they line up. */
typedef struct {
  ot_dtype dtype;
  bool always_signed, scientific;
  int left, right; /* characters before and after the point */
  int precision, exponent_digits;
} float_style;

typedef struct {
  ot_dtype dtype;
  int width; /* of an integer or a bool */
  float_style parts[2];
} number_style;

number_style choose_style(ot_dtype dtype, const element *values, size_t count);
void print_number(const number_style *style, element x, buffer *out);
/* A tensor of rank 0 is shown with all the digits that it needs. */
void print_scalar(ot_dtype dtype, element x, buffer *out);
