/* Vectors and square matrices of 2, 3 or 4 floats or doubles, for target regions and host code.

     ot_vec2f ot_vec3f ot_vec4f ot_vec2d ot_vec3d ot_vec4d     v.at[i]
     ot_mat2f ot_mat3f ot_mat4f ot_mat2d ot_mat3d ot_mat4d     m.at[row][column]

   They have no padding, so an array of them is a row-major tensor. Each function is overloaded for
   all six, and they stay in registers as long as every index is a constant. The functions are in
   small/vector.h, matrix.h, factor.h and spectral.h, where OT_REAL, OT_VEC and OT_MAT stand for the
   types, and OT_VEC_IN and OT_MAT_IN for parameters that take them. */
#ifndef OMPTENSOR_DEVICE_SMALL_H
#define OMPTENSOR_DEVICE_SMALL_H

#include <omptensor/device/math.h>
#include <omptensor/offload/by_value.h>

/* A scalar function, or a function-like macro, on each element: OT_VEC_APPLY(expf, v). */
#define OT_VEC_APPLY(function, v)                                                                  \
  __extension__({                                                                                  \
    __auto_type ot_vec_ = (v);                                                                     \
    OT_EACH_OF (ot_i_, ot_vec_.at)                                                                 \
      ot_vec_.at[ot_i_] = function(ot_vec_.at[ot_i_]);                                             \
    ot_vec_;                                                                                       \
  })
#define OT_MAT_APPLY(function, m)                                                                  \
  __extension__({                                                                                  \
    __auto_type ot_mat_ = (m);                                                                     \
    OT_EACH_OF (ot_i_, ot_mat_.at)                                                                 \
      OT_EACH_OF (ot_j_, ot_mat_.at)                                                               \
        ot_mat_.at[ot_i_][ot_j_] = function(ot_mat_.at[ot_i_][ot_j_]);                             \
    ot_mat_;                                                                                       \
  })

/* A reduction of vectors, on each row or column: OT_MAT_ROWWISE(ot_vec_sum, m). */
#define OT_MAT_ROWWISE(reduction, m)                                                               \
  __extension__({                                                                                  \
    __auto_type ot_rows_ = (m);                                                                    \
    __auto_type ot_results_ = ot_mat_diagonal(ot_rows_);                                           \
    OT_EACH_OF (ot_row_, ot_results_.at)                                                           \
      ot_results_.at[ot_row_] = reduction(ot_mat_row(ot_rows_, (int)ot_row_));                     \
    ot_results_;                                                                                   \
  })
#define OT_MAT_COLUMNWISE(reduction, m) OT_MAT_ROWWISE(reduction, ot_mat_transpose(m))

#define OT_EACH_OF(i, array)                                                                       \
  OT_ALWAYS_UNROLL                                                                                 \
  for (unsigned i = 0; i < sizeof(array) / sizeof((array)[0]); i++)

/* Jacobi's method needs about 10 for a matrix of 32 x 32. */
enum { OT_MAX_SWEEPS = 40 };
/* Below that of any ratio of two numbers. */
enum { OT_LOWEST_EXPONENT = -4096 };

#define OT_SMALL OT_FORCE_INLINE __attribute__((overloadable))
#define OT_EACH_INDEX(i)                                                                           \
  OT_ALWAYS_UNROLL                                                                                 \
  for (int i = 0; i < OT_N; i++)
#define OT_JOIN_NOW(a, b, c) a##b##c
#define OT_JOIN(a, b, c) OT_JOIN_NOW(a, b, c)
#define OT_VEC OT_JOIN(ot_vec, OT_N, OT_LETTER)
#define OT_MAT OT_JOIN(ot_mat, OT_N, OT_LETTER)
#define OT_VEC_IN OT_JOIN(ot_vec_in, OT_N, OT_LETTER)
#define OT_MAT_IN OT_JOIN(ot_mat_in, OT_N, OT_LETTER)

#pragma omp begin declare target

#define OT_REAL float
#define OT_LETTER f
#define OT_REAL_BITS uint32_t
#define OT_REAL_TRAIT(name) __FLT_##name##__
#include <omptensor/device/small/sizes.h>

#define OT_REAL double
#define OT_LETTER d
#define OT_REAL_BITS uint64_t
#define OT_REAL_TRAIT(name) __DBL_##name##__
#include <omptensor/device/small/sizes.h>

#pragma omp end declare target

#undef OT_SMALL
#undef OT_EACH_INDEX
#undef OT_JOIN_NOW
#undef OT_JOIN
#undef OT_VEC
#undef OT_MAT
#undef OT_VEC_IN
#undef OT_MAT_IN

#endif
