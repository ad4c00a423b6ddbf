! Arrays in .npz and safetensors files. There an array has its Fortran shape: a(i, j) is [i - 1, j - 1].
module omptensor_files
  use omptensor_handles
  use omptensor_transfer
  implicit none
  private
  public :: ot_save_arrays, ot_load_array

contains

  ! Replaces the file atomically.
  subroutine ot_save_arrays(path, names, arrays, stat, errmsg)
    character(*), intent(in) :: path, names(:)
    type(ot_array), intent(in) :: arrays(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), target :: letters(len(names) + 1, size(names))
    type(c_ptr) :: pointers(size(names)), tensors(size(arrays))
    type(operation) :: o
    integer :: i
    if (size(arrays) == 0) error stop 'omptensor: ot_save_arrays has no arrays'
    call begin(o, arrays(1))
    if (size(names) /= size(arrays)) call refuse(o, 'ot_save_arrays needs a name for each array')
    do i = 1, min(size(names), size(arrays))
      letters(:, i) = transfer(ot_c_string(names(i)) // names(i), letters, size(letters, 1))
      pointers(i) = c_loc(letters(1, i))
      tensors(i) = reversed(o%s, take_in(o, arrays(i)))
    end do
    o%status = ot_save(o%s, path, pointers, tensors, size(arrays, 1, ot_int))
    call report(o, stat, errmsg)
  end subroutine

  ! An error leaves x as it was.
  subroutine ot_load_array(q, path, name, x, stat, errmsg)
    type(ot_queue), intent(in) :: q
    character(*), intent(in) :: path, name
    type(ot_array), intent(inout) :: x
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(ot_array) :: found
    type(operation) :: o
    type(c_ptr) :: tensor
    call begin_on_queue(o, q)
    tensor = reversed(o%s, ot_file_tensor(o%s, ot_file_open(o%s, path), ot_c_string(name)))
    ! One that was saved in C's order is copied into ours.
    call finish(o, tensor, found, is_view=ot_stride(tensor, -1_ot_int) /= 1)
    call replace(x, found, stat, errmsg)
  end subroutine
end module
