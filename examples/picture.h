/* Writes a square of grey pixels as a PGM file. Needs _POSIX_C_SOURCE. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

/* A file is written under another name first, so that a failure leaves it as it was. */
static int write_picture(const char *path, const uint8_t *pixels, int side) {
  struct stat about;
  int is_file = lstat(path, &about) != 0 || S_ISREG(about.st_mode);
  char draft[FILENAME_MAX + 8];
  snprintf(draft, sizeof draft, "%s%s", path, is_file ? ".part" : "");
  FILE *file = fopen(draft, "wb");
  int written = file && fprintf(file, "P5 %d %d 255\n", side, side) > 0 &&
                fwrite(pixels, (size_t)side, (size_t)side, file) == (size_t)side;
  if ((file && fclose(file)) || !written || (is_file && rename(draft, path))) {
    perror(path);
    if (file && is_file)
      remove(draft);
    return 0;
  }
  return 1;
}
