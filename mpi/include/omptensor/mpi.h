/* Tensors across the ranks of a communicator. Sizes may pass 2^31 bytes.

   Unless it says otherwise a call is collective, and must be made even on a scope that has failed:
   an error on any rank becomes the error of every rank's scope, and the call returns NULL on all.
 */
#ifndef OMPTENSOR_MPI_H
#define OMPTENSOR_MPI_H

#include <mpi.h>
#include <omptensor/omptensor.h>

OT_BEGIN_C

/* The ranks of a node take its GPUs in turn. With no GPU, or where OMPTENSOR_DEVICE names the CPU
   or one GPU, it is ot_queue_open(NULL). */
ot_queue *ot_mpi_queue_open(MPI_Comm comm);

/* Not collective. 1 if MPI is given the memory of this queue's device, and 0 if data passes through
   pinned host memory. OMPTENSOR_MPI, which is "device" or "host", forces either. */
int32_t ot_mpi_is_direct(const ot_queue *q);

/* Shares errors, and does nothing else. Returns the scope's status. */
ot_status ot_mpi_check(ot_scope *s, MPI_Comm comm);

/* Every rank gets the root's `x`. Only `root` matters on the others. */
ot_tensor *ot_mpi_broadcast(ot_scope *s, ot_tensor *x, int root, MPI_Comm comm);

/* Every rank gets the pieces of all, joined in the order of the ranks. They may differ in length
   along `axis`. */
ot_tensor *ot_mpi_concat(ot_scope *s, ot_tensor *x, int64_t axis, MPI_Comm comm);

/* Each rank gets its piece of the root's `x`. `sizes` has one for each rank, as for ot_split. With
   OT_NONE the pieces are as equal as can be, the longer first. Only `root` matters on the others.
 */
ot_tensor *ot_mpi_split(ot_scope *s, ot_tensor *x, int64_t axis, const int64_t *sizes,
                        int64_t count, int root, MPI_Comm comm);

/* The ranks hold the pieces of a tensor along `from_axis`, and get its pieces along `to_axis`, as
   ot_mpi_split would cut them. All give the same `sizes`. */
ot_tensor *ot_mpi_all_to_all(ot_scope *s, ot_tensor *x, int64_t from_axis, int64_t to_axis,
                             const int64_t *sizes, int64_t count, MPI_Comm comm);

typedef int32_t ot_mpi_reduction;
enum { OT_MPI_SUM = 1, OT_MPI_PROD = 2, OT_MPI_MAX = 3, OT_MPI_MIN = 4 };

/* Element by element, as ot_sum and its kin would reduce the ranks' tensors, and then in their own
   dtype. Every rank gets the same bits. A rank that has no room for a result of at most 2,048
   elements fails alone, until the next collective call. */
ot_tensor *ot_mpi_all_reduce(ot_scope *s, ot_tensor *x, ot_mpi_reduction reduction, MPI_Comm comm);

/* Not collective; they may wait for each other, as MPI_Send and MPI_Recv do. The shape and the
   dtype travel too, and so does the sender's error, if it has one. With MPI_PROC_NULL they do
   nothing, and the result is NULL. */
ot_status ot_mpi_send(ot_scope *s, ot_tensor *x, int to, int tag, MPI_Comm comm);
ot_tensor *ot_mpi_receive(ot_scope *s, int from, int tag, MPI_Comm comm);

/* Fills the ghost cells of tensors from the ranks next to this one, corners included. */
typedef struct ot_mpi_halo ot_mpi_halo;

/* For tensors with the shape, the dtype and the queue of `like`, ghost cells included. Dimension i
   of the Cartesian communicator cuts axis axes[i], or axis i if `axes` is NULL. `widths` has the
   ghost cells before and after for each dimension, as for ot_pad, and is the same on all ranks. No
   width may exceed a rank's own cells. Ghost cells beyond an edge that is not periodic are left
   alone. */
ot_mpi_halo *ot_mpi_halo_open(ot_scope *s, const ot_tensor *like, const int64_t *axes,
                              const int64_t *widths, int64_t count, MPI_Comm cartesian);
/* Takes NULL. It completes an exchange that was started. Call it before MPI_Finalize. */
void ot_mpi_halo_close(ot_mpi_halo *halo);

/* Start sends what `x` holds now, and finish writes its ghost cells (see ot_assign). They involve
   only neighbours. Make both even on a scope that has failed: its error then reaches the
   neighbours, and all ranks at the next collective call. */
ot_status ot_mpi_halo_start(ot_scope *s, ot_mpi_halo *halo, ot_tensor *x);
ot_status ot_mpi_halo_finish(ot_scope *s, ot_mpi_halo *halo, ot_tensor *x);

OT_END_C

#endif
