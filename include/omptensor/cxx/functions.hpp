/* New tensors, and the ops of several. tensor::make reaches any other call of the C interface. */
#ifndef OMPTENSOR_CXX_FUNCTIONS_HPP
#define OMPTENSOR_CXX_FUNCTIONS_HPP

#include <omptensor/cxx/tensor.hpp>

namespace ot {

/* `data` is row-major, and is copied. */
template <typename T> tensor from_host(const queue &q, const T *data, const list &dims) {
  return tensor::make(
      q, [&](ot_scope *s) { return ot_from_host(s, data, dtype_of<T>(), OT_SPREAD(dims)); });
}

template <typename T> tensor from_host(const queue &q, const std::vector<T> &values) {
  return from_host(q, values.data(), {static_cast<int64_t>(values.size())});
}

inline tensor empty(const queue &q, ot_dtype dtype, const list &dims) {
  return tensor::make(q, [&](ot_scope *s) { return ot_empty(s, dtype, OT_SPREAD(dims)); });
}

inline tensor full(const queue &q, double value, ot_dtype dtype, const list &dims) {
  return tensor::make(q, [&](ot_scope *s) { return ot_full(s, value, dtype, OT_SPREAD(dims)); });
}

inline tensor arange(const queue &q, int64_t stop, ot_dtype dtype = OT_I64) {
  return tensor::make(q, [&](ot_scope *s) { return ot_arange_int(s, 0, stop, 1, dtype); });
}

inline tensor linspace(const queue &q, double start, double stop, int64_t count, ot_dtype dtype) {
  return tensor::make(q, [&](ot_scope *s) { return ot_linspace(s, start, stop, count, 0, dtype); });
}

inline tensor random_uniform(const queue &q, uint64_t seed, uint64_t offset, ot_dtype dtype,
                             const list &dims) {
  return tensor::make(
      q, [&](ot_scope *s) { return ot_random_uniform(s, seed, offset, dtype, OT_SPREAD(dims)); });
}

inline tensor random_normal(const queue &q, uint64_t seed, uint64_t offset, ot_dtype dtype,
                            const list &dims) {
  return tensor::make(
      q, [&](ot_scope *s) { return ot_random_normal(s, seed, offset, dtype, OT_SPREAD(dims)); });
}

inline tensor matmul(operand a, operand b, const ot_contract_options *options = nullptr) {
  return detail::apply([&](auto... given) { return ot_matmul(given..., options); }, a, b);
}

inline tensor take(operand x, operand indices, int64_t axis) {
  return detail::apply([&](auto... given) { return ot_take(given..., axis); }, x, indices);
}

inline tensor take_along_axis(operand x, operand indices, int64_t axis) {
  return detail::apply([&](auto... given) { return ot_take_along_axis(given..., axis); }, x,
                       indices);
}

inline tensor convolve(operand x, operand kernel, const list &along,
                       const ot_convolve_options *options = nullptr) {
  return detail::apply(
      [&](auto... given) { return ot_convolve(given..., OT_SPREAD(along), options); }, x, kernel);
}

namespace detail {

inline std::vector<ot_tensor *> handles_of(const std::vector<tensor> &tensors) {
  if (tensors.empty())
    throw error(OT_BAD_ARGUMENT, "the list of tensors is empty");
  std::vector<ot_tensor *> handles;
  handles.reserve(tensors.size());
  for (const tensor &x : tensors)
    handles.push_back(x.get());
  return handles;
}

/* Calls `call` with a scope, the tensors and their count. */
template <typename Call> tensor apply_to_all(const std::vector<tensor> &tensors, Call &&call) {
  std::vector<ot_tensor *> handles = handles_of(tensors);
  return tensor::make(tensors[0].queue(), [&](ot_scope *s) { return call(s, OT_SPREAD(handles)); });
}

} // namespace detail

inline tensor concat(const std::vector<tensor> &pieces, int64_t axis) {
  return detail::apply_to_all(pieces, [&](auto... given) { return ot_concat(given..., axis); });
}

inline tensor pack(const std::vector<tensor> &pieces, int64_t axis) {
  return detail::apply_to_all(pieces, [&](auto... given) { return ot_pack(given..., axis); });
}

inline tensor einsum(const char *spec, const std::vector<tensor> &operands,
                     const ot_contract_options *options = nullptr) {
  return detail::apply_to_all(
      operands, [&](ot_scope *s, auto... given) { return ot_einsum(s, spec, given..., options); });
}

inline void eval(const std::vector<tensor> &tensors) {
  std::vector<ot_tensor *> handles = detail::handles_of(tensors);
  scope s(tensors[0].queue().get());
  ot_eval(s, OT_SPREAD(handles));
  s.check();
}

/* Reads all the sources, and then writes each to its destination. */
inline void assign_all(const std::vector<tensor> &destinations,
                       const std::vector<tensor> &sources) {
  if (sources.size() != destinations.size())
    throw error(OT_BAD_ARGUMENT, "assign_all: the counts of destinations and sources differ");
  std::vector<ot_tensor *> to = detail::handles_of(destinations),
                           from = detail::handles_of(sources);
  scope s(destinations[0].queue().get());
  ot_assign_all(s, to.data(), OT_SPREAD(from));
  s.check();
}

} // namespace ot

#endif
