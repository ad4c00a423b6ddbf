/* NumPy's .npz: a zip archive of .npy files. minizip writes the archive, and reads its directory.
 */
#include "api/io/file_format.h"
#include "api/io/npy.h"
#include "api/io/zip_member.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MEMBER_NAME = 1 << 16, UTF8_NAME = 1 << 11 };

static const char SUFFIX[] = ".npy";

static bool recognises(const char *start) {
  return !memcmp(start, "PK\3\4", 4) || !memcmp(start, "PK\5\6", 4);
}

/* minizip's stream is the pointer that it was given for a path. */
static voidpf open_stream(voidpf unused, const void *stream, int mode) {
  (void)unused, (void)mode;
  return (voidpf)stream;
}

static int do_nothing(voidpf unused, voidpf stream) {
  (void)unused, (void)stream;
  return 0;
}

static uLong read_stream(voidpf unused, voidpf stream, void *to, uLong bytes) {
  (void)unused;
  ot_file *file = stream;
  ssize_t got = pread(file->descriptor, to, bytes, file->position);
  file->position += got > 0 ? got : 0;
  return got > 0 ? (uLong)got : 0;
}

static ZPOS64_T tell_read(voidpf unused, voidpf stream) {
  (void)unused;
  return (ZPOS64_T)((ot_file *)stream)->position;
}

static long seek_read(voidpf unused, voidpf stream, ZPOS64_T offset, int origin) {
  (void)unused;
  ot_file *file = stream;
  offset += (ZPOS64_T)(origin == ZLIB_FILEFUNC_SEEK_END   ? file->bytes
                       : origin == ZLIB_FILEFUNC_SEEK_CUR ? file->position
                                                          : 0);
  if (offset > (ZPOS64_T)file->bytes)
    return -1;
  file->position = (int64_t)offset;
  return 0;
}

/* Other members, such as the folders and resource forks that zip tools add, hold no tensor. */
static bool add_member(ot_file *file, char *name, bool *has_pickle, failure *error) {
  unz_file_info64 info;
  if (unzGetCurrentFileInfo64(file->archive, &info, name, MAX_MEMBER_NAME, NULL, 0, NULL, 0))
    return fail_as_damaged(error);
  char *dot = strrchr(name, '.');
  *has_pickle |= dot && !strcmp(dot, ".pkl");
  if (!dot || strcmp(dot, SUFFIX) != 0 || !strncmp(name, "__MACOSX/", strlen("__MACOSX/")))
    return true;
  *dot = '\0';
  json_t *place = json_integer((json_int_t)unzGetOffset64(file->archive));
  return !json_object_set_new_nocheck(file->entries, name, place) || fail_host_memory(error);
}

static bool open_npz(ot_file *file, failure *error) {
  zlib_filefunc64_def calls = {.zopen64_file = open_stream,
                               .zread_file = read_stream,
                               .ztell64_file = tell_read,
                               .zseek64_file = seek_read,
                               .zclose_file = do_nothing,
                               .zerror_file = do_nothing};
  unz_global_info64 info;
  if (!(file->archive = unzOpen2_64(file, &calls)) || unzGetGlobalInfo64(file->archive, &info))
    return fail_as_damaged(error);
  char *name = malloc(MAX_MEMBER_NAME);
  bool has_pickle = false;
  bool done = ((file->entries = json_object()) && name) || fail_host_memory(error);
  for (uint64_t i = 0; i < info.number_entry && name && done; i++)
    done = (!i || !unzGoToNextFile(file->archive) || fail_as_damaged(error)) &&
           add_member(file, name, &has_pickle, error);
  free(name);
  return done &&
         (json_object_size(file->entries) || !info.number_entry ||
          fail(error, OT_IO_ERROR, "the zip archive has no .npy files%s",
               has_pickle ? ": it is a PyTorch checkpoint; convert it to safetensors" : ""));
}

static void close_npz(ot_file *file) {
  if (file->archive)
    unzClose(file->archive);
}

static ot_tensor *read_npz(ot_scope *s, ot_file *file, const json_t *entry, failure *error) {
  return read_zip_member(s, file, json_integer_value(entry), read_npy, error);
}

typedef struct {
  atomic_file *file;
  failure *error;
} output;

static uLong write_stream(voidpf unused, voidpf stream, const void *data, uLong bytes) {
  (void)unused;
  const output *out = stream;
  return out->error->status == OT_OK && write_to_file(out->file, data, bytes, out->error) ? bytes
                                                                                          : 0;
}

static ZPOS64_T tell_written(voidpf unused, voidpf stream) {
  (void)unused;
  return (ZPOS64_T)*position_in_file(((output *)stream)->file);
}

/* It goes back only to complete a member's header. */
static long seek_written(voidpf unused, voidpf stream, ZPOS64_T offset, int origin) {
  (void)unused;
  *position_in_file(((output *)stream)->file) = (int64_t)offset;
  return origin == ZLIB_FILEFUNC_SEEK_SET ? 0 : -1;
}

/* minizip fails only where the file has, or for want of memory. */
static bool check_zip(int result, failure *error) {
  return error->status == OT_OK && (result == ZIP_OK || fail_host_memory(error));
}

static bool write_to_member(void *archive, const void *data, size_t bytes, failure *error) {
  return check_zip(zipWriteInFileInZip(archive, data, (unsigned)bytes), error);
}

/* It has a fixed date, so that the same tensors give the same file. */
static bool write_member(zipFile archive, const char *name, const ot_tensor *x, failure *error) {
  const zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  size_t bytes = strlen(name) + sizeof SUFFIX;
  char *member = malloc(bytes);
  if (!member)
    return fail_host_memory(error);
  snprintf(member, bytes, "%s%s", name, SUFFIX);
  int result = zipOpenNewFileInZip4_64(archive, member, &info, NULL, 0, NULL, 0, NULL, 0, 0, 0, 0,
                                       0, 0, NULL, 0, 0, UTF8_NAME, bytes_of(x) > INT32_MAX);
  free(member);
  return check_zip(result, error) &&
         write_npy(&(sink){write_to_member, archive, error}, x, is_column_major(&x->layout)) &&
         check_zip(zipCloseFileInZip(archive), error);
}

static bool write_npz(atomic_file *file, void *tensors, failure *error) {
  const named_tensors *all = tensors;
  zlib_filefunc64_def calls = {.zopen64_file = open_stream,
                               .zwrite_file = write_stream,
                               .ztell64_file = tell_written,
                               .zseek64_file = seek_written,
                               .zclose_file = do_nothing,
                               .zerror_file = do_nothing};
  output out = {file, error};
  zipFile archive = zipOpen2_64(&out, APPEND_STATUS_CREATE, NULL, &calls);
  if (!archive)
    return fail_host_memory(error);
  bool done = true;
  for (int64_t i = 0; i < all->count && done; i++)
    done = write_member(archive, all->names[i], all->tensors[i], error);
  return check_zip(zipClose(archive, NULL), error) && done;
}

const file_format npz_format = {".npz",   recognises,      open_npz, close_npz,
                                read_npz, check_npy_dtype, write_npz};
