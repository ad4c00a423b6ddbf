/* Fourier transforms, over the listed axes or all. */
#ifndef OMPTENSOR_CXX_FFT_HPP
#define OMPTENSOR_CXX_FFT_HPP

#include <omptensor/cxx/tensor.hpp>

namespace ot {

#define OT_CXX_TRANSFORM(name)                                                                     \
  inline tensor name(operand x, const axes &along = {}, const ot_fft_options &options = {}) {      \
    return detail::apply(                                                                          \
        [&](auto... given) { return ot_##name(given..., OT_SPREAD(along), &options); }, x);        \
  }
OT_CXX_TRANSFORM(fft)
OT_CXX_TRANSFORM(ifft)
OT_CXX_TRANSFORM(rfft)
OT_CXX_TRANSFORM(irfft)
#undef OT_CXX_TRANSFORM

inline tensor fftshift(operand x, const axes &along = {}) {
  return detail::apply([&](auto... given) { return ot_fftshift(given..., OT_SPREAD(along)); }, x);
}

inline tensor ifftshift(operand x, const axes &along = {}) {
  return detail::apply([&](auto... given) { return ot_ifftshift(given..., OT_SPREAD(along)); }, x);
}

inline tensor fftfreq(const queue &q, int64_t n, double spacing = 1, ot_dtype dtype = OT_F64) {
  return tensor::make(q, [&](ot_scope *s) { return ot_fftfreq(s, n, spacing, dtype); });
}

inline tensor rfftfreq(const queue &q, int64_t n, double spacing = 1, ot_dtype dtype = OT_F64) {
  return tensor::make(q, [&](ot_scope *s) { return ot_rfftfreq(s, n, spacing, dtype); });
}

} // namespace ot

#endif
