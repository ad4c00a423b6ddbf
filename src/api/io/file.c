/* The calls on files of many tensors. */
#include "api/checks.h"
#include "api/io/file_format.h"
#include "api/io/file_kind.h"
#include "schedule/evaluate.h"

#include <omptensor/io.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { FORMATS = 2, MAX_NAME_BYTES = 4096 };

static const file_format *const formats[FORMATS] = {&npz_format, &safetensors_format};

static void close_file(owned_object *owned) {
  ot_file *file = (ot_file *)owned;
  if (file->format && file->format->close)
    file->format->close(file);
  if (file->descriptor >= 0)
    close(file->descriptor);
  json_decref(file->entries);
  json_decref(file->names);
  free(file);
}

static bool find_format(ot_file *file, failure *error) {
  char start[16] = "";
  if (pread(file->descriptor, start, sizeof start, 0) <= 0)
    return fail(error, OT_IO_ERROR, "the file is empty");
  for (int i = 0; i < FORMATS && !file->format; i++)
    file->format = formats[i]->recognises(start) ? formats[i] : NULL;
  return file->format || fail(error, OT_IO_ERROR, "not an .npz or a safetensors file: it is %s",
                              describe_foreign_file(file->descriptor));
}

static bool list_names(ot_file *file, failure *error) {
  file->names = json_array();
  for (void *at = json_object_iter(file->entries); at;
       at = json_object_iter_next(file->entries, at))
    if (json_array_append_new(file->names, json_string_nocheck(json_object_iter_key(at))))
      return fail_host_memory(error);
  return true;
}

ot_file *ot_file_open(ot_scope *s, const char *path) {
  if (!begin_call(s, __func__) || !check_path(s, path) || !check_not_recording(s))
    return NULL;
  ot_file *file = calloc(1, sizeof *file + strlen(path) + 1);
  if (!file) {
    fail_host_memory(&s->error);
    return NULL;
  }
  failure error = {0};
  file->path = memcpy(file + 1, path, strlen(path) + 1);
  file->descriptor = open_to_read(path, &file->bytes, &error);
  if (file->descriptor >= 0 && find_format(file, &error) && file->format->open(file, &error) &&
      list_names(file, &error)) {
    give_to_scope(s, &file->owned, close_file);
    return file;
  }
  fail(&s->error, error.status, "%.256s: %s", path, error.message);
  close_file(&file->owned);
  return NULL;
}

int64_t ot_file_count(const ot_file *file) {
  return file ? (int64_t)json_array_size(file->names) : -1;
}

const char *ot_file_name(const ot_file *file, int64_t index) {
  return file ? json_string_value(json_array_get(file->names, (size_t)index)) : NULL;
}

ot_tensor *ot_file_tensor(ot_scope *s, ot_file *file, const char *name) {
  if (!begin_call(s, __func__) || !check_not_recording(s))
    return NULL;
  const json_t *entry = file && name ? json_object_get(file->entries, name) : NULL;
  if (!file || !name) {
    refuse(s, "%s is NULL", file ? "the name" : "the file");
    return NULL;
  }
  if (!entry) {
    refuse(s, "%.256s has no tensor named \"%.128s\" among its %lld", file->path, name,
           (long long)ot_file_count(file));
    return NULL;
  }
  failure error = {0};
  ot_tensor *x = file->format->read(s, file, entry, &error);
  if (error.status != OT_OK)
    fail(&s->error, error.status, "%.256s: %.128s: %s", file->path, name, error.message);
  return s->error.status == OT_OK ? x : NULL;
}

static const file_format *format_of_path(ot_scope *s, const char *path) {
  const char *dot = strrchr(path, '.');
  for (int i = 0; i < FORMATS && dot; i++)
    if (!strcasecmp(dot, formats[i]->extension))
      return formats[i];
  refuse(s, "the path \"%.256s\" must end in .npz or .safetensors", path);
  return NULL;
}

static bool check_name(ot_scope *s, const char *name, int64_t index, json_t *seen) {
  if (!name || !*name || strlen(name) > MAX_NAME_BYTES)
    return refuse(s, "name %lld must have 1 to %d bytes", (long long)index, MAX_NAME_BYTES);
  if (json_object_get(seen, name))
    return refuse(s, "the name \"%.128s\" is given twice", name);
  if (json_object_set_new_nocheck(seen, name, json_null()))
    return fail_host_memory(&s->error);
  /* For a key that it has, this allocates nothing. */
  return !json_object_set_new(seen, name, json_null()) ||
         refuse(s, "name %lld is not UTF-8", (long long)index);
}

static bool check_contents(ot_scope *s, const file_format *format, const named_tensors *all) {
  json_t *seen = json_object();
  bool is_valid = seen || fail_host_memory(&s->error);
  for (int64_t i = 0; i < all->count && is_valid; i++)
    is_valid = check_name(s, all->names[i], i, seen) &&
               format->can_hold(s, all->tensors[i], all->names[i]);
  json_decref(seen);
  return is_valid;
}

ot_status ot_save(ot_scope *s, const char *path, const char *const *names,
                  ot_tensor *const *tensors, int64_t count) {
  if (!begin_call(s, __func__) || !check_path(s, path) || !check_not_recording(s) ||
      !check_list(s, (const void *)names, count, "names") || !check_operands(s, tensors, count))
    return ot_scope_status(s);
  named_tensors all = {names, tensors, count};
  const file_format *format = format_of_path(s, path);
  if (!format || !check_contents(s, format, &all))
    return s->error.status;
  ot_queue *q = defer_callbacks(s->queue);
  bool done = evaluate_tensors(tensors, count, &s->error);
  for (int64_t i = 0; i < count && done; i++)
    done = evaluate_to_read(tensors[i], &s->error);
  if (done)
    replace_file(path, format->write, &all, &s->error);
  resume_callbacks(q);
  return s->error.status;
}
