program module_test
  use omptensor
  implicit none
  type(c_ptr) :: q, s, x, values, vectors, parts(2)
  real(c_double) :: a(2, 3), b(3, 4), c(2, 4), w(2), total
  integer :: grid(4, 5, 2), section(2, 3), wrong(3, 2), none(0, 3), i
  complex :: z(2)
  logical(c_bool) :: positive(2, 3)

  q = ot_queue_open()
  s = ot_scope_open(q)
  call check_associated_section()
  a = reshape([(i - 2, i = 1, 6)], shape(a))
  b = reshape([(i * i, i = 1, 12)], shape(b))
  x = ot_from_array(s, a)
  call check('shape', ot_dim(x, 0_ot_int) == 2 .and. ot_dim(x, 1_ot_int) == 3)
  call succeed(ot_to_array(s, ot_matmul(s, x, ot_from_array(s, b)), c))
  call check('matmul', all(nint(c) == nint(matmul(a, b))))
  call succeed(ot_to_array(s, ot_sum(s, x, [1_ot_int], 1_ot_int, 0), w))
  call check('sum on an axis', all(nint(w) == nint(sum(a, 2))))
  call succeed(ot_to_array(s, ot_sum(s, x, count=-1_ot_int, flags=0), total))
  call check('sum of all', nint(total) == 9)
  call succeed(ot_to_array(s, ot_greater(s, x, ot_scalar(s, 0d0)), positive))
  call check('bools', logical(all(positive .eqv. a > 0)))
  call succeed(ot_split(s, x, 1_ot_int, [1_ot_int, -1_ot_int], 2_ot_int, OT_COPY_FLAG, parts))
  call succeed(ot_to_array(s, parts(2), c(:, 1:4:2)))
  call check('split', all(nint(c(:, 1:4:2)) == nint(a(:, 2:))))

  grid = reshape([(i, i = 1, 40)], shape(grid))
  call succeed(ot_to_array(s, ot_from_array(s, grid(4:1:-2, 1:5:2, 2)), section))
  call check('a section', all(section == grid(4:1:-2, 1:5:2, 2)))
  call succeed(ot_to_array(s, ot_from_array(s, none), none))
  call succeed(ot_to_array(s, ot_conj(s, ot_from_array(s, [(1, 2), (3, -4)])), z))
  call check('complex', all(nint(aimag(z)) == [-2, 4]))

  call succeed(ot_eigh(s, ot_from_array(s, reshape([2d0, 1d0, 1d0, 2d0], [2, 2])), values, vectors))
  call succeed(ot_to_array(s, values, w))
  call check('eigh', all(abs(w - [1, 3]) < 1d-14))
  x = ot_einsum(s, 'ij,ij' // c_null_char, [x, x], 2_ot_int, ot_contract_options(dtype=OT_F32))
  call check('options', ot_dtype_of(x) == OT_F32)
  x = ot_convolve(s, ot_from_array(s, [1, 2, 3]), ot_from_array(s, [1, 1, 1]), [0_ot_int], &
                  1_ot_int, ot_convolve_options(padding=OT_PADDING_SAME))
  call succeed(ot_to_array(s, x, wrong(:, 1)))
  call check('convolve', all(wrong(:, 1) == [3, 6, 5]))
  call check('sizes of options', c_sizeof(ot_contract_options()) == 16 .and. &
             c_sizeof(ot_convolve_options()) == 40)

  call check('a wrong shape', ot_to_array(s, ot_from_array(s, section), wrong) == OT_BAD_ARGUMENT)
  call check('its message', index(ot_string(ot_scope_message(s)), 'differ in shape') > 0)
  call check('closing', ot_scope_close(s) == OT_BAD_ARGUMENT)
  s = ot_scope_open(q)
  call check('a wrong dtype', ot_to_array(s, ot_from_array(s, a), section) == OT_BAD_ARGUMENT)
  call check('its message', index(ot_string(ot_scope_message(s)), 'x is f64, but the array is i32') > 0)
  call check('closing', ot_scope_close(s) == OT_BAD_ARGUMENT)
  call ot_queue_close(q)
  call check('a region of its own', counted_in_teams() == 1000)

contains

  subroutine check_associated_section()
    integer :: whole(4, 3), part(2, 3), k
    whole = reshape([(k, k = 1, 12)], shape(whole))
    associate (v => whole(2:3, :))
      call succeed(ot_to_array(s, ot_from_array(s, v), part))
      call check('reading an associated section', all(part == reshape([2, 3, 6, 7, 10, 11], [2, 3])))
      call succeed(ot_to_array(s, ot_from_array(s, -part), v))
    end associate
    call check('writing one', all([whole] == [1, -2, -3, 4, 5, -6, -7, 8, 9, -10, -11, 12]))
  end subroutine

  integer function counted_in_teams() result(count)
    integer :: k, total
    total = 0
    !$omp target teams distribute num_teams(4) reduction(+:total) map(tofrom:total)
    do k = 1, 1000
      total = total + 1
    end do
    count = total
  end function

  subroutine check(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    if (.not. holds) error stop what
  end subroutine

  subroutine succeed(status)
    integer, intent(in) :: status
    if (status /= OT_OK) error stop ot_string(ot_scope_message(s))
  end subroutine
end program
