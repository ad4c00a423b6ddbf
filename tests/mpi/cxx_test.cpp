#include <omptensor/mpi.hpp>

#include <cstdio>

#define CHECK(condition)                                                                           \
  ((condition) ? 0 : (std::fprintf(stderr, "line %d\n", __LINE__), MPI_Abort(ring, 1)))

using integers = std::vector<int64_t>;

static void check_calls(MPI_Comm ring, int rank) {
  ot::queue q = ot::mpi::open_queue(ring);
  ot::tensor whole = ot::arange(q, 8).reshape({2, 4});
  ot::tensor x = ot::mpi::split(q, rank ? ot::tensor() : whole, 0, 0, ring);
  CHECK(ot::mpi::all_reduce(x, OT_MPI_SUM, ring).to_vector<int64_t>() == (integers{4, 6, 8, 10}));
  CHECK((ot::mpi::concat(ot::mpi::all_to_all(x, 0, 1, ring, {1, 3}), 1, ring) == whole)
            .all()
            .item_int());
  CHECK(ot::mpi::broadcast(q, x, 1, ring).sum().item_int() == 22);
  if (rank)
    ot::mpi::send(x, 0, 7, ring);
  else
    CHECK(ot::mpi::receive(q, 1, 7, ring).sum().item_int() == 22);
  ot::mpi::halo halo(x, {1, 1}, ring, {1});
  halo.start(x);
  halo.finish(x);
  CHECK(x.to_vector<int64_t>() == (rank ? integers{2, 5, 6, 1} : integers{6, 1, 2, 5}));
  try {
    ot::mpi::check(q, ring, rank ? "diverged" : nullptr);
    CHECK(false);
  } catch (const ot::error &e) {
    CHECK(std::string(e.what()).find("diverged") != std::string::npos);
  }
}

int main() try {
  MPI_Init(nullptr, nullptr);
  int rank, ranks = 2, is_periodic = 1;
  MPI_Comm ring;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &is_periodic, 0, &ring);
  MPI_Comm_rank(ring, &rank);
  check_calls(ring, rank);
  return MPI_Finalize();
} catch (const std::exception &e) {
  std::fprintf(stderr, "%s\n", e.what());
  return 1;
}
