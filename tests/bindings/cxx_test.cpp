/* The C++ header against plain loops. Each expression of docs/names.md is here. */
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <omptensor/omptensor.hpp>
#include <sstream>

using ot::tensor;

#define EXPECT(...)                                                                                \
  ((__VA_ARGS__) ? void() : (std::fprintf(stderr, "line %d fails\n", __LINE__), std::exit(1)))

enum { ROWS = 4, COLUMNS = 6 };

static double first(int64_t i, int64_t j) { return std::sin(double(i * COLUMNS + j)); }
static double second(int64_t i, int64_t j) { return 2 + double(i - j) / 8; }

template <typename F> static tensor matrix(const ot::queue &q, F element) {
  std::vector<double> values;
  for (int64_t i = 0; i < int64_t{ROWS} * COLUMNS; i++)
    values.push_back(element(i / COLUMNS, i % COLUMNS));
  return ot::from_host(q, values.data(), {ROWS, COLUMNS});
}

template <typename F> static bool has(const tensor &x, const ot::list &shape, F element) {
  std::vector<double> values = x.to_vector<double>();
  bool agrees = x.shape() == shape;
  for (int64_t i = 0; agrees && i < x.size(); i++)
    agrees = std::abs(values[size_t(i)] - element(i / shape.back(), i % shape.back())) < 1e-12;
  return agrees;
}

template <typename F> static double total(int64_t count, F term) {
  double sum = 0;
  for (int64_t k = 0; k < count; k++)
    sum += term(k);
  return sum;
}

template <typename F> static bool throws(const char *words, F call) {
  try {
    call();
  } catch (const ot::error &e) {
    return e.status() != OT_OK && std::string(e.what()).find(words) != std::string::npos;
  }
  return false;
}

#define ELEMENT(...) [&]([[maybe_unused]] int64_t i, int64_t j) { return __VA_ARGS__; }
#define SUM(count, ...) total(count, [&](int64_t k) { return __VA_ARGS__; })

static void expressions(const tensor &a, const tensor &b) {
  EXPECT(has(a + b * a, {4, 6}, ELEMENT(first(i, j) + second(i, j) * first(i, j))));
  EXPECT(has((a * 0.5 - 1).exp().sqrt(), {4, 6}, ELEMENT(std::exp(first(i, j) / 4 - 0.5))));
  EXPECT(has(where(a > 0, a, 2 / b), {4, 6},
             ELEMENT(first(i, j) > 0 ? first(i, j) : 2 / second(i, j))));
  EXPECT(has(a.sum(0), {6}, ELEMENT(SUM(4, first(k, j)))));
  EXPECT(has(a - a.mean(1, OT_KEEP_DIMS), {4, 6}, ELEMENT(first(i, j) - SUM(6, first(i, k)) / 6)));
  EXPECT(has(ot::einsum("ik,jk->ij", {a, b}), {4, 4}, ELEMENT(SUM(6, first(i, k) * second(j, k)))));
  EXPECT(
      has(convolve(a, b.chip(1, 0), {1}), {4, 3}, ELEMENT(SUM(4, first(i, j + k) * second(k, 0)))));
  EXPECT(has(a.permute_dims({1, 0}).section({1, 0}, {3, 2}), {2, 2}, ELEMENT(first(j, i + 1))));
  EXPECT(has(ot::concat({a, b}, 0).cumulative_sum(1), {8, 6},
             ELEMENT(SUM(j + 1, i < 4 ? first(i, k) : second(i - 4, k)))));
  tensor c = a.copy();
  c.chip(0, 2).assign(b.chip(0, 1));
  EXPECT(has(c, {4, 6}, ELEMENT(i == 2 ? second(1, j) : first(i, j))));
  EXPECT(b.argmax(0, OT_FLAT).item_int() == 18 && b.max().item() == second(3, 0));
  std::ostringstream text;
  text << ot::arange(a.queue(), 3);
  EXPECT(text.str() == "[0 1 2]");
}

static void updates_take_one_launch_and_no_memory(const ot::queue &q, const tensor &a) {
  tensor x = matrix(q, second);
  ot_queue_trim(q.get());
  int64_t launches = q.counter(OT_LAUNCHES), bytes = q.counter(OT_BYTES_IN_USE);
  x.assign((x + a).square() * 2 - sqrt(x));
  x -= 3 * x.cos();
  EXPECT(q.counter(OT_LAUNCHES) == launches + 2 && q.counter(OT_PEAK_BYTES_IN_USE) == bytes);
  auto middle = ELEMENT(2 * std::pow(second(i, j) + first(i, j), 2) - std::sqrt(second(i, j)));
  EXPECT(has(x, {4, 6}, ELEMENT(middle(i, j) - 3 * std::cos(middle(i, j)))));
}

