/* Functions of vectors. Include small.h. Strides count elements. NaN wins in every extreme. */

OT_SMALL void ot_vec_load(OT_VEC *v, const OT_REAL *first, int64_t stride) {
  OT_EACH_INDEX (i)
    v->at[i] = first[i * stride];
}

OT_SMALL void ot_vec_store(OT_VEC_IN v, OT_REAL *first, int64_t stride) {
  OT_EACH_INDEX (i)
    first[i * stride] = v.at[i];
}

/* Element by element. */
OT_SMALL OT_VEC ot_vec_add(OT_VEC_IN a, OT_VEC_IN b) { OT_RETURN_VEC(a.at[i] + b.at[i]); }
OT_SMALL OT_VEC ot_vec_subtract(OT_VEC_IN a, OT_VEC_IN b) { OT_RETURN_VEC(a.at[i] - b.at[i]); }
OT_SMALL OT_VEC ot_vec_multiply(OT_VEC_IN a, OT_VEC_IN b) { OT_RETURN_VEC(a.at[i] * b.at[i]); }
OT_SMALL OT_VEC ot_vec_divide(OT_VEC_IN a, OT_VEC_IN b) { OT_RETURN_VEC(a.at[i] / b.at[i]); }
OT_SMALL OT_VEC ot_vec_scale(OT_VEC_IN v, OT_REAL factor) { OT_RETURN_VEC(v.at[i] * factor); }
OT_SMALL OT_VEC ot_vec_add_scalar(OT_VEC_IN v, OT_REAL term) { OT_RETURN_VEC(v.at[i] + term); }
OT_SMALL OT_VEC ot_vec_negative(OT_VEC_IN v) { OT_RETURN_VEC(-v.at[i]); }
OT_SMALL OT_VEC ot_vec_abs(OT_VEC_IN v) { OT_RETURN_VEC(ot_real_abs(v.at[i])); }
OT_SMALL OT_VEC ot_vec_sqrt(OT_VEC_IN v) { OT_RETURN_VEC(ot_real_sqrt(v.at[i])); }

OT_SMALL OT_VEC ot_vec_maximum(OT_VEC_IN a, OT_VEC_IN b) {
  OT_RETURN_VEC(ot_real_maximum(a.at[i], b.at[i]));
}

OT_SMALL OT_VEC ot_vec_minimum(OT_VEC_IN a, OT_VEC_IN b) {
  OT_RETURN_VEC(ot_real_minimum(a.at[i], b.at[i]));
}

#define OT_RETURN_FOLD(of_total_and_x)                                                             \
  OT_REAL total = v.at[0];                                                                         \
  OT_ALWAYS_UNROLL                                                                                 \
  for (int i = 1; i < OT_N; i++) {                                                                 \
    OT_REAL x = v.at[i];                                                                           \
    total = (of_total_and_x);                                                                      \
  }                                                                                                \
  return total

OT_SMALL OT_REAL ot_vec_sum(OT_VEC_IN v) { OT_RETURN_FOLD(total + x); }
OT_SMALL OT_REAL ot_vec_prod(OT_VEC_IN v) { OT_RETURN_FOLD((total * x)); }
OT_SMALL OT_REAL ot_vec_max(OT_VEC_IN v) { OT_RETURN_FOLD(ot_real_maximum(total, x)); }
OT_SMALL OT_REAL ot_vec_min(OT_VEC_IN v) { OT_RETURN_FOLD(ot_real_minimum(total, x)); }
OT_SMALL OT_REAL ot_vec_max_abs(OT_VEC_IN v) { OT_RETURN_FOLD(ot_real_larger(total, x)); }
OT_SMALL OT_REAL ot_vec_sum_abs(OT_VEC_IN v) { return ot_vec_sum(ot_vec_abs(v)); }
OT_SMALL OT_REAL ot_vec_mean(OT_VEC_IN v) { return ot_vec_sum(v) / OT_N; }

#undef OT_RETURN_FOLD

OT_SMALL OT_REAL ot_vec_dot(OT_VEC_IN a, OT_VEC_IN b) {
#pragma clang fp contract(on)
  OT_REAL total = a.at[0] * b.at[0];
  OT_ALWAYS_UNROLL
  for (int i = 1; i < OT_N; i++)
    total += a.at[i] * b.at[i];
  return total;
}

OT_SMALL OT_REAL ot_vec_squared_norm(OT_VEC_IN v) { return ot_vec_dot(v, v); }

/* The Euclidean length. Its squares neither overflow nor vanish. */
OT_SMALL OT_REAL ot_vec_norm(OT_VEC_IN v) {
  int e = ot_real_exponent(ot_vec_max_abs(v));
  OT_VEC scaled = ot_vec_scale(v, ot_real_shifted((OT_REAL)1, -e));
  return ot_real_shifted(ot_real_sqrt(ot_vec_squared_norm(scaled)), e);
}

/* Zero stays zero. */
OT_SMALL OT_VEC ot_vec_normalize(OT_VEC_IN v) {
  OT_VEC scaled =
      ot_vec_scale(v, ot_real_shifted((OT_REAL)1, -ot_real_exponent(ot_vec_max_abs(v))));
  OT_REAL square = ot_vec_squared_norm(scaled);
  return ot_vec_scale(scaled, square == 0 ? 1 : 1 / ot_real_sqrt(square));
}

#if OT_N == 3
OT_SMALL OT_VEC ot_vec_cross(OT_VEC_IN a, OT_VEC_IN b) {
  OT_RETURN_VEC(a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3]);
}
#endif

/* Takes the vector as a column, and stores `down` by `across` copies of it. */
OT_SMALL void ot_vec_replicate(OT_VEC_IN v, int64_t down, int64_t across, OT_REAL *first,
                               int64_t row_stride, int64_t column_stride) {
  for (int64_t i = 0; i < down; i++)
    for (int64_t j = 0; j < across; j++)
      ot_vec_store(v, first + i * OT_N * row_stride + j * column_stride, row_stride);
}
