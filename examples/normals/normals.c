/* normals [POINTS.npy NORMALS.npy]: estimates the surface normal at each point of a cloud (n, 3),
   as the direction in which its nearest neighbours spread least. With no files it takes points on a
   sphere, whose normals are known, and says how far off it is. */
#include <math.h>
#include <omptensor/device/accessor.h>
#include <omptensor/device/small.h>
#include <omptensor/omptensor.h>
#include <stdio.h>

enum { NEIGHBOURS = 16, SPHERE_POINTS = 4096 };

static ot_vec3f point_at(const ot_accessor *points, int64_t i) {
  ot_vec3f p;
  ot_vec_load(&p, &OT_AT(float, *points, i), points->strides[1]);
  return p;
}

/* Compares every pair, so a cloud of millions wants a spatial index instead. */
static void find_nearest(const ot_accessor *points, ot_vec3f centre, int64_t *nearest) {
  float distances[NEIGHBOURS];
  for (int k = 0; k < NEIGHBOURS; k++) {
    distances[k] = INFINITY;
    nearest[k] = 0;
  }
  for (int64_t i = 0; i < points->dims[0]; i++) {
    float distance = ot_vec_squared_norm(ot_vec_subtract(point_at(points, i), centre));
    if (!(distance < distances[NEIGHBOURS - 1]))
      continue;
#pragma unroll
    for (int k = NEIGHBOURS - 1; k >= 0; k--)
      if (distance < distances[k]) {
        bool moves_down = k && distance < distances[k - 1];
        distances[k] = moves_down ? distances[k - 1] : distance;
        nearest[k] = moves_down ? nearest[k - 1] : i;
      }
  }
}

/* It points away from `origin`. */
static ot_vec3f normal_at(const ot_accessor *points, int64_t i, ot_vec3f origin) {
  ot_vec3f centre = point_at(points, i), sum = {0};
  ot_mat3f spread = {0}, directions;
  int64_t nearest[NEIGHBOURS];
  find_nearest(points, centre, nearest);
#pragma unroll
  for (int k = 0; k < NEIGHBOURS; k++) {
    ot_vec3f offset = ot_vec_subtract(point_at(points, nearest[k]), centre);
    sum = ot_vec_add(sum, offset);
    spread = ot_mat_add(spread, ot_vec_outer(offset, offset));
  }
  spread = ot_mat_subtract(spread, ot_vec_outer(sum, ot_vec_scale(sum, 1 / (float)NEIGHBOURS)));
  ot_mat_eigh(spread, &directions);
  ot_vec3f normal = ot_mat_column(directions, 0);
  return ot_vec_dot(normal, ot_vec_subtract(centre, origin)) < 0 ? ot_vec_negative(normal) : normal;
}

/* The cloud is moved to its middle before it is rounded to f32: map coordinates are in the
 * millions. */
static ot_tensor *estimate_normals(ot_scope *s, ot_tensor *cloud) {
  ot_tensor *result = ot_empty(s, OT_F32, OT_LIST(ot_dim(cloud, 0), 3));
  ot_tensor *middle = ot_mean(s, cloud, OT_LIST(0), 0);
  ot_vec3f origin = {0};
  ot_to_host(s, ot_cast(s, ot_negative(s, middle), OT_F32), &origin, 3 * sizeof(float));
  if (!isfinite(ot_vec_sum_abs(origin)))
    ot_scope_fail(s, OT_BAD_ARGUMENT,
                  "the points must be finite, but one has a NaN or an infinity");
  ot_accessor points, normals;
  ot_access(s, ot_cast(s, ot_subtract(s, cloud, middle), OT_F32), OT_F32, 2, 0, &points);
  if (ot_access(s, result, OT_F32, 2, OT_WRITE, &normals) != OT_OK)
    return NULL;
#pragma omp target teams distribute parallel for device(points.device)                             \
    map(to : points, normals, origin)
  for (int64_t i = 0; i < points.dims[0]; i++)
    ot_vec_store(normal_at(&points, i, origin), &OT_AT(float, normals, i), normals.strides[1]);
  return result;
}

static bool convert_file(ot_scope *s, const char *from, const char *to) {
  ot_tensor *cloud = ot_cast(s, ot_load_npy(s, from), OT_F64);
  if (cloud && (ot_rank(cloud) != 2 || ot_dim(cloud, 1) != 3 || ot_dim(cloud, 0) < NEIGHBOURS)) {
    fprintf(stderr, "%s must have shape (n, 3), with at least %d points\n", from, NEIGHBOURS);
    return false;
  }
  return ot_save_npy(s, estimate_normals(s, cloud), to) == OT_OK;
}

static bool check_sphere(ot_scope *s) {
  ot_tensor *x = ot_random_normal(s, 1, 0, OT_F32, OT_LIST(SPHERE_POINTS, 3));
  ot_tensor *cloud = ot_divide(s, x, ot_vector_norm(s, x, OT_LIST(1), 2, OT_KEEP_DIMS));
  ot_tensor *normals = estimate_normals(s, cloud);
  ot_tensor *cosines = ot_sum(s, ot_multiply(s, normals, cloud), OT_LIST(1), 0);
  float worst;
  if (ot_to_host(s, ot_acos(s, ot_min(s, cosines, OT_ALL_AXES, 0)), &worst, sizeof worst) != OT_OK)
    return false;
  printf("%d points on a sphere: the worst normal is off by %.1f degrees\n", SPHERE_POINTS,
         worst * 180 / OT_PI);
  return worst < 0.1;
}

int main(int argc, char **argv) {
  if (argc != 1 && argc != 3) {
    fprintf(stderr, "usage: normals [POINTS.npy NORMALS.npy]\n");
    return 2;
  }
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  printf("device: %s\n", ot_queue_device_name(q));
  bool done = argc == 3 ? convert_file(s, argv[1], argv[2]) : check_sphere(s);
  if (ot_scope_status(s) != OT_OK)
    fprintf(stderr, "%s\n", ot_scope_message(s));
  ot_scope_close(s);
  ot_queue_close(q);
  return !done;
}
