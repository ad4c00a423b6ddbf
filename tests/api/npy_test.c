/* Round trips and damaged files, for the sanitizers and the GPUs. python/io_test.py has NumPy. */
#include "harness/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(SMALL, saves_and_loads_a_view_and_survives_damage_to_the_file) {
  char path[] = P_tmpdir "/omptensor-XXXXXX", bytes[256];
  close(mkstemp(path));
  array a = random_array(OT_C64, SHAPE(3, 4));
  ot_save_npy(s, place(a, SCATTERED), path);
  expect_bits(ot_load_npy(s, path), a);
  FILE *file = fopen(path, "r+b");
  size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
  assert_int_equal(size, 128 + 96);
  for (int round = 0; file && round < rounds(50, 3000); round++) {
    char damaged[sizeof bytes];
    memcpy(damaged, bytes, size);
    damaged[random_between(0, 80)] = "(){},:'0 9-T\0\xff"[random_between(0, 13)];
    assert_int_equal(pwrite(fileno(file), damaged, size, 0), size);
    ot_scope *reader = ot_scope_open(q);
    ot_tensor *x = ot_load_npy(reader, path);
    assert_true(!x || ot_size(x) <= a.count);
    assert_int_equal(ot_scope_close(reader), x ? OT_OK : OT_IO_ERROR);
  }
  if (file)
    fclose(file);
  unlink(path);
}

TEST(SMALL, formats_a_summary_of_a_view) {
  ot_tensor *x = ot_reshape(s, ot_arange(s, 0, 1200, 0.5, OT_F32), OT_LIST(2, -1));
  assert_string_equal(ot_format(s, ot_slice(s, x, 0, 1, 2, 1)),
                      "[[ 600.   600.5  601.  ... 1198.5 1199.  1199.5]]");
  assert_string_equal(ot_format(s, ot_full(s, 0.1, OT_BF16, OT_LIST(2))), "[0.1 0.1]");
}
