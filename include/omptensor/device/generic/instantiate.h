/* Includes the file named by OT_GENERIC for f64, and then for f32, with these defined:

     OT_REAL, OT_WORD     the float, and the unsigned integer of its size
     OT_COMPLEX           ot_c128 or ot_c64
     OT_F(exp)            ot_exp_f64 or ot_exp_f32
     OT_C(exp)            ot_exp_c128 or ot_exp_c64
     OT_PICK(f32, f64)    the one for this precision

   It has no guard, and undefines OT_GENERIC. */

#define OT_REAL OT_PICK(float, double)

#ifndef OT_FRACTION_BITS
#define OT_WORD OT_PICK(uint32_t, uint64_t)
#define OT_COMPLEX OT_PICK(ot_c64, ot_c128)
#define OT_F(name) OT_PICK(ot_##name##_f32, ot_##name##_f64)
#define OT_C(name) OT_PICK(ot_##name##_c64, ot_##name##_c128)

#define OT_FRACTION_BITS OT_PICK(23, 52)
#define OT_BIAS OT_PICK(127, 1023)
#define OT_EPSILON OT_PICK(0x1p-23F, 0x1p-52)
/* Adding it rounds to an integer, which lands in the sum's low bits. */
#define OT_ROUNDER OT_PICK(0x1.8p23F, 0x1.8p52)

/* A constant, rounded to this precision. */
#define OT_K(value) ((OT_REAL)(value))
#define OT_BITS(x) OT_BITCAST(OT_WORD, OT_K(x))
#define OT_OF_BITS(bits) OT_BITCAST(OT_REAL, (OT_WORD)(bits))

#define OT_ABS OT_PICK(__builtin_fabsf, __builtin_fabs)
#define OT_COPYSIGN OT_PICK(__builtin_copysignf, __builtin_copysign)
#define OT_FLOOR OT_PICK(__builtin_floorf, __builtin_floor)
#define OT_FMA OT_PICK(__builtin_fmaf, __builtin_fma)
#define OT_RINT OT_PICK(__builtin_rintf, __builtin_rint)
#define OT_SQRT OT_PICK(__builtin_sqrtf, __builtin_sqrt)
/* To about an ulp, where the number and its reciprocal are normal. */
#define OT_RECIPROCAL OT_PICK(ot_fast_reciprocal, ot_fast_reciprocal_f64)
#endif

#pragma omp begin declare target

#define OT_PICK(f32, f64) f64
#include OT_GENERIC
#undef OT_PICK

#define OT_PICK(f32, f64) f32
#include OT_GENERIC
#undef OT_PICK

#pragma omp end declare target

#undef OT_REAL
#undef OT_GENERIC
