! On two ranks.
program fortran_test
  use mpi
  use omptensor
  use omptensor_mpi
  implicit none
  type(ot_queue) :: q
  type(ot_array) :: x, y
  type(ot_halo) :: halo
  integer :: whole(4, 2), found(4, 2), column(4, 1), ring, rank, i, stat
  character(200) :: message

  call MPI_Init(stat)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [.true.], .false., ring, stat)
  call MPI_Comm_rank(ring, rank, stat)
  call ot_mpi_open(q, ring)
  whole = reshape([(i, i = 1, 8)], [4, 2])
  if (rank == 0) y = ot_wrap_array(q, whole)
  x = ot_mpi_split(q, y, 2, 0, ring)
  column = ot_mpi_all_reduce(x, OT_MPI_SUM, ring)
  if (any(column(:, 1) /= sum(whole, 2))) error stop 'all_reduce'
  found = ot_mpi_concat(ot_mpi_all_to_all(x, 2, 1, ring, sizes=[1, 3]), 1, ring)
  if (any(found /= whole)) error stop 'all_to_all'
  found = ot_mpi_broadcast(q, y, 0, ring)
  if (any(found /= whole)) error stop 'broadcast'
  if (rank == 1) call ot_mpi_send(x, 0, 7, ring)
  if (rank == 0) call ot_mpi_receive(q, y, 1, 7, ring)
  if (rank == 0) column = y
  if (rank == 0 .and. any(column(:, 1) /= whole(:, 2))) error stop 'receive'

  y = x
  call ot_mpi_halo_open(halo, x, [1], ring)
  call ot_mpi_halo_start(halo, x)
  call ot_mpi_halo_finish(halo, x)
  call ot_mpi_halo_close(halo)
  column = x
  if (any(column(:, 1) /= merge([7, 2, 3, 6], [3, 6, 7, 2], rank == 0))) error stop 'halo'
  column = y
  if (any(column(:, 1) /= whole(:, rank + 1))) error stop 'a copy changed'

  call ot_get(ot_mpi_concat(x, 2 + rank, ring), found, stat, message)
  if (stat == 0 .or. index(message, 'dim is 3') == 0) error stop 'an error did not reach all'
  call ot_close(q)
  call MPI_Finalize(stat)
end program
