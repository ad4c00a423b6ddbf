/* The safetensors format: the length of a JSON header, that header, and row-major data. Jansson
   reads and writes the JSON. The format has no other order, so the header's metadata says which
   tensors were column-major. */
#include "api/checks.h"
#include "api/elementwise/apply.h"
#include "api/io/file_format.h"
#include "base/divisor.h"

#include <stdlib.h>
#include <string.h>

/* The limit is the format's own. */
enum { MAX_HEADER_BYTES = 100000000, ALIGNMENT = 8 };

static const char METADATA[] = "__metadata__", COLUMN_MAJOR[] = "omptensor.column_major";
static const char *const codes[OT_C128 + 1] = {
    [OT_BOOL] = "BOOL", [OT_I8] = "I8",     [OT_I16] = "I16", [OT_I32] = "I32", [OT_I64] = "I64",
    [OT_U8] = "U8",     [OT_U16] = "U16",   [OT_U32] = "U32", [OT_U64] = "U64", [OT_F16] = "F16",
    [OT_F32] = "F32",   [OT_BF16] = "BF16", [OT_F64] = "F64", [OT_C64] = "C64"};

static bool recognises(const char *start) { return start[sizeof(uint64_t)] == '{'; }

static size_t read_json(void *to, size_t bytes, void *context) {
  source *from = context;
  bytes = (size_t)min_i64((int64_t)bytes, from->left);
  return read_exactly(from, to, bytes, "header") ? bytes : (size_t)-1;
}

/* Moves the marks of the metadata into the entries. */
static bool take_metadata(json_t *entries, failure *error) {
  const char *listed =
      json_string_value(json_object_get(json_object_get(entries, METADATA), COLUMN_MAJOR));
  json_t *names = listed ? json_loads(listed, 0, NULL) : NULL;
  bool done = !listed || names || fail(error, OT_IO_ERROR, "its %s cannot be read", COLUMN_MAJOR);
  json_object_del(entries, METADATA);
  for (size_t i = 0; i < json_array_size(names) && done; i++) {
    json_t *entry = json_object_get(entries, json_string_value(json_array_get(names, i)));
    done = !json_is_object(entry) || !json_object_set_new(entry, COLUMN_MAJOR, json_true()) ||
           fail_host_memory(error);
  }
  json_decref(names);
  return done;
}

/* The file's `position` becomes that of its data. */
static bool open_safetensors(ot_file *file, failure *error) {
  source from = {read_descriptor, &file->descriptor, 0, file->bytes, error};
  uint64_t length;
  if (!read_exactly(&from, &length, sizeof length, "header length"))
    return false;
  if (length > MAX_HEADER_BYTES)
    return fail(error, OT_IO_ERROR, "a header of %llu bytes is above the limit of %d",
                (unsigned long long)length, MAX_HEADER_BYTES);
  if (!has_bytes(&from, (int64_t)length, "header"))
    return false;
  from.left = (int64_t)length;
  file->position = from.position + from.left;
  json_error_t problem;
  if ((file->entries = json_load_callback(read_json, &from, JSON_REJECT_DUPLICATES, &problem)))
    return take_metadata(file->entries, error);
  return error->status == OT_OK &&
         (*problem.text ? fail(error, OT_IO_ERROR, "its header is not valid JSON: %s", problem.text)
                        : fail_host_memory(error));
}

/* Gives -1 for anything but a count. */
static int64_t count_at(const json_t *array, size_t index) {
  const json_t *number = json_array_get(array, index);
  return json_is_integer(number) ? max_i64(json_integer_value(number), -1) : -1;
}

static bool read_entry(const json_t *entry, stored_tensor *stored, failure *error) {
  const char *code = json_string_value(json_object_get(entry, "dtype"));
  const json_t *shape = json_object_get(entry, "shape");
  if (!code || !json_is_array(shape))
    return fail(error, OT_IO_ERROR, "its entry lacks a dtype or a shape");
  for (ot_dtype t = OT_BOOL; t <= OT_C128; t++)
    stored->dtype = codes[t] && !strcmp(codes[t], code) ? t : stored->dtype;
  if (!stored->dtype)
    return fail(error, OT_IO_ERROR, "omptensor has no dtype %.32s; save it as BF16 or F32", code);
  if (json_array_size(shape) > OT_MAX_RANK)
    return fail(error, OT_IO_ERROR, "its rank is above the limit of %d", OT_MAX_RANK);
  stored->shape.rank = (int)json_array_size(shape);
  for (int axis = 0; axis < stored->shape.rank; axis++)
    if ((stored->shape.dims[axis] = count_at(shape, (size_t)axis)) < 0)
      return fail(error, OT_IO_ERROR, "dim %d of its shape is not a count", axis);
  return true;
}

