/* The ops that turn random bits into floats. */
#pragma once

#include "base/element.h"

#include <omptensor/device/random.h>

#pragma omp begin declare target

/* `t` is f16, bf16 or f32. */
OT_INLINE float uniform_in_f32(ot_dtype t, element bits) {
  return t == OT_F32   ? ot_uniform_f32((uint32_t)bits.low)
         : t == OT_F16 ? ot_uniform_f16((uint16_t)bits.low)
                       : ot_uniform_bf16((uint16_t)bits.low);
}

OT_INLINE element uniform_real(ot_dtype t, element bits) {
  return t == OT_F64 ? from_f64(ot_uniform_f64(bits.low)) : round_f32(t, uniform_in_f32(t, bits));
}

OT_INLINE element uniform_element(ot_dtype t, element bits) {
  element real = uniform_real(part_dtype(t), bits);
  return is_complex(t) ? make_complex(t, real, uniform_real(part_dtype(t), imaginary_part(t, bits)))
                       : real;
}

/* A half has too few bits of its own: its deviates are those of f32, cast. */
OT_INLINE element normal_element(ot_dtype t, element bits) {
  return t == OT_F64 ? from_f64(ot_normal_f64(bits.low))
                     : from_f32(ot_normal_f32((uint32_t)bits.low));
}

#pragma omp end declare target
