! Arrays against the same expressions on Fortran's own.
program array_test
  use omptensor
  implicit none
  type(ot_queue) :: q
  real(8) :: a(5, 4), b(5, 4), c(4, 3)
  integer :: k(5, 4), i

  a = reshape([(sin(1d0 * i), i = 1, 20)], [5, 4])
  b = 2 + reshape([(cos(2d0 * i), i = 1, 20)], [5, 4])
  c = reshape([(0.5d0 * i, i = 1, 12)], [4, 3])
  k = reshape([(7 * i - 60, i = 1, 20)], [5, 4])
  call ot_open(q)
  call elementwise()
  call shapes_and_reductions()
  call sorts_and_scatters()
  call transforms_and_factors()
  call values_do_not_alias()
  call errors()
  call files()
  call time_loop()
  if (counter(OT_BYTES_IN_USE) /= 0) error stop 'arrays were not released'
  call ot_close(q)

contains

  integer(ot_int) function counter(which)
    integer, intent(in) :: which
    counter = ot_queue_counter(ot_handle_of(q), which)
  end function

  subroutine expect(what, x, expected)
    character(*), intent(in) :: what
    type(ot_array), intent(in) :: x
    real(8), intent(in) :: expected(:, :)
    real(8) :: found(size(expected, 1), size(expected, 2))
    if (size(shape(x)) == 2) then
      found = x
    else
      found = reshape(x, shape(expected))
    end if
    if (.not. all(abs(found - expected) <= 1d-13 * (1 + abs(expected)))) error stop what
  end subroutine

  function column(values)
    real(8), intent(in) :: values(:)
    real(8) :: column(size(values), 1)
    column(:, 1) = values
  end function

  subroutine elementwise()
    type(ot_array) :: x, y, n
    x = ot_wrap_array(q, a)
    y = ot_wrap_array(q, b)
    n = ot_wrap_array(q, k)
    call expect('operators', -x + 2 * y - x / y * 0.5 + y**1.5d0 + 1 / y, &
      -a + 2 * b - a / b * 0.5 + b**1.5d0 + 1 / b)
    call expect('intrinsics', sqrt(abs(x)) + max(x, 0d0) + atan2(x, y) + log_gamma(y) + sign(y, x), &
      sqrt(abs(a)) + max(a, 0d0) + atan2(a, b) + log_gamma(b) + sign(b, a))
    call expect('merge', merge(x, 3, x > 0 .and. .not. y < 2), merge(a, 3d0, a > 0 .and. .not. b < 2))
    call expect('merge of numbers', merge(1, -1, x <= 0), dble(merge(1, -1, a <= 0)))
    call expect('integers', n / 4 + mod(n, 4) + modulo(n, 5), dble(k / 4 + mod(k, 4) + modulo(k, 5)))
    call expect('promotion', n * 0.1d0 + n * x, k * 0.1d0 + k * a)
    call expect('rounding', floor(3 * x) + ceiling(y) + int(3 * x), dble(floor(3 * a) + ceiling(b) + int(3 * a)))
    call expect('kinds', real(x), dble(real(a)))
    call expect('no intrinsic', ot_sigmoid(x), 1 / (1 + exp(-a)))
    call expect('complex', aimag(conjg(ot_wrap_array(q, cmplx(a, b, 8)) * x)), -b * a)
    call expect('a host section', ot_wrap_array(q, a(5:1:-2, 2:4)), a(5:1:-2, 2:4))
  end subroutine

  subroutine shapes_and_reductions()
    type(ot_array) :: x
    type(c_ptr) :: s
    real(8) :: total
    x = ot_wrap_array(q, a)
    if (any(shape(x) /= [5, 4]) .or. size(x) /= 20 .or. size(x, 2) /= 4) error stop 'shape'
    total = sum(x)
    if (abs(total - sum(a)) > 1d-13) error stop 'sum'
    call expect('sum', sum(x, dim=1), column(sum(a, dim=1)))
    call expect('extremes', maxval(x, 2) - minval(x, 2), column(maxval(a, 2) - minval(a, 2)))
    call expect('others', product(x, 1) + norm2(x, 1) + count(x > 0, 1) + maxloc(x, 1), &
      column(product(a, 1) + norm2(a, 1) + count(a > 0, 1) + maxloc(a, 1)))
    call expect('matmul', matmul(x, ot_wrap_array(q, c)), matmul(a, c))
    call expect('by a vector', matmul(x, ot_wrap_array(q, c(:, 1))), column(matmul(a, c(:, 1))))
    call expect('dot', dot_product(sum(x, 1), maxval(x, 1)), column([dot_product(sum(a, 1), maxval(a, 1))]))
    call expect('cshift', cshift(x, 2) + cshift(x, -1, dim=2), cshift(a, 2) + cshift(a, -1, dim=2))
    call expect('eoshift', eoshift(x, 2) + eoshift(x, -1, dim=2), eoshift(a, 2) + eoshift(a, -1, dim=2))
    call expect('reshape', reshape(transpose(x), [2, 10]), reshape(transpose(a), [2, 10]))
    call expect('spread', spread(sum(x, 2), 1, 3), spread(sum(a, 2), 1, 3))
    call expect('section', ot_section(x, [2, 1], [4, 2]), a(2:4, 1:2))
    call expect('take', ot_take(x, ot_wrap_array(q, [4, 1]), dim=2), a(:, [4, 1]))
    call expect('concat', ot_concat(x, 2 * x, 2), reshape([a, 2 * a], [5, 8]))
    s = ot_scope_open(ot_handle_of(q))
    call expect('the C layer', ot_array_of(q, s, ot_flip(s, ot_tensor_of(x), [1_ot_int], 1_ot_int)), a(5:1:-1, :))
    if (ot_scope_close(s) /= OT_OK) error stop 'the C layer'
  end subroutine

  subroutine expect_list(what, x, expected)
    character(*), intent(in) :: what
    type(ot_array), intent(in) :: x
    integer, intent(in) :: expected(:)
    call expect(what, dble(x), reshape(dble(expected), [size(expected), 1]))
  end subroutine

  subroutine sorts_and_scatters()
    type(ot_array) :: x, y, v, values, indices
    x = ot_wrap_array(q, a)
    y = ot_wrap_array(q, b)
    call expect('pack', pack(x, x > 0), reshape(pack(a, a > 0), [count(a > 0), 1]))
    call expect('unpack', unpack(reshape(y, [20]), x > 0, x), unpack(reshape(b, [20]), a > 0, a))
    call expect('a masked sum', sum(y, 1, mask=x > 0), reshape(sum(b, 1, mask=a > 0), [4, 1]))
    call expect('a masked maxval', maxval(x, mask=x < 0), reshape([maxval(a, mask=a < 0)], [1, 1]))
    call expect('wrap', ot_pad_with(x, [1, 0], OT_PAD_WRAP), a([5, 1, 2, 3, 4, 5, 1], :))
    call expect('a median', ot_median(x, 1), reshape([(sum(a(:, i), mask=count(spread(a(:, i), 1, 5) &
      < spread(a(:, i), 2, 5), 2) == 2), i = 1, 4)], [4, 1]))
    call expect_list('nonzero', ot_nonzero(x == a(2, 3)), [2, 3])
    v = ot_wrap_array(q, [3, 1, 3, 2])
    call expect_list('sort', ot_sort(v, descending=.true.), [3, 3, 2, 1])
    call expect_list('argsort', ot_argsort(v), [2, 4, 1, 3])
    call expect_list('searchsorted', ot_searchsorted(ot_sort(v), v), [3, 1, 3, 2])
    call expect_list('repeat', ot_repeat(v, v - 1), [3, 3, 3, 3, 2])
    call expect_list('bincount', ot_bincount(v, 4), [1, 1, 2, 0])
    call expect_list('histogram', ot_histogram(v, 0d0, 4d0, 2, weights=v), [1, 8])
    call expect_list('segments', ot_segment_reduce(v, ot_wrap_array(q, [1, 2, 5]), OT_COMBINE_ADD), [3, 6])
    call ot_get_top_k(v, 2, values, indices, smallest=.true.)
    call expect_list('top_k', 10 * values + indices, [12, 24])
    call ot_get_unique(v, values, first=indices)
    call expect_list('unique', 10 * values + indices, [12, 24, 31])
    y = v
    call ot_update(v, y, y, OT_COMBINE_ADD)
    call expect_list('a scatter', 10 * v + y, [43, 31, 93, 22])
  end subroutine

  subroutine values_do_not_alias()
    type(ot_array) :: x, copy, twice, part
    real(8) :: host(5, 4)
    host = a
    x = ot_wrap_array(q, host)
    copy = x
    twice = 2 * x
    part = ot_section(x, [1, 1], [2, 2])
    host = 0
    call ot_set(x, [1, 1], [1, 4], ot_section(x, [5, 1], [5, 4]))
    call ot_set(x, [2, 2], [3, 2], 7)
    host = a
    host(1, :) = host(5, :)
    host(2:3, 2) = 7
    call expect('the written', x, host)
    call expect('a copy', copy, a)
    call expect('a result', twice, 2 * a)
    call expect('a section', part, a(:2, :2))
    associate (rows => host(1:3:2, 2:3))
      call expect('an associated section', ot_wrap_array(q, rows), host(1:3:2, 2:3))
      rows = part
    end associate
    if (any(host(1:3:2, 2:3) /= a(:2, :2)) .or. host(2, 2) /= 7) error stop 'into a section'
    host(2:4:2, 1:2) = part
    if (any(host(2:4:2, 1:2) /= a(:2, :2))) error stop 'into a strided section'
    x = 1.5
    call expect('filled', x, 0 * a + 1.5)
  end subroutine

  subroutine expect_error(stat, message, words)
    integer, intent(in) :: stat
    character(*), intent(in) :: message, words
    if (stat == OT_OK .or. index(message, words) == 0) error stop words
  end subroutine

  subroutine errors()
    type(ot_array) :: x
    type(ot_queue) :: other
    character(200) :: message
    real(8) :: host(5, 1)
    integer :: stat
    x = ot_wrap_array(q, a)
    call ot_set(x, [1, 0], [5, 4], 0, stat, message)
    call expect_error(stat, message, 'the section 0:4 of dim 2 is outside 1:4')
    call ot_get(1 + sum(x, dim=3), host, stat, message)
    call expect_error(stat, message, 'dim is 3, and must be from 1 to 2')
    call ot_get(x, host, stat, message)
    call expect_error(stat, message, 'differ in shape')
    call ot_get(ot_take(x, ot_wrap_array(q, [0]), 2), host, stat, message)
    call expect_error(stat, message, 'ot_take')
    call ot_load_array(q, 'absent.npz', 'a', x, stat, message)
    call expect_error(stat, message, 'absent.npz')
    call ot_open(other, 'abacus  ', stat, message)
    call expect_error(stat, message, 'abacus')
    call ot_close(other)
    call expect('kept', x, a)
  end subroutine

  subroutine transforms_and_factors()
    type(ot_array) :: x, y, u, s, v
    real(8) :: m(4, 4), waves(3, 5)
    integer :: j
    waves = reshape([((cos(2 * acos(-1d0) * i * j / 5), i = 0, 2), j = 0, 4)], [3, 5])
    x = ot_wrap_array(q, b)
    call expect('rfft', dble(ot_rfft(x, dims=[1])), matmul(waves, b))
    call expect('irfft', ot_irfft(ot_rfft(x, norm=OT_NORM_ORTHO), lengths=[5, 4], norm=OT_NORM_ORTHO), b)
    call expect('ifft', dble(ot_ifft(ot_fft(x, [2]), [2])), b)
    call expect('fftshift', ot_fftshift(ot_fftfreq(q, 4, 0.25d0)), column([-2d0, -1d0, 0d0, 1d0]))
    m = reshape([((1d0 / (i + 3 * j) + merge(2, 0, i == j), i = 1, 4), j = 1, 4)], [4, 4])
    y = ot_wrap_array(q, m)
    call expect('solve', matmul(y, ot_solve(y, ot_wrap_array(q, c))), c)
    call expect('solve of a vector', matmul(y, ot_lstsq(y, ot_wrap_array(q, c(:, 2)))), c(:, 2:2))
    call expect('inv', matmul(ot_inv(y), matmul(y, y)), m)
    call expect('pinv', matmul(matmul(x, ot_pinv(x)), x), b)
    call ot_get_svd(x, u, s, v, thin=.true.)
    call expect('svd', matmul(u * spread(s, 1, 1), v), b)
    call ot_get_qr(y, u, v)
    call expect('qr', matmul(u, v), m)
    call expect('triangular', matmul(v, ot_solve_triangular(v, y, upper=.true.)), m)
    m = m + transpose(m)
    y = ot_wrap_array(q, reshape([((merge(m(i, j), 9d0, i >= j), i = 1, 4), j = 1, 4)], [4, 4]))
    u = ot_cholesky(y)
    call expect('cholesky', matmul(u, transpose(u)), m)
    call ot_get_eigh(y, s, v)
    call expect('eigh', matmul(v * spread(s, 1, 1), transpose(v)), m)
    call ot_get_slogdet(u, logarithm=v)
    call expect('slogdet', 2 * v - sum(log(s)), column([0d0]))
  end subroutine

  subroutine files()
    type(ot_array) :: arrays(2), x
    character(40) :: paths(2) = [character(40) :: 'arrays.npz', 'arrays.safetensors']
    integer :: unit
    arrays(1) = ot_wrap_array(q, a)
    arrays(2) = ot_wrap_array(q, k)
    do i = 1, size(paths)
      call ot_save_arrays(paths(i), ['a     ', 'counts'], arrays)
      call ot_load_array(q, paths(i), 'counts', x)
      call expect('integers from a file', x, dble(k))
      call ot_load_array(q, paths(i), 'a  ', x)
      call expect('reals from a file', x, a)
      open (newunit=unit, file=paths(i))
      close (unit, status='delete')
    end do
  end subroutine

  function laplacian(u) result(r)
    type(ot_array), intent(in) :: u
    type(ot_array) :: r
    r = cshift(u, 1) + cshift(u, -1) - 2 * u
  end function

  subroutine time_loop()
    integer, parameter :: n = 4096
    type(ot_array) :: u, before
    real(8) :: v(n, 1), old(n, 1)
    v = reshape([(sin(0.1d0 * i), i = 1, n)], [n, 1])
    u = ot_wrap_array(q, v)
    if (ot_queue_trim(ot_handle_of(q)) /= OT_OK) error stop 'trim'
    do i = 1, 300
      before = u
      u = u + 0.25d0 * laplacian(u)
      call ot_set(u, [1, 1], [1, 1], 0)
      u = (u + before) / 2
      old = v
      v = v + 0.25d0 * (cshift(v, 1) + cshift(v, -1) - 2 * v)
      v(1, 1) = 0
      v = (v + old) / 2
    end do
    call expect('a time loop', u, v)
    if (counter(OT_PEAK_BYTES_IN_USE) > 8 * 8 * n) error stop 'a time loop holds its history'
  end subroutine
end program
