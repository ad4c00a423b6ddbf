/* What a format for files of many tensors provides. Its messages leave the path out. */
#pragma once

#include "api/io/atomic_file.h"
#include "api/io/tensor_data.h"

#include <jansson.h>
#include <omptensor/io.h>

typedef struct {
  const char *const *names;
  ot_tensor *const *tensors; /* evaluated */
  int64_t count;
} named_tensors;

struct ot_file {
  owned_object owned;
  const struct file_format *format;
  char *path;
  int descriptor;
  int64_t bytes;
  json_t *entries; /* an object: for each tensor, what its format needs to find it */
  json_t *names;   /* an array, in the file's order */
  /* For the format's own use. */
  void *archive;
  int64_t position;
};

typedef struct file_format {
  const char *extension;
  /* Whether a file is of this format, by its first 9 bytes. */
  bool (*recognises)(const char *start);
  /* Makes the file's entries. */
  bool (*open)(ot_file *file, failure *error);
  /* May be NULL. It also follows an open that failed. */
  void (*close)(ot_file *file);
  ot_tensor *(*read)(ot_scope *s, ot_file *file, const json_t *entry, failure *error);
  bool (*can_hold)(ot_scope *s, const ot_tensor *x, const char *name);
  /* For replace_file, with named_tensors. */
  bool (*write)(atomic_file *file, void *tensors, failure *error);
} file_format;

extern const file_format npz_format, safetensors_format;
