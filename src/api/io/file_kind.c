#include "api/io/file_kind.h"

#include <string.h>
#include <unistd.h>

#define RESAVE "load it in Python, and write each array with numpy.save"

const char *describe_foreign_file(int descriptor) {
  static const struct {
    int at;
    const char *magic, *what;
  } kinds[] = {
      {0, "PK\3\4",
       "a zip archive, such as an .npz or a PyTorch checkpoint; read an .npz with ot_file_open"},
      {0, "\x93NUMPY", "an .npy file; read it with ot_load_npy"},
      {0, "\x1f\x8b", "compressed with gzip; run gunzip on it"},
      {0, "BZh", "compressed with bzip2; run bunzip2 on it"},
      {0,
       "\xfd"
       "7zXZ",
       "compressed with xz; run unxz on it"},
      {0, "\x28\xb5\x2f\xfd", "compressed with zstd; run unzstd on it"},
      {0, "\x89HDF", "an HDF5 or NetCDF-4 file; " RESAVE},
      {0, "MATLAB", "a MATLAB file; " RESAVE},
      {0, "version https://git-lfs", "a pointer of Git LFS; run git lfs pull"},
      {0, "\xef\xbf\xbdNUMPY",
       "an .npy that was damaged by being copied as text; copy it as binary"},
      {8, "{\"", "a safetensors file; read it with ot_file_open"},
      {0, "\x80", "a Python pickle; " RESAVE}};
  char start[64] = "";
  ssize_t bytes = pread(descriptor, start, sizeof start - 1, 0), plain = 0;
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (!memcmp(start + kinds[i].at, kinds[i].magic, strlen(kinds[i].magic)))
      return kinds[i].what;
  while (plain < bytes && ((unsigned char)start[plain] >= ' ' ||
                           memchr((char[]){'\t', '\r', '\n'}, start[plain], 3)))
    plain++;
  return plain == bytes ? "text; read it with numpy.loadtxt, and write it with numpy.save"
                        : "of an unknown format; write it with numpy.save";
}

const char *describe_foreign_dtype(const char *code) {
  if (!strcmp(code, "V2"))
    return "raw pairs of bytes, which is how NumPy saves bfloat16; save it as float32";
  switch (*code) {
  case 'V': return "raw bytes; save it as numbers";
  case 'O': return "pickled Python objects, as from a ragged list; save an array of numbers";
  case 'S':
  case 'U': return "text; convert it to numbers with astype";
  case 'M':
  case 'm': return "dates or durations; save them as int64";
  case 'f': return "floats of another width; save them as float64";
  case 'c': return "complex numbers of another width; save them as complex128";
  default: return NULL;
  }
}
