/* The special functions. apply.h instantiates it for each precision. Ops that share code share a
   call, since each call is inlined. */

OUTLINED_IF_INTERPRETED OT_REAL OT_F(special_op)(operation op, OT_REAL a, OT_REAL b, OT_REAL c) {
  switch (op) {
  case OP_LGAMMA: return OT_F(lgamma)(a);
  case OP_DIGAMMA:
  case OP_POLYGAMMA: return OT_F(polygamma)(op == OP_DIGAMMA ? 0 : a, op == OP_DIGAMMA ? a : b);
  case OP_ZETA: return OT_F(zeta)(a, b);
  case OP_ERF: return OT_F(erf)(a);
  case OP_ERFC: return OT_F(erfc)(a);
  case OP_ERFINV: return OT_F(erfinv)(a);
  case OP_NDTRI: return OT_F(ndtri)(a);
  case OP_IGAMMA:
  case OP_IGAMMAC: return OT_F(incomplete_gamma)(a, b, op == OP_IGAMMAC);
  case OP_IGAMMA_DER_A: return OT_F(igamma_der_a)(a, b);
  case OP_GAMMA_SAMPLE_DER_ALPHA: return OT_F(gamma_sample_der_alpha)(a, b);
  case OP_BETAINC: return OT_F(betainc)(a, b, c);
  case OP_BESSEL_I0:
  case OP_BESSEL_I0E:
  case OP_BESSEL_I1:
  case OP_BESSEL_I1E:
    return OT_F(bessel_i)(op >= OP_BESSEL_I1, op == OP_BESSEL_I0E || op == OP_BESSEL_I1E, a);
  case OP_BESSEL_K0:
  case OP_BESSEL_K0E:
  case OP_BESSEL_K1:
  case OP_BESSEL_K1E:
    return OT_F(bessel_k)(op >= OP_BESSEL_K1, op == OP_BESSEL_K0E || op == OP_BESSEL_K1E, a);
  case OP_BESSEL_J0:
  case OP_BESSEL_J1:
  case OP_BESSEL_Y0:
  case OP_BESSEL_Y1:
    return OT_F(bessel_jy)(op == OP_BESSEL_J1 || op == OP_BESSEL_Y1, op >= OP_BESSEL_Y0, a);
  default: OP_IS_NOT_DEFINED();
  }
}
