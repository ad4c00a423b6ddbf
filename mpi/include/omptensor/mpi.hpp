/* The calls of mpi.h for C++. An error on one rank is thrown on all. */
#ifndef OMPTENSOR_MPI_HPP
#define OMPTENSOR_MPI_HPP

#include <omptensor/mpi.h>
#include <omptensor/omptensor.hpp>

namespace ot::mpi {

/* This rank's GPU. */
inline queue open_queue(MPI_Comm comm) { return {std::in_place, ot_mpi_queue_open(comm)}; }

/* Throws on every rank if any gives a `problem`. */
inline void check(const queue &q, MPI_Comm comm, const char *problem = nullptr) {
  scope s(q.get());
  if (problem)
    ot_scope_fail(s, OT_BAD_ARGUMENT, problem);
  ot_mpi_check(s, comm);
  s.check();
}

inline tensor all_reduce(const tensor &x, ot_mpi_reduction reduction, MPI_Comm comm) {
  return tensor::make(x.queue(),
                      [&](ot_scope *s) { return ot_mpi_all_reduce(s, x.get(), reduction, comm); });
}

inline tensor concat(const tensor &x, int64_t axis, MPI_Comm comm) {
  return tensor::make(x.queue(),
                      [&](ot_scope *s) { return ot_mpi_concat(s, x.get(), axis, comm); });
}

inline tensor all_to_all(const tensor &x, int64_t from_axis, int64_t to_axis, MPI_Comm comm,
                         const list &sizes = {}) {
  return tensor::make(x.queue(), [&](ot_scope *s) {
    return ot_mpi_all_to_all(s, x.get(), from_axis, to_axis, OT_SPREAD(sizes), comm);
  });
}

/* In these two, `x` may be empty on all but the root. */
inline tensor broadcast(const queue &q, const tensor &x, int root, MPI_Comm comm) {
  return tensor::make(q, [&](ot_scope *s) { return ot_mpi_broadcast(s, x.get(), root, comm); });
}

inline tensor split(const queue &q, const tensor &x, int64_t axis, int root, MPI_Comm comm,
                    const list &sizes = {}) {
  return tensor::make(
      q, [&](ot_scope *s) { return ot_mpi_split(s, x.get(), axis, OT_SPREAD(sizes), root, comm); });
}

inline void send(const tensor &x, int to, int tag, MPI_Comm comm) {
  detail::write([&](auto... given) { ot_mpi_send(given..., to, tag, comm); }, x);
}

inline tensor receive(const queue &q, int from, int tag, MPI_Comm comm) {
  return from == MPI_PROC_NULL
             ? tensor()
             : tensor::make(q, [&](ot_scope *s) { return ot_mpi_receive(s, from, tag, comm); });
}

/* Its errors reach only the neighbours, and are thrown by finish, so that none is left waiting. */
class halo {
public:
  halo(const tensor &like, const list &widths, MPI_Comm cartesian, const list &along = {})
      : queue_(like.queue()) {
    scope s(queue_.get());
    if (along.size() && 2 * along.size() != widths.size())
      ot_scope_fail(s, OT_BAD_ARGUMENT, "halo: each axis needs two widths");
    handle_.reset(ot_mpi_halo_open(s, like.get(), along.size() ? along.data() : nullptr,
                                   OT_SPREAD(widths), cartesian));
    s.check();
  }

  void start(const tensor &x) {
    if (!exchange_)
      exchange_.emplace(queue_.get());
    ot_mpi_halo_start(*exchange_, handle_.get(), x.get());
  }

  void finish(const tensor &x) {
    scope s = exchange_ ? std::move(*exchange_) : scope(queue_.get());
    exchange_.reset();
    ot_mpi_halo_finish(s, handle_.get(), x.get());
    s.check();
  }

private:
  queue queue_;
  std::optional<scope> exchange_;
  std::unique_ptr<ot_mpi_halo, void (*)(ot_mpi_halo *)> handle_{nullptr, ot_mpi_halo_close};
};

} // namespace ot::mpi

#endif
