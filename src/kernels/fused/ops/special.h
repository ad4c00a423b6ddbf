/* The special functions. Ops that share code share a call, since each call is inlined. */
#pragma once

#include "kernels/fused/op_table.h"
#include "kernels/fused/ops/undefined.h"

#include <omptensor/device/bessel.h>
#include <omptensor/device/incomplete_beta.h>

#pragma omp begin declare target

OT_INLINE double special_op_f64(operation op, ot_dtype t, double a, double b, double c) {
  double tolerance = t == OT_F64 ? OT_F64_TOLERANCE : OT_F32_TOLERANCE;
  switch (op) {
  case OP_LGAMMA: return ot_lgamma_f64(a);
  case OP_DIGAMMA:
  case OP_POLYGAMMA: return ot_polygamma_f64(op == OP_DIGAMMA ? 0 : a, op == OP_DIGAMMA ? a : b);
  case OP_ZETA: return ot_zeta_f64(a, b);
  case OP_ERF: return ot_erf_f64(a);
  case OP_ERFC: return ot_erfc_f64(a);
  case OP_ERFINV: return ot_erfinv_f64(a);
  case OP_NDTRI: return ot_ndtri_f64(a);
  case OP_IGAMMA:
  case OP_IGAMMAC: return ot_incomplete_gamma(a, b, op == OP_IGAMMAC, tolerance);
  case OP_IGAMMA_DER_A: return ot_igamma_der_a_f64(a, b);
  case OP_GAMMA_SAMPLE_DER_ALPHA: return ot_gamma_sample_der_alpha_f64(a, b);
  case OP_BETAINC: return ot_incomplete_beta(a, b, c, tolerance);
  case OP_BESSEL_I0:
  case OP_BESSEL_I0E:
  case OP_BESSEL_I1:
  case OP_BESSEL_I1E:
    return ot_bessel_i_f64(op >= OP_BESSEL_I1, op == OP_BESSEL_I0E || op == OP_BESSEL_I1E, a);
  case OP_BESSEL_K0:
  case OP_BESSEL_K0E:
  case OP_BESSEL_K1:
  case OP_BESSEL_K1E:
    return ot_bessel_k_f64(op >= OP_BESSEL_K1, op == OP_BESSEL_K0E || op == OP_BESSEL_K1E, a);
  case OP_BESSEL_J0:
  case OP_BESSEL_J1:
  case OP_BESSEL_Y0:
  case OP_BESSEL_Y1:
    return ot_bessel_jy_f64(op == OP_BESSEL_J1 || op == OP_BESSEL_Y1, op >= OP_BESSEL_Y0, a);
  default: OP_IS_NOT_DEFINED();
  }
}

#pragma omp end declare target
