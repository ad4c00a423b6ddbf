"""On two ranks."""

import numpy as np
import omptensor as ot
from mpi4py import MPI
from numpy.testing import assert_array_equal, assert_raises
from omptensor import mpi

ring = MPI.COMM_WORLD.Create_cart([2], [True])
rank, device = ring.Get_rank(), mpi.own_device(ring)
whole = np.arange(8.0).reshape(2, 4)

x = mpi.split(None if rank else ot.asarray(whole, device=device), ring, device=device)
assert_array_equal(x, whole[rank : rank + 1])
assert_array_equal(mpi.all_reduce(x * 2, ring, "max"), 2 * whole[1:])
assert_array_equal(mpi.concat(mpi.all_to_all(x, ring, 0, 1, sizes=[1, 3]), ring, axis=1), whole)
assert_array_equal(mpi.broadcast(x, ring, root=1), whole[1:])
if rank:
    mpi.send(x, ring, 0)
else:
    assert_array_equal(mpi.receive(ring, 1, device=device), whole[1:])
assert_raises((ValueError, IndexError), mpi.concat, x, ring, axis=2 * rank)

halo = mpi.Halo(x, ring, [(1, 1)], axes=[1])
with halo.exchanging(x):
    doubled = 2 * x
assert_array_equal(doubled[0], 2 * whole[rank])
assert_array_equal(x[0], [2, 5, 6, 1] if rank else [6, 1, 2, 5])
halo.exchange(x)
halo.close()
assert_raises(ValueError, halo.exchange, x)
