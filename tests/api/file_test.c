/* Files of many tensors, for the sanitizers and the GPUs. bindings/files_test.py has the peers. */
#include "harness/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const endings[] = {".npz", ".safetensors"};

static char *new_path(const char *ending) {
  char *path = scratch(64);
  snprintf(path, 64, P_tmpdir "/omptensor-XXXXXX%s", ending);
  close(mkstemps(path, (int)strlen(ending)));
  return path;
}

TEST(SMALL, tensors_come_back_with_their_bits_and_their_order) {
  EACH(ending, endings) {
    char *path = new_path(*ending);
    array a = random_array(OT_F32, SHAPE(rounds(5, 1500), 3, rounds(4, 300))),
          b = random_array(OT_I8, SHAPE(7));
    ot_tensor *reversed = ot_copy(s, ot_permute_dims(s, place(a, ROW_MAJOR), OT_LIST(2, 1, 0)));
    ot_tensor *tensors[] = {place(b, SCATTERED), ot_permute_dims(s, reversed, OT_LIST(2, 1, 0)),
                            ot_empty(s, OT_F64, OT_LIST(0, 2))};
    ot_save(s, path, (const char *const[]){"b", "state/a", "none"}, tensors, COUNT(tensors));
    ot_file *file = ot_file_open(s, path);
    unlink(path);
    assert_int_equal(ot_file_count(file), 3);
    assert_string_equal(ot_file_name(file, 1), "state/a");
    assert_null(ot_file_name(file, 3));
    ot_tensor *found = ot_file_tensor(s, file, "state/a");
    for (int axis = 0; axis < 3; axis++)
      assert_int_equal(ot_stride(found, axis), ot_stride(tensors[1], axis));
    expect_bits(found, a);
    expect_bits(ot_file_tensor(s, file, "b"), b);
    assert_int_equal(ot_dim(ot_file_tensor(s, file, "none"), 1), 2);
  }
}

TEST(SMALL, a_save_that_is_refused_leaves_the_old_file) {
  static const struct {
    int ending;
    const char *names[2], *words;
    ot_dtype dtype;
  } cases[] = {{0, {"a", "a"}, "twice", OT_F32},    {0, {"a", ""}, "name 1", OT_F32},
               {1, {"a", "\xff"}, "UTF-8", OT_F32}, {0, {"a", "b"}, "no bf16", OT_BF16},
               {1, {"a", "b"}, "no c128", OT_C128}, {1, {"a", "__metadata__"}, "keeps", OT_F32}};
  EACH(c, cases) {
    char *path = new_path(endings[c->ending]);
    ot_save(s, path, (const char *const[]){"old"}, OT_TENSORS(ot_scalar(s, 7)));
    ot_scope *t = ot_scope_open(q);
    ot_tensor *x = ot_full(t, 1, c->dtype, OT_LIST(2));
    assert_int_equal(ot_save(t, path, c->names, OT_TENSORS(x, x)), OT_BAD_ARGUMENT);
    assert_non_null(strstr(ot_scope_message(t), c->words));
    ot_scope_close(t);
    assert_true(ot_item(s, ot_file_tensor(s, ot_file_open(s, path), "old")) == 7);
    unlink(path);
  }
}
