/* A tensor's handle, with its views, reductions and reads. */
#ifndef OMPTENSOR_CXX_TENSOR_HPP
#define OMPTENSOR_CXX_TENSOR_HPP

#include <array>
#include <complex>
#include <omptensor/cxx/queue.hpp>
#include <optional>
#include <ostream>
#include <type_traits>
#include <utility>
#include <vector>

namespace ot {

using list = std::vector<int64_t>;

template <typename T> constexpr ot_dtype dtype_of() {
  if constexpr (std::is_same_v<T, bool>)
    return OT_BOOL;
  else if constexpr (std::is_integral_v<T>)
    return (std::is_signed_v<T> ? OT_I8 : OT_U8) + (sizeof(T) > 1) + (sizeof(T) > 2) +
           (sizeof(T) > 4);
  else if constexpr (std::is_same_v<T, ot_f16> || std::is_same_v<T, ot_bf16>)
    return std::is_same_v<T, ot_f16> ? OT_F16 : OT_BF16;
  else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>)
    return std::is_same_v<T, float> ? OT_F32 : OT_F64;
  else if constexpr (std::is_same_v<T, std::complex<float>>)
    return OT_C64;
  else {
    static_assert(std::is_same_v<T, std::complex<double>>, "no dtype holds this type");
    return OT_C128;
  }
}

/* The axes of a reduction: one, a list, or by default all. */
class axes {
public:
  axes() = default;
  axes(int64_t axis) : chosen_(list{axis}) {}
  axes(std::initializer_list<int64_t> chosen) : chosen_(chosen) {}
  axes(list chosen) : chosen_(std::move(chosen)) {}
  const int64_t *data() const { return chosen_ ? chosen_->data() : nullptr; }
  int64_t size() const { return chosen_ ? static_cast<int64_t>(chosen_->size()) : -1; }

private:
  std::optional<list> chosen_;
};

/* A list, as the C interface's two arguments. */
#define OT_SPREAD(items) (items).data(), static_cast<int64_t>((items).size())

/* A write evaluates every result that has a handle. So a temporary lets go of its own as soon as it
   has been used, and not at the end of the statement. */
#define OT_METHOD(name, parameters, ...)                                                           \
  tensor name parameters const & { return apply(OT_CALL(name, __VA_ARGS__)); }                     \
  tensor name parameters && { return tensor(std::move(*this)).apply(OT_CALL(name, __VA_ARGS__)); }