static void sorts_and_scatters(const ot::queue &q) {
  using integers = std::vector<int64_t>;
  tensor x = ot::from_host<int64_t>(q, {3, 1, 3, 0});
  auto [values, indices] = ot::top_k(x, 3);
  EXPECT(values.to_vector<int64_t>() == (integers{3, 3, 1}) &&
         indices.to_vector<int64_t>() == (integers{0, 2, 1}));
  EXPECT(ot::unique(x)[3].to_vector<int64_t>() == (integers{1, 1, 2}));
  EXPECT(ot::searchsorted(x.sort(), 3).item_int() == 2 && x.cast(OT_F32).median().item() == 2);
  EXPECT(ot::bincount(x, 4).to_vector<int64_t>() == (integers{1, 1, 0, 2}));
  EXPECT(ot::segment_reduce(ot::repeat(x, 2, 0), ot::arange(q, 3) * 4).to_vector<int64_t>() ==
         (integers{8, 6}));
  ot::scatter(x, x.copy(), 10, 0, OT_COMBINE_ADD);
  ot::assign_masked(x, x < 4, -1);
  EXPECT(ot::compress(x, x != 11).to_vector<int64_t>() == (integers{13, -1, 20}));
}

static void transforms_and_factors(const ot::queue &q) {
  auto is_near = [](const tensor &x, const tensor &y) {
    return (x - y).abs().max().item() < 1e-12;
  };
  tensor x = ot::from_host<double>(q, {4, 2, 2, 10}), a = x.reshape({2, 2});
  EXPECT(is_near(ot::fft(x).real(), ot::from_host<double>(q, {18, 2, -6, 2})));
  EXPECT(is_near(ot::irfft(ot::rfft(a, 0), 0), a));
  EXPECT(is_near(ot::fftshift(ot::fftfreq(q, 4)), (ot::arange(q, 4, OT_F64) - 2) / 4));
  auto [basis, r] = ot::qr(a);
  EXPECT(is_near(ot::matmul(basis, r), a) && is_near(ot::pinv(a), ot::inv(a)));
  EXPECT(is_near(ot::slogdet(a)[1].exp(), ot::det(a)) &&
         is_near(ot::solve_triangular(r, r, OT_UPPER), ot::lstsq(a, a)));
  EXPECT(is_near(ot::svd(a)[1].sort(), ot::eigh(a)[0]) && ot::cholesky(a).sum().item() == 6);
}

static void errors_are_exceptions(const ot::queue &q, const tensor &a) {
  EXPECT(throws("broadcast", [&] { return a + a.reshape({6, 4}); }));
  EXPECT(throws("out of bounds", [&] { return a.section({0}, {5}); }));
  EXPECT(throws("not f32", [&] { return a.to_vector<float>(); }));
  EXPECT(throws("no operand", [&] { return tensor() + 1; }));
  EXPECT(throws("abacus", [&] { return ot::queue("abacus"); }));
  EXPECT(throws("ot_item", [&] { return ot::recording(q, [&] { a.sum().item(); }); }));
}

static void recordings_and_files(const ot::queue &q, const tensor &a) {
  tensor x = matrix(q, second);
  ot::recording(q, [&] { x += 2 * a; }).replay(3);
  for (const char *path : {"cxx.npz", "cxx.safetensors"}) {
    ot::save(path, {{"x", x}, {"a", a}});
    EXPECT(has(ot::load(q, path).at("x"), {4, 6}, ELEMENT(second(i, j) + 8 * first(i, j))));
    std::remove(path);
  }
}

int main() try {
  tensor survivor = matrix(ot::queue(), first);
  ot::queue q = survivor.queue();
  int64_t bytes = q.counter(OT_BYTES_IN_USE);
  expressions(survivor, matrix(q, second));
  updates_take_one_launch_and_no_memory(q, survivor);
  sorts_and_scatters(q);
  transforms_and_factors(q);
  errors_are_exceptions(q, survivor);
  recordings_and_files(q, survivor);
  EXPECT(q.counter(OT_BYTES_IN_USE) == bytes);
} catch (const std::exception &problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}
