/* shallow-water-loops SIDE STEPS: what shallow_water.f90 times, as one target loop fused by hand.
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* Each holds h, hu and hv in turn. */
static void step(int n, const double *restrict from, double *restrict to) {
  const double g = 9.81, ratio = 0.05;
  const double *h = from, *hu = h + (size_t)n * (size_t)n, *hv = hu + (size_t)n * (size_t)n;
#pragma omp target teams distribute parallel for is_device_ptr(h, hu, hv, to) thread_limit(256)    \
    num_teams((n * n + 255) / 256)
  for (int at = 0; at < n * n; at++) {
    int i = at % n, j = at / n;
    int e = at + (i + 1 < n ? 1 : 1 - n), w = at - (i ? 1 : 1 - n);
    int s = at + (j + 1 < n ? n : n - n * n), t = at - (j ? n : n - n * n);
#define AROUND(u) (((u)[e] + (u)[w] + (u)[s] + (u)[t]) / 4)
#define ALONG(u, k) ((u)[k] * (u)[k] / h[k] + g / 2 * h[k] * h[k])
#define CROSS(k) (hu[k] * hv[k] / h[k])
    double next_h = AROUND(h) - ratio * (hu[e] - hu[w] + hv[s] - hv[t]);
    double next_hu = AROUND(hu) - ratio * (ALONG(hu, e) - ALONG(hu, w) + CROSS(s) - CROSS(t));
    double next_hv = AROUND(hv) - ratio * (CROSS(e) - CROSS(w) + ALONG(hv, s) - ALONG(hv, t));
    to[at] = next_h;
    to[at + n * n] = next_hu;
    to[at + 2 * n * n] = next_hv;
  }
}

int main(int argc, char **argv) {
  int n = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
  int steps = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0, device = omp_get_default_device();
  if (n < 1 || n > 16384 || steps < 1)
    return fputs("usage: shallow-water-loops SIDE STEPS\n", stderr), 2;
  size_t bytes = 3 * sizeof(double) * (size_t)n * (size_t)n;
  double *from = omp_target_alloc(bytes, device), *to = omp_target_alloc(bytes, device);
  if (!from || !to)
    return fputs("the device is out of memory\n", stderr), 1;
#pragma omp target teams distribute parallel for is_device_ptr(from)
  for (int at = 0; at < 3 * n * n; at++)
    from[at] = at < n * n ? 1 + (at % n + at / n * 3) % 16 / 64.0 : 0;
  double seconds = 0, checksum = 0;
  for (int round = 0; round < 3; round++) {
    seconds = -omp_get_wtime();
    for (int i = 0; i < steps; i++) {
      step(n, from, to);
      double *old = from;
      from = to;
      to = old;
    }
    seconds += omp_get_wtime();
  }
#pragma omp target teams distribute parallel for is_device_ptr(from) reduction(+ : checksum)
  for (int at = 0; at < 3 * n * n; at++)
    checksum += from[at] * from[at];
  printf("%.3f %.13E\n", 1e3 * seconds / steps, checksum);
  omp_target_free(from, device);
  omp_target_free(to, device);
  return 0;
}
