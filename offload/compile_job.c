#include "compile_job.h"
#include "libraries.h"
#include "trust.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Under another name first, since the ranks of one program dump the same kernels. */
static bool dump(const compile_job *job, const char *ending, const char *text, size_t bytes,
                 failure *error) {
  if (!job->dump_stem)
    return true;
  char path[PATH_MAX + 128], part[sizeof path + 32], cause[128];
  snprintf(path, sizeof path, "%s.%s", job->dump_stem, ending);
  snprintf(part, sizeof part, "%s.%d.part", path, (int)syscall(SYS_gettid));
  errno = ENOSPC; /* a short write sets none */
  int file = open(part, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool written = file >= 0 && write(file, text, bytes) == (ssize_t)bytes;
  if (file >= 0 && !close(file) && written && !rename(part, path))
    return true;
  record_failure(error, OT_IO_ERROR, "OMPTENSOR_DUMP: %s cannot be written: %s", path,
                 strerror_r(errno, cause, sizeof cause));
  unlink(part);
  return false;
}

/* A memory stream drops what it has no room for, and does not say so. */
static ssize_t append_ir(void *cookie, const char *text, size_t bytes) {
  compile_job *job = cookie;
  char *longer = realloc(job->ir, job->ir_bytes + bytes);
  if (!longer)
    return 0;
  memcpy(longer + job->ir_bytes, text, bytes);
  job->ir = longer;
  job->ir_bytes += bytes;
  return (ssize_t)bytes;
}

static bool print_ir(compile_job *job, const kernel_request *r, const char *name) {
  FILE *ir = fopencookie(job, "w", (cookie_io_functions_t){.write = append_ir});
  if (!ir)
    return false;
  char buffer[BUFSIZ];
  setvbuf(ir, buffer, _IOFBF, sizeof buffer);
  fprintf(ir, IR_HEADING "%s\n", r->threads, r->min_teams, r->plan_bytes, name);
  r->print_ir(r->context, ir);
  bool is_whole = !ferror(ir);
  return !fclose(ir) && is_whole;
}

static bool copy_settings(compile_job *job, const stream *s) {
  if (!(job->library_path = llvm_search_path()))
    return false;
  if (!*s->dump_folder)
    return true;
  char stem[PATH_MAX + 120];
  kernel_options plain = name_kernel(s->arch, job->kernel->name);
  snprintf(stem, sizeof stem, "%s/%s-%016" PRIx64 ".%s", s->dump_folder,
           strchr(plain.symbol, '_') + 1, job->kernel->hash, s->arch);
  return (job->dump_stem = strdup(stem));
}

compile_job *prepare_job(const stream *s, const kernel_request *r, specialised_kernel *k,
                         failure *error) {
  compile_job *job = calloc(1, sizeof *job);
  char name[MAX_KERNEL_NAME];
  size_t used = (size_t)snprintf(name, sizeof name, "%s", k->name);
  if (r->print_label)
    r->print_label(r->context, name + used, sizeof name - used);
  if (job) {
    job->kernel = k;
    job->options = name_kernel(s->arch, name);
    job->options.threads = r->threads;
    job->options.min_teams = r->min_teams;
    job->options.plan_bytes = r->plan_bytes;
    job->options.wants_assembly = *s->dump_folder;
  }
  if (!job || !copy_settings(job, s) || !print_ir(job, r, name))
    (void)fail_host_memory(error);
  else if (dump(job, "ll", job->ir, job->ir_bytes, error))
    return job;
  free_job(job);
  return NULL;
}

bool run_job(compile_job *job, compiler_process *compiler, failure *error) {
  specialised_kernel *k = job->kernel;
  compiled_code *result = &job->result;
  if (!run_compiler(compiler, &job->options, job->ir, job->ir_bytes, result, error) ||
      !dump(job, "s", result->assembly, result->assembly_bytes, error))
    return false;
  bool loaded = k->loader->load(k->card, result->code, result->code_bytes, job->options.symbol,
                                &k->loaded, error);
  if (!loaded && k->card && error->status != OT_OUT_OF_MEMORY)
    conclude_trial(k->card, error->message);
  return loaded;
}

void free_job(compile_job *job) {
  if (!job)
    return;
  free(job->ir);
  free(job->library_path);
  free(job->dump_stem);
  free(job->result.code);
  free(job);
}
