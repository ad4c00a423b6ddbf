/* Sorting, selecting and scattering. */
#ifndef OMPTENSOR_CXX_SORTING_HPP
#define OMPTENSOR_CXX_SORTING_HPP

#include <omptensor/cxx/tensor.hpp>

namespace ot {

/* The values and their indices. */
inline std::array<tensor, 2> top_k(operand x, int64_t k, int64_t axis = -1, uint32_t flags = 0) {
  return detail::apply_for<2>([&](ot_scope *s, ot_tensor **r,
                                  ot_tensor *own) { ot_top_k(s, own, k, axis, flags, r, r + 1); },
                              x);
}

/* The values, their first positions, the inverse and the counts. */
inline std::array<tensor, 4> unique(operand x) {
  return detail::apply_for<4>(
      [](ot_scope *s, ot_tensor **r, ot_tensor *own) { ot_unique(s, own, r, r + 1, r + 2, r + 3); },
      x);
}

inline tensor searchsorted(operand sorted, operand values, uint32_t flags = 0) {
  return detail::apply([&](auto... given) { return ot_searchsorted(given..., flags); }, sorted,
                       values);
}

inline tensor nonzero(operand x) { return detail::apply(ot_nonzero, x); }
inline tensor compress(operand x, operand mask) { return detail::apply(ot_compress, x, mask); }

inline tensor repeat(operand x, operand repeats, int64_t axis) {
  return detail::apply([&](auto... given) { return ot_repeat(given..., axis); }, x, repeats);
}

inline void assign_masked(const tensor &destination, operand mask, operand source) {
  detail::write(ot_assign_masked, destination, mask, source);
}

inline void scatter(const tensor &destination, operand indices, operand updates, int64_t axis = 0,
                    ot_combine combine = OT_COMBINE_SET, uint32_t flags = 0) {
  detail::write([&](auto... given) { ot_scatter(given..., axis, combine, flags); }, destination,
                indices, updates);
}

inline void scatter_along_axis(const tensor &destination, operand indices, operand updates,
                               int64_t axis = -1, ot_combine combine = OT_COMBINE_SET,
                               uint32_t flags = 0) {
  detail::write([&](auto... given) { ot_scatter_along_axis(given..., axis, combine, flags); },
                destination, indices, updates);
}

/* An empty `weights` counts. */
inline tensor bincount(operand indices, int64_t bins, operand weights = tensor(),
                       uint32_t flags = 0) {
  return detail::apply([&](auto... given) { return ot_bincount(given..., bins, flags); }, indices,
                       weights);
}

inline tensor histogram(operand x, double low, double high, int64_t bins,
                        operand weights = tensor(), uint32_t flags = 0) {
  return detail::apply(
      [&](auto... given) { return ot_histogram(given..., low, high, bins, flags); }, x, weights);
}

inline tensor segment_reduce(operand x, operand offsets, ot_combine combine = OT_COMBINE_ADD) {
  return detail::apply([&](auto... given) { return ot_segment_reduce(given..., combine); }, x,
                       offsets);
}

} // namespace ot

#endif
