/* The calls for a communicator's integer handle, which Fortran and mpi4py have. */
#include <omptensor/mpi.h>

#define LIST(name) const int64_t *name, int64_t count
#define BY_HANDLE(result, name, arguments, ...)                                                    \
  result omptensor_mpi_##name(__VA_ARGS__ MPI_Fint handle);                                        \
  result omptensor_mpi_##name(__VA_ARGS__ MPI_Fint handle) {                                       \
    MPI_Comm comm = MPI_Comm_f2c(handle);                                                          \
    return ot_mpi_##name arguments;                                                                \
  }

BY_HANDLE(ot_status, check, (s, comm), ot_scope *s, )
BY_HANDLE(ot_tensor *, broadcast, (s, x, root, comm), ot_scope *s, ot_tensor *x, int root, )
BY_HANDLE(ot_tensor *, concat, (s, x, axis, comm), ot_scope *s, ot_tensor *x, int64_t axis, )
BY_HANDLE(ot_tensor *, split, (s, x, axis, sizes, count, root, comm), ot_scope *s, ot_tensor *x,
          int64_t axis, LIST(sizes), int root, )
BY_HANDLE(ot_tensor *, all_to_all, (s, x, from, to, sizes, count, comm), ot_scope *s, ot_tensor *x,
          int64_t from, int64_t to, LIST(sizes), )
BY_HANDLE(ot_tensor *, all_reduce, (s, x, reduction, comm), ot_scope *s, ot_tensor *x,
          ot_mpi_reduction reduction, )
BY_HANDLE(ot_status, send, (s, x, to, tag, comm), ot_scope *s, ot_tensor *x, int to, int tag, )
BY_HANDLE(ot_tensor *, receive, (s, from, tag, comm), ot_scope *s, int from, int tag, )
BY_HANDLE(ot_mpi_halo *, halo_open, (s, like, axes, widths, count, comm), ot_scope *s,
          const ot_tensor *like, const int64_t *axes, LIST(widths), )

int omptensor_mpi_rank(MPI_Fint handle);
int omptensor_mpi_rank(MPI_Fint handle) {
  int rank = MPI_UNDEFINED;
  MPI_Comm_rank(MPI_Comm_f2c(handle), &rank);
  return rank;
}
