/* omptensor-compile: compiles the IR of a dump as the library would, for any architecture and with
   no card. It is a program over the library's side of the socket, not a part of the compiler. */
#include "compile_job.h"
#include "libraries.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static double milliseconds(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e3 + (double)t.tv_nsec * 1e-6;
}

static bool read_ir(const char *path, char **ir, failure *error) {
  FILE *file = fopen(path, "r");
  size_t room = 0;
  bool done = file && getdelim(ir, &room, 0, file) > 0;
  if (file)
    fclose(file);
  return done || fail(error, OT_IO_ERROR, "%s cannot be read, or is empty", path);
}

static bool read_heading(const char *ir, const char *arch, kernel_options *options,
                         failure *error) {
  int threads, min_teams;
  size_t plan_bytes;
  _Static_assert(MAX_KERNEL_NAME == 53, "the format has its width");
  char name[MAX_KERNEL_NAME];
  if (sscanf(ir, IR_HEADING "%52[^\n]", &threads, &min_teams, &plan_bytes, name) != 4 ||
      threads < 1 || min_teams < 0 || !plan_bytes)
    return fail(error, OT_BAD_ARGUMENT, "the IR lacks the first line that OMPTENSOR_DUMP writes");
  *options = name_kernel(arch, name);
  options->threads = threads;
  options->min_teams = min_teams;
  options->plan_bytes = plan_bytes;
  return bitcode_for(arch) || fail(error, OT_BAD_ARGUMENT, "no bitcode is built for %s", arch);
}

static bool write_output(const char *path, const char *data, size_t bytes, failure *error) {
  FILE *file = fopen(path, "w");
  bool written = file && fwrite(data, 1, bytes, file) == bytes;
  return (file && !fclose(file) && written) ||
         fail(error, OT_IO_ERROR, "%s cannot be written", path);
}

int main(int argc, char **argv) {
  if (argc != 5 || (strcmp(argv[3], "-o") != 0 && strcmp(argv[3], "-S") != 0)) {
    fprintf(stderr,
            "usage: %s ARCH KERNEL.ll -o CODE\n       %s ARCH KERNEL.ll -S ASSEMBLY\n"
            "ARCH is cpu, or such as sm_90 or gfx942.\n",
            argv[0], argv[0]);
    return 2;
  }
  failure error = {0};
  char *ir = NULL, *library_path = llvm_search_path();
  kernel_options options;
  compiler_process compiler = {0};
  compiled_code result = {0};
  if (read_ir(argv[2], &ir, &error) && read_heading(ir, argv[1], &options, &error) &&
      start_compiler(&compiler, library_path, &error)) {
    bool as_text = options.wants_assembly = !strcmp(argv[3], "-S");
    double start = milliseconds();
    if (run_compiler(&compiler, &options, ir, strlen(ir), &result, &error) &&
        write_output(argv[4], as_text ? result.assembly : result.code,
                     as_text ? result.assembly_bytes : result.code_bytes, &error))
      printf("%s for %s: %.1f ms, %zu bytes\n", options.symbol, options.arch,
             milliseconds() - start, result.code_bytes);
  }
  end_compiler(&compiler);
  free(result.code);
  free(ir);
  free(library_path);
  if (error.status != OT_OK)
    fprintf(stderr, "%s: %s\n", argv[0], error.message);
  return error.status == OT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
