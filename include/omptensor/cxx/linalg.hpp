/* Linear algebra. Several results come in the order of the C call's. */
#ifndef OMPTENSOR_CXX_LINALG_HPP
#define OMPTENSOR_CXX_LINALG_HPP

#include <omptensor/cxx/tensor.hpp>

namespace ot {

inline std::array<tensor, 2> eigh(operand x) {
  return detail::apply_for<2>(
      [](ot_scope *s, ot_tensor **r, ot_tensor *own) { ot_eigh(s, own, r, r + 1); }, x);
}

inline std::array<tensor, 3> svd(operand x, uint32_t flags = 0) {
  return detail::apply_for<3>(
      [&](ot_scope *s, ot_tensor **r, ot_tensor *own) { ot_svd(s, own, flags, r, r + 1, r + 2); },
      x);
}

inline std::array<tensor, 2> qr(operand x, uint32_t flags = 0) {
  return detail::apply_for<2>(
      [&](ot_scope *s, ot_tensor **r, ot_tensor *own) { ot_qr(s, own, flags, r, r + 1); }, x);
}

inline std::array<tensor, 2> slogdet(operand x) {
  return detail::apply_for<2>(
      [](ot_scope *s, ot_tensor **r, ot_tensor *own) { ot_slogdet(s, own, r, r + 1); }, x);
}

inline tensor eigvalsh(operand x) { return detail::apply(ot_eigvalsh, x); }
inline tensor svdvals(operand x) { return detail::apply(ot_svdvals, x); }
inline tensor det(operand x) { return detail::apply(ot_det, x); }
inline tensor inv(operand x) { return detail::apply(ot_inv, x); }
inline tensor solve(operand a, operand b) { return detail::apply(ot_solve, a, b); }

inline tensor solve_triangular(operand a, operand b, uint32_t flags = 0) {
  return detail::apply([&](auto... given) { return ot_solve_triangular(given..., flags); }, a, b);
}

inline tensor cholesky(operand x, uint32_t flags = 0) {
  return detail::apply([&](auto... given) { return ot_cholesky(given..., flags); }, x);
}

inline tensor pinv(operand x, double rtol = -1) {
  return detail::apply([&](auto... given) { return ot_pinv(given..., rtol); }, x);
}

inline tensor lstsq(operand a, operand b, double rtol = -1) {
  return detail::apply([&](auto... given) { return ot_lstsq(given..., rtol); }, a, b);
}

} // namespace ot

#endif
