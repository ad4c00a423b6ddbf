! The largest principal stress in each cell of a mesh, from a Fortran array (3, 3, cells).
program stresses
  use omptensor
  implicit none
  integer, parameter :: cells = 100000
  real, allocatable :: stress(:, :, :), largest(:)
  type(c_ptr) :: q, s, matrices, values
  integer :: i

  ! Pure shear, whose largest principal stress is its size.
  allocate (stress(3, 3, cells), largest(cells), source=0.0)
  stress(1, 2, :) = [(real(i), i = 1, cells)]
  stress(2, 1, :) = stress(1, 2, :)

  q = ot_queue_open()
  s = ot_scope_open(q)
  matrices = ot_permute_dims(s, ot_from_array(s, stress), [integer(ot_int) :: 2, 0, 1], 3_ot_int)
  values = ot_eigvalsh(s, matrices)
  if (ot_to_array(s, ot_chip(s, values, 1_ot_int, -1_ot_int), largest) /= OT_OK) &
    error stop ot_string(ot_scope_message(s))
  if (ot_scope_close(s) /= OT_OK) error stop 'closing the scope failed'
  call ot_queue_close(q)

  print '(a, es9.2)', 'the worst relative error is', maxval(abs(largest / stress(1, 2, :) - 1))
  if (any(abs(largest / stress(1, 2, :) - 1) > 1e-6)) error stop 'which is too much'
end program