#define OT_CALL(name, ...)                                                                         \
  [&](ot_scope *s, ot_tensor *self) { return ot_##name(s, self, __VA_ARGS__); }

class operand;

/* Copies share one tensor, as copies of a std::shared_ptr do; copy() makes another. */
class tensor {
public:
  tensor() : queue_(nullptr, 0) {}
  tensor(const tensor &other) : queue_(other.queue_), handle_(ot_retain(other.handle_)) {}
  tensor(tensor &&other) noexcept
      : queue_(std::move(other.queue_)), handle_(std::exchange(other.handle_, nullptr)) {}
  /* Assigning to a view would only rebind a temporary; use assign. */
  tensor &operator=(tensor other) & noexcept {
    std::swap(queue_, other.queue_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~tensor() { ot_release(handle_); }

  /* The result of `call`, which gets a scope for the C interface. */
  template <typename Call> static tensor make(const ot::queue &q, Call &&call) {
    scope s(q.get());
    tensor result;
    result.queue_ = q;
    result.handle_ = ot_retain(call(static_cast<ot_scope *>(s)));
    s.check();
    return result;
  }

  ot_tensor *get() const noexcept { return handle_; }
  const ot::queue &queue() const noexcept { return queue_; }
  ot_dtype dtype() const { return ot_dtype_of(handle_); }
  int64_t rank() const { return ot_rank(handle_); }
  int64_t size() const { return ot_size(handle_); }
  int64_t dim(int64_t axis) const { return ot_dim(handle_, axis); }
  list shape() const {
    list dims;
    for (int64_t axis = 0; axis < rank(); axis++)
      dims.push_back(dim(axis));
    return dims;
  }

  OT_METHOD(reshape, (const list &dims), OT_SPREAD(dims))
  OT_METHOD(permute_dims, (const list &order), OT_SPREAD(order))
  OT_METHOD(flip, (const axes &along = axes()), OT_SPREAD(along))
  OT_METHOD(slice, (int64_t axis, int64_t start, int64_t stop = OT_END, int64_t step = 1), axis,
            start, stop, step)
  OT_METHOD(section, (const list &starts, const list &stops), starts.data(), stops.data(),
            count_bounds(starts, stops))
  OT_METHOD(chip, (int64_t axis, int64_t index), axis, index)
  OT_METHOD(broadcast_to, (const list &dims), OT_SPREAD(dims))
  OT_METHOD(diagonal, (int64_t offset = 0, int64_t axis1 = 0, int64_t axis2 = 1), offset, axis1,
            axis2)
  OT_METHOD(squeeze, (const axes &along = axes()), OT_SPREAD(along))
  OT_METHOD(expand_dims, (int64_t axis), axis)

  OT_METHOD(cast, (ot_dtype to), to)
  OT_METHOD(tile, (const list &repetitions), OT_SPREAD(repetitions))
  OT_METHOD(pad, (const list &widths), OT_SPREAD(widths), ot_scalar_int(s, 0))
  OT_METHOD(pad_with, (const list &widths, ot_pad_mode mode), OT_SPREAD(widths), mode)
  OT_METHOD(roll, (int64_t shift, int64_t axis), &shift, 1, &axis, 1)
  OT_METHOD(inflate, (const list &strides), OT_SPREAD(strides))

#define OT_REDUCTION(name)                                                                         \
  OT_METHOD(name, (const axes &along = axes(), uint32_t flags = 0), OT_SPREAD(along), flags)
  OT_REDUCTION(sum)
  OT_REDUCTION(prod)
  OT_REDUCTION(mean)
  OT_REDUCTION(max)
  OT_REDUCTION(min)
  OT_REDUCTION(all)
  OT_REDUCTION(any)
  OT_REDUCTION(count_nonzero)
  OT_REDUCTION(logsumexp)
  OT_REDUCTION(trace)
  OT_REDUCTION(median)
#undef OT_REDUCTION
  OT_METHOD(var, (const axes &along = axes(), uint32_t flags = 0, double correction = 0),
            OT_SPREAD(along), correction, flags)
  OT_METHOD(std, (const axes &along = axes(), uint32_t flags = 0, double correction = 0),
            OT_SPREAD(along), correction, flags)
  OT_METHOD(vector_norm, (const axes &along = axes(), uint32_t flags = 0, double order = 2),
            OT_SPREAD(along), order, flags)
  OT_METHOD(argmax, (int64_t axis, uint32_t flags = 0), axis, flags)
  OT_METHOD(argmin, (int64_t axis, uint32_t flags = 0), axis, flags)
  OT_METHOD(cumulative_sum, (int64_t axis, uint32_t flags = 0), axis, flags)
  OT_METHOD(cumulative_prod, (int64_t axis, uint32_t flags = 0), axis, flags)
  OT_METHOD(quantile,
            (const std::vector<double> &fractions, const axes &along = axes(), uint32_t flags = 0),
            OT_SPREAD(fractions), OT_SPREAD(along), flags)
  OT_METHOD(sort, (int64_t axis = -1, uint32_t flags = 0), axis, flags)
  OT_METHOD(argsort, (int64_t axis = -1, uint32_t flags = 0), axis, flags)
  OT_METHOD(softmax, (int64_t axis = -1), axis)
  OT_METHOD(log_softmax, (int64_t axis = -1), axis)

  tensor copy() const & { return apply(ot_copy); }
  tensor copy() && { return tensor(std::move(*this)).apply(ot_copy); }
#define OT_UNARY(name)                                                                             \
  tensor name() const & { return apply(ot_##name); }                                               \
  tensor name() && { return tensor(std::move(*this)).apply(ot_##name); }
#define OT_BINARY(name)
#define OT_TERNARY(name)
#include <omptensor/cxx/operations.inc>
#undef OT_UNARY
#undef OT_BINARY
#undef OT_TERNARY

  /* Writes into its memory, which may be another tensor's. */
  void assign(operand source) const;

  /* These wait for the device. */
  double item() const { return read(ot_item); }
  int64_t item_int() const { return read(ot_item_int); }
  /* In row-major order. `T` must be its dtype. */
  template <typename T> void to_host(T *data, size_t count) const {
    if (handle_ && dtype() != dtype_of<T>())
      throw error(OT_BAD_ARGUMENT, std::string("to_host: the tensor is ") + ot_dtype_name(dtype()) +
                                       ", and not " + ot_dtype_name(dtype_of<T>()));
    read(
        [&](ot_scope *s, ot_tensor *self) { return ot_to_host(s, self, data, count * sizeof(T)); });
  }
  template <typename T> std::vector<T> to_vector() const {
    std::vector<T> values(handle_ ? static_cast<size_t>(size()) : 0);
    to_host(values.data(), values.size());
    return values;
  }

  friend std::ostream &operator<<(std::ostream &out, const tensor &shown) {
    scope s(shown.queue_.get());
    const char *text = ot_format(s, shown.handle_);
    s.check();
    return out << text;
  }

private:
  template <typename Call> tensor apply(Call &&call) const {
    return make(queue_, [&](ot_scope *s) { return call(s, handle_); });
  }

  template <typename Call>
  std::invoke_result_t<Call, ot_scope *, ot_tensor *> read(Call &&call) const {
    scope s(queue_.get());
    auto result = call(s, handle_);
    s.check();
    return result;
  }

  static int64_t count_bounds(const list &starts, const list &stops) {
    if (starts.size() != stops.size())
      throw error(OT_BAD_ARGUMENT, "section: the counts of starts and stops differ");
    return static_cast<int64_t>(starts.size());
  }

  ot::queue queue_;
  ot_tensor *handle_ = nullptr;
};

#undef OT_METHOD
#undef OT_CALL

/* A tensor, or a number that takes the dtype of the tensors beside it. */
class operand {
public:
  operand(tensor x) : tensor_(std::move(x)) {}
  template <typename T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
  operand(T value) : real_(static_cast<double>(value)) {}
  template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  operand(T value) : integer_(static_cast<int64_t>(value)) {
    if (value > T(0) && *integer_ < 0)
      throw error(OT_BAD_ARGUMENT, "an integer beside a tensor must be below 2^63");
  }

  const ot::queue &queue() const noexcept { return tensor_.queue(); }
  ot_tensor *in(ot_scope *s) const {
    return real_ ? ot_scalar(s, *real_) : integer_ ? ot_scalar_int(s, *integer_) : tensor_.get();
  }
  /* The same, after which only the scope holds it. */
  ot_tensor *give_to(ot_scope *s) {
    ot_tensor *x = tensor_.get() ? ot_section(s, tensor_.get(), nullptr, nullptr, 0) : in(s);
    release();
    return x;
  }
  void release() noexcept { tensor_ = tensor(); }

private:
  tensor tensor_;
  std::optional<double> real_;
  std::optional<int64_t> integer_;
};

inline void tensor::assign(operand source) const {
  read([&](ot_scope *s, ot_tensor *self) { return ot_assign(s, self, source.give_to(s)); });
}

namespace detail {

/* Calls `call` with a scope and the operands' tensors, and lets go of those. */
template <typename Call, typename... Operands> tensor apply(Call &&call, Operands &...operands) {
  const queue *q = nullptr;
  ((q = q && q->get() ? q : &operands.queue()), ...);
  tensor result = tensor::make(*q, [&](ot_scope *s) { return call(s, operands.in(s)...); });
  (operands.release(), ...);
  return result;
}

/* The same for a call that fills N results, which it gets after the scope. */
template <size_t N, typename Call, typename... Others>
std::array<tensor, N> apply_for(Call &&call, operand &first, Others &...others) {
  scope s(first.queue().get());
  ot_tensor *made[N] = {};
  call(static_cast<ot_scope *>(s), made, first.in(s), others.in(s)...);
  s.check();
  std::array<tensor, N> results;
  for (size_t i = 0; i < N; i++)
    results[i] = tensor::make(first.queue(), [&](ot_scope *) { return made[i]; });
  (first.release(), ..., others.release());
  return results;
}

/* The same for a write. */
template <typename Call, typename... Operands>
void write(Call &&call, const tensor &destination, Operands &...operands) {
  scope s(destination.queue().get());
  call(static_cast<ot_scope *>(s), destination.get(), operands.give_to(s)...);
  s.check();
}

} // namespace detail
} // namespace ot

#endif
