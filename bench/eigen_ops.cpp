// Eigen Tensor's side of cpu.py, on a pool of threads. Operands are row-major f32 matrices.
#define EIGEN_USE_THREADS
#include <string>
#include <unsupported/Eigen/CXX11/Tensor>

template <typename T, int rank>
using Map = Eigen::TensorMap<Eigen::Tensor<T, rank, Eigen::RowMajor>, Eigen::Aligned16>;
template <int count> using Indices = Eigen::array<Eigen::Index, count>;

// `b` has the shape of `a`, or holds the taps. Returns whether Eigen has the op.
extern "C" bool eigen_run(const char *name, int threads, float *a_data, float *b_data, void *out,
                          Eigen::Index rows, Eigen::Index columns) {
  static Eigen::ThreadPool pool(threads);
  const Eigen::ThreadPoolDevice device(&pool, threads);
  const std::string op = name;
  const Map<float, 2> a(a_data, rows, columns), b(b_data, rows, columns);
  auto *floats = static_cast<float *>(out);
  const auto matrix = [&](Eigen::Index m, Eigen::Index n) { return Map<float, 2>(floats, m, n); };
  const int axis = op.back() == '1';
  const Eigen::Index kept = axis ? rows : columns;
  if (op == "concat")
    matrix(rows, 2 * columns).device(device) = a.concatenate(b, 1);
  else if (op == "transpose")
    matrix(columns, rows).device(device) = a.shuffle(Indices<2>{1, 0});
  else if (op == "cast")
    Map<Eigen::half, 2>(static_cast<Eigen::half *>(out), rows, columns).device(device) =
        a.cast<Eigen::half>();
  else if (op == "add")
    matrix(rows, columns).device(device) = a + b;
  else if (op == "chain")
    matrix(rows, columns).device(device) = ((a * b + 0.5F) * a - b).tanh() * a + 0.5F;
  else if (op == "sum")
    Map<float, 0>(floats).device(device) = a.sum();
  else if (op == "sum0" || op == "sum1")
    Map<float, 1>(floats, kept).device(device) = a.sum(Indices<1>{axis});
  else if (op == "argmax0" || op == "argmax1")
    Map<Eigen::Index, 1>(static_cast<Eigen::Index *>(out), kept).device(device) = a.argmax(axis);
  else if (op == "scan0" || op == "scan1")
    matrix(rows, columns).device(device) = a.cumsum(axis);
  else if (op == "taps1")
    matrix(rows, columns - 6).device(device) = a.convolve(Map<float, 1>(b_data, 7), Indices<1>{1});
  else if (op == "taps")
    matrix(rows - 4, columns - 4).device(device) =
        a.convolve(Map<float, 2>(b_data, 5, 5), Indices<2>{0, 1});
  else
    return false;
  return true;
}
