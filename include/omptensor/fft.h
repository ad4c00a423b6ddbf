/* Discrete Fourier transforms of any length, as NumPy's fftn and its kin. They take OT_ALL_AXES.
   Halves are transformed as f32. */
#ifndef OMPTENSOR_FFT_H
#define OMPTENSOR_FFT_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Which direction is divided by the count of elements. With ORTHO both are, by its root. */
typedef int32_t ot_fft_norm;
enum { OT_NORM_BACKWARD = 0, OT_NORM_ORTHO = 1, OT_NORM_FORWARD = 2 };

typedef struct ot_fft_options {
  /* Of the transform on each listed axis, which is cut or padded with zeros to match. NULL, or an
     entry of 0, means the axis's own. */
  const int64_t *lengths;
  ot_fft_norm norm;
} ot_fft_options;

/* `x` is complex or a real float, and the result complex. */
ot_tensor *ot_fft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                  const ot_fft_options *options);
ot_tensor *ot_ifft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                   const ot_fft_options *options);
/* For real floats. The last listed axis keeps only its first n / 2 + 1 frequencies. */
ot_tensor *ot_rfft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                   const ot_fft_options *options);
/* Its inverse, whose result is real. By default the last listed axis, of size m, gets 2 (m - 1). */
ot_tensor *ot_irfft(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count,
                    const ot_fft_options *options);

/* Move frequency 0 to the middle, and back. */
ot_tensor *ot_fftshift(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count);
ot_tensor *ot_ifftshift(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count);
/* The frequencies of ot_fft and of ot_rfft, for `n` samples that are `spacing` apart, in a real
   float dtype. */
ot_tensor *ot_fftfreq(ot_scope *s, int64_t n, double spacing, ot_dtype dtype);
ot_tensor *ot_rfftfreq(ot_scope *s, int64_t n, double spacing, ot_dtype dtype);

OT_END_C

#endif
