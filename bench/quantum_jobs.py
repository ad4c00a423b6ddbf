"""Jobs from quantum chemistry and tensor networks."""

from job import Array, Made, Results, Space, job, randn64, rng


@job(1e-11)
def ccsd(small: bool) -> Made:
    """f64 doubles residual: ladders and rings, 32 occupied and 96 virtual orbitals"""
    o, v = (5, 11) if small else (32, 96)

    def step(
        xp: Space,
        t1: Array,
        t2: Array,
        oovv: Array,
        vvvv: Array,
        oooo: Array,
        ovvo: Array,
        eo: Array,
        ev: Array,
    ) -> Results:
        tau = t2 + xp.einsum("ia,jb->ijab", t1, t1) - xp.einsum("ib,ja->ijab", t1, t1)
        holes = oooo + 0.25 * xp.einsum("ijef,mnef->mnij", tau, oovv)
        rings = ovvo - 0.5 * xp.einsum("jnfb,mnef->mbej", t2, oovv)
        r = oovv + 0.5 * xp.einsum("ijef,abef->ijab", tau, vvvv)
        r = r + 0.5 * xp.einsum("mnab,mnij->ijab", tau, holes)
        z = xp.einsum("imae,mbej->ijab", t2, rings)
        z = z - xp.permute(z, (1, 0, 2, 3))
        r = r + z - xp.permute(z, (0, 1, 3, 2))
        new = r / (eo[:, None, None, None] + eo[:, None, None] - ev[:, None] - ev)
        return new, 0.25 * xp.einsum("ijab,ijab->", oovv, new)

    shapes = [(o, v), (o, o, v, v), (o, o, v, v), (v,) * 4, (o,) * 4, (o, v, v, o)]
    return step, [randn64(*s, scale=0.02) for s in shapes] + [-1 - rng.random(o), 1 + rng.random(v)]


@job(1e-11)
def dmrg_matvec(small: bool) -> Made:
    """c128 two-site effective Hamiltonian, bond 1024"""
    chi = 16 if small else 1024

    def step(xp: Space, left: Array, w: Array, right: Array, theta: Array) -> Results:
        x = xp.einsum("awb,bstc->awstc", left, theta)
        x = xp.einsum("awstc,wvps->avptc", x, w)
        x = xp.einsum("avptc,vuqt->apquc", x, w)
        x = xp.einsum("apquc,duc->apqd", x, right)
        return (x / xp.sqrt(xp.sum(xp.abs(x) ** 2)),)

    shapes = [(chi, 5, chi), (5, 5, 2, 2), (chi, 5, chi), (chi, 2, 2, chi)]
    return step, [randn64(*s) + 1j * randn64(*s) for s in shapes]
