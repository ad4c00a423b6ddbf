/* Ops that slide a window over a tensor: convolution and patches. */
#ifndef OMPTENSOR_WINDOWS_H
#define OMPTENSOR_WINDOWS_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Padding is zeros. */
typedef int32_t ot_padding;
enum {
  OT_PADDING_VALID = 0, /* none */
  OT_PADDING_SAME = 1,  /* for ceil(dim / stride) positions; an odd element goes at the end */
  OT_PADDING_EXPLICIT = 2
};

/* Zero is each field's default, and NULL gives all defaults. Each array has an entry for each axis
   of the window, and is read during the call. */
typedef struct ot_convolve_options {
  int64_t size; /* sizeof(ot_convolve_options) */
  ot_padding padding;
  int32_t flip;             /* nonzero reverses the window on all its axes */
  const int64_t *widths;    /* for explicit padding only: pairs (before, after) */
  const int64_t *strides;   /* between positions of the window */
  const int64_t *dilations; /* between its elements */
} ot_convolve_options;

/* Slides axis i of `kernel` along axes[i] of `x`; the other axes are a batch. On one axis,

     result[i] = sum over j of x[i * stride + j * dilation - before] * kernel[j]

   and the length is (before + dim + after - span) / stride + 1, rounded down, where the span is
   (size - 1) * dilation + 1. A span one beyond the padded dim gives length 0; more is an error. The
   operands share a dtype, any but bool. f16 and bf16 are summed in f32; integers wrap. */
ot_tensor *ot_convolve(ot_scope *s, ot_tensor *x, ot_tensor *kernel, const int64_t *axes,
                       int64_t count, const ot_convolve_options *options);

/* A view in which axes[i] counts the positions of a window of sizes[i], whose own axes come last.
   With padding it is a read-only view of a padded copy. */
ot_tensor *ot_sliding_window_view(ot_scope *s, ot_tensor *x, const int64_t *axes,
                                  const int64_t *sizes, int64_t count,
                                  const ot_convolve_options *options);

/* These copy every position of a window, in row-major order, as Eigen does for row-major tensors.

     patches         (d0, d1, ...)            to  (positions, sizes...)
     image patches   (..., y, x, channels)    to  (..., positions, sizes[0], sizes[1], channels)
     volume patches  (..., z, y, x, channels) to  (..., positions, sizes..., channels)          */
ot_tensor *ot_extract_patches(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count,
                              const ot_convolve_options *options);
ot_tensor *ot_extract_image_patches(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count,
                                    const ot_convolve_options *options);
ot_tensor *ot_extract_volume_patches(ot_scope *s, ot_tensor *x, const int64_t *sizes, int64_t count,
                                     const ot_convolve_options *options);

OT_END_C

#endif