static ot_tensor *reverse_axes(ot_scope *s, ot_tensor *x) {
  if (!x)
    return NULL;
  layout reversed = with_axes_reversed(&x->layout);
  return new_view(s, x, &reversed);
}

static ot_tensor *read_safetensors(ot_scope *s, ot_file *file, const json_t *entry,
                                   failure *error) {
  stored_tensor stored = {0};
  const json_t *offsets = json_object_get(entry, "data_offsets");
  int64_t start = count_at(offsets, 0), end = count_at(offsets, 1);
  source from = {read_descriptor, &file->descriptor, 0, file->bytes - file->position, error};
  if (!read_entry(entry, &stored, error) || !has_bytes(&from, end, "data"))
    return NULL;
  if (start < 0 || end < start || is_too_large(&stored.shape) ||
      bytes_in(&stored.shape, stored.dtype) != end - start) {
    fail(error, OT_IO_ERROR, "its data_offsets do not fit %s %s", dtype_name(stored.dtype),
         format_dims(&stored.shape).text);
    return NULL;
  }
  from.position = file->position + start;
  from.left = end - start;
  ot_tensor *x = read_tensor_data(s, &from, &stored);
  if (!json_object_get(entry, COLUMN_MAJOR))
    return x;
  x = reverse_axes(s, x);
  return x ? reverse_axes(s, new_cast(s, x, x->dtype)) : NULL;
}

static bool can_hold(ot_scope *s, const ot_tensor *x, const char *name) {
  if (!strcmp(name, METADATA))
    return refuse(s, "the safetensors format keeps the name %s for itself", METADATA);
  return codes[x->dtype] || refuse(s, "the safetensors format has no %s; save %.64s to an .npz",
                                   dtype_name(x->dtype), name);
}

static json_t *describe(const ot_tensor *x, int64_t start) {
  json_t *shape = json_array();
  for (int axis = 0; axis < x->layout.rank; axis++)
    if (json_array_append_new(shape, json_integer(x->layout.dims[axis]))) {
      json_decref(shape);
      return NULL;
    }
  return json_pack("{s:s, s:o, s:[I, I]}", "dtype", codes[x->dtype], "shape", shape, "data_offsets",
                   (json_int_t)start, (json_int_t)start + bytes_of(x));
}

/* Wide dtypes come first, which keeps every tensor aligned for a reader that maps the file. */
#define EACH_IN_DATA_ORDER(i, all)                                                                 \
  for (uint32_t size = ALIGNMENT; size; size /= 2)                                                 \
    for (int64_t(i) = 0; (i) < (all)->count; (i)++)                                                \
      if (dtype_size((all)->tensors[i]->dtype) == size)

/* NULL for want of memory. "format" tells PyTorch's loaders that they may read it. */
static char *format_header(const named_tensors *all) {
  json_t *header = json_object(), *column_major = json_array();
  int failed = 0;
  int64_t start = 0;
  for (int64_t i = 0; i < all->count; i++) {
    failed |= json_object_set_new(header, all->names[i], json_null());
    if (is_column_major(&all->tensors[i]->layout))
      failed |= json_array_append_new(column_major, json_string(all->names[i]));
  }
  EACH_IN_DATA_ORDER(i, all) {
    failed |= json_object_set_new(header, all->names[i], describe(all->tensors[i], start));
    start += bytes_of(all->tensors[i]);
  }
  char *listed = json_dumps(column_major, JSON_COMPACT);
  failed |= json_object_set_new(header, METADATA,
                                json_pack("{s:s, s:s}", "format", "pt", COLUMN_MAJOR, listed));
  char *text = failed ? NULL : json_dumps(header, JSON_COMPACT);
  free(listed);
  json_decref(column_major);
  json_decref(header);
  return text;
}

static bool write_safetensors(atomic_file *file, void *tensors, failure *error) {
  const named_tensors *all = tensors;
  char *header = format_header(all);
  if (!header)
    return fail_host_memory(error);
  uint64_t length = strlen(header), padded = (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  bool done = (padded <= MAX_HEADER_BYTES ||
               fail(error, OT_BAD_ARGUMENT, "the names and shapes need a header of over %d bytes",
                    MAX_HEADER_BYTES)) &&
              write_to_file(file, &padded, sizeof padded, error) &&
              write_to_file(file, header, length, error) &&
              write_to_file(file, "       ", padded - length, error);
  free(header);
  EACH_IN_DATA_ORDER(i, all) {
    done = done && write_tensor_data(&(sink){write_to_file, file, error}, all->tensors[i], false);
  }
  return done;
}

const file_format safetensors_format = {".safetensors",   recognises, open_safetensors, NULL,
                                        read_safetensors, can_hold,   write_safetensors};
