/* Tensors across the ranks of a communicator. Every call is collective, and must be made even on a
   scope that has failed: an error on any rank becomes the error of every rank's scope, and the call
   returns NULL on all. Data passes through host memory, so any MPI will do. Sizes may pass 2^31. */
#ifndef OMPTENSOR_MPI_H
#define OMPTENSOR_MPI_H

#include <mpi.h>
#include <omptensor/omptensor.h>

OT_BEGIN_C

/* The ranks of a node take its GPUs in turn. With no GPU, or where OMPTENSOR_DEVICE names the CPU
   or one GPU, it is ot_queue_open(NULL). */
ot_queue *ot_mpi_queue_open(MPI_Comm comm);

/* Shares errors, and does nothing else. Returns the scope's status. */
ot_status ot_mpi_check(ot_scope *s, MPI_Comm comm);

/* Every rank gets the pieces of all, joined in the order of the ranks. They may differ in length
   along `axis`. */
ot_tensor *ot_mpi_concat(ot_scope *s, ot_tensor *x, int64_t axis, MPI_Comm comm);

/* Each rank gets its piece of the root's `x`. `sizes` has one for each rank, as for ot_split. With
   OT_NONE the pieces are as equal as can be, the longer first. Only `root` matters on the others.
 */
ot_tensor *ot_mpi_split(ot_scope *s, ot_tensor *x, int64_t axis, const int64_t *sizes,
                        int64_t count, int root, MPI_Comm comm);

typedef int32_t ot_mpi_reduction;
enum { OT_MPI_SUM = 1, OT_MPI_PROD = 2, OT_MPI_MAX = 3, OT_MPI_MIN = 4 };

/* Element by element, as ot_sum and its kin would reduce the ranks' tensors, and then in their own
   dtype. Every rank gets the same bits. */
ot_tensor *ot_mpi_all_reduce(ot_scope *s, ot_tensor *x, ot_mpi_reduction reduction, MPI_Comm comm);

OT_END_C

#endif
