// Eigen Tensor's side of eigen_gpu.py. Operands are dense vectors on the current device.
#define EIGEN_USE_GPU
#include <string>
#include <unsupported/Eigen/CXX11/Tensor>

namespace {

// Eigen's kernels are quickest with 32-bit indices.
template <typename T>
using Map = Eigen::TensorMap<Eigen::Tensor<T, 1, Eigen::RowMajor, int>, Eigen::Aligned16>;

struct Call {
  const Eigen::GpuDevice &device;
  void *const *operands;
  void *out;
  int count;

  template <typename T> Map<T> operand(int i) const {
    return Map<T>(static_cast<T *>(operands[i]), count);
  }
  template <typename Expression> bool store(const Expression &value) const {
    using T = std::remove_const_t<typename Expression::Scalar>;
    Map<T>(static_cast<T *>(out), count).device(device) = value;
    return true;
  }
};

template <typename T> bool run_special(const std::string &op, const Call &call) {
  const Map<T> a = call.operand<T>(0), b = call.operand<T>(1), c = call.operand<T>(2);
  return (op == "lgamma" && call.store(a.lgamma())) ||
         (op == "digamma" && call.store(a.digamma())) || (op == "zeta" && call.store(a.zeta(b))) ||
         (op == "polygamma" && call.store(a.polygamma(b))) ||
         (op == "igamma" && call.store(a.igamma(b))) ||
         (op == "igammac" && call.store(a.igammac(b))) ||
         (op == "igamma_der_a" && call.store(a.igamma_der_a(b))) ||
         (op == "gamma_sample_der_alpha" && call.store(a.gamma_sample_der_alpha(b))) ||
         (op == "erf" && call.store(a.erf())) || (op == "erfc" && call.store(a.erfc())) ||
         (op == "ndtri" && call.store(a.ndtri())) ||
         (op == "betainc" && call.store(Eigen::betainc(a, b, c))) ||
         (op == "bessel_i0e" && call.store(a.bessel_i0e())) ||
         (op == "bessel_i1e" && call.store(a.bessel_i1e())) ||
         (op == "cast to f16" && call.store(a.template cast<Eigen::half>()));
}

bool run_half(const std::string &op, const Call &call) {
  const auto a = call.operand<Eigen::half>(0), b = call.operand<Eigen::half>(1);
  return (op == "add" && call.store(a + b)) || (op == "subtract" && call.store(a - b)) ||
         (op == "multiply" && call.store(a * b)) || (op == "divide" && call.store(a / b)) ||
         (op == "negative" && call.store(-a)) || (op == "abs" && call.store(a.abs())) ||
         (op == "sqrt" && call.store(a.sqrt())) || (op == "rsqrt" && call.store(a.rsqrt())) ||
         (op == "exp" && call.store(a.exp())) || (op == "expm1" && call.store(a.expm1())) ||
         (op == "log" && call.store(a.log())) || (op == "log1p" && call.store(a.log1p())) ||
         (op == "tanh" && call.store(a.tanh())) || (op == "isnan" && call.store((a.isnan)())) ||
         (op == "cast to f32" && call.store(a.cast<float>()));
}

} // namespace

// Queues the op on three operands, of which those that it does not read may be null. `width` is the
// size of their element. Returns whether the op is known and was launched.
extern "C" bool eigen_gpu_run(const char *op, int width, void *const *operands, void *out,
                              int count) {
  static Eigen::GpuStreamDevice stream;
  const Eigen::GpuDevice device(&stream);
  const Call call{device, operands, out, count};
  const bool known = width == 2   ? run_half(op, call)
                     : width == 4 ? run_special<float>(op, call)
                                  : run_special<double>(op, call);
  return known && cudaGetLastError() == cudaSuccess;
}
