/* What omptensor-info prints. It touches no card. */
#include "cards.h"
#include "compile_workers.h"
#include "cpu/threads.h"
#include "gpu_backend.h"
#include "solver.h"

#include <stdarg.h>

typedef struct {
  char *text;
  size_t size, length;
} report;

__attribute__((format(printf, 2, 3))) static void say(report *r, const char *format, ...) {
  size_t room = r->length < r->size ? r->size - r->length : 0;
  va_list arguments;
  va_start(arguments, format);
  r->length += (size_t)vsnprintf(room ? r->text + r->length : NULL, room, format, arguments);
  va_end(arguments);
}

static void say_cards(report *r) {
  arch_name archs[MAX_ARCHS];
  int arch_count = built_archs(archs), number = 0;
  say(r, "images:");
  for (int i = 0; i < arch_count; i++)
    say(r, " %s", archs[i].name);
  say(r, "%s cpu\n", ptx_capability() ? " ptx" : "");
  const survey *machine = machine_cards();
  pthread_mutex_lock(&opening_lock);
  for (const card *c = machine->cards; c < machine->cards + machine->count; c++) {
    if (!*c->obstacle)
      say(r, "gpu:%d %s: the driver's device %d, with the image %s\n", number++, c->name,
          c->ordinal, c->image == PTX_IMAGE ? "ptx" : archs[c->image].name);
    if (*c->obstacle || *c->last_failure)
      say(r, "%s: %s: %s\n",
          *c->obstacle && c->is_integrated ? "integrated, and left out" : "unusable", c->name,
          *c->obstacle ? c->obstacle : c->last_failure);
  }
  pthread_mutex_unlock(&opening_lock);
  if (!machine->count)
    say(r, "no GPU found\n");
}

/* `obstacle` is why no compiled kernel runs there, or NULL. */
static void say_form(report *r, compile_mode mode, const char *obstacle) {
  if (!obstacle)
    say(r, "specialised, %s\n",
        mode == COMPILE_ALWAYS ? "from their first launch"
                               : "once they are large or repeat; prebuilt until then");
  else if (mode == COMPILE_ALWAYS)
    say(r, "refused (OMPTENSOR_COMPILE=always, and %s)\n", obstacle);
  else
    say(r, "prebuilt (%s)\n", obstacle);
}

static void say_compiler(report *r) {
  compile_mode mode;
  failure error = {0};
  if (!choose_compile_mode(&mode, &error)) {
    say(r, "compiler: %s\n", error.message);
    return;
  }
  const char *obstacle = "OMPTENSOR_COMPILE=never";
  if (mode == COMPILE_NEVER) {
    say(r, "compiler: not started; OMPTENSOR_COMPILE is never\n");
  } else {
    prepare_workers();
    const char *problem = try_compiler();
    say(r, "compiler: %s; OMPTENSOR_COMPILE is %s\n", problem ? problem : "a test kernel compiled",
        mode == COMPILE_ALWAYS ? "always" : "auto");
    obstacle = problem ? "no compiler" : NULL;
  }
  for (int i = 0; i < gpu_count(); i++) {
    const card *c = numbered_card(i);
    say(r, "fused kernels on gpu:%d: ", i);
    say_form(r, mode,
             obstacle                          ? obstacle
             : wants_stock_launches()          ? "stock launches"
             : c->trust == COMPILER_DISTRUSTED ? c->why_distrusted
                                               : NULL);
  }
  say(r, "fused kernels on cpu: ");
  say_form(r, mode, obstacle);
}

size_t device_report(char *text, size_t size) {
  report r = {.size = size};
  r.text = text;
  say_cards(&r);
  const char *runtime = threads_runtime();
  if (runtime)
    say(&r, "cpu threads: from %s\n", runtime);
  else
    say(&r, "cpu threads: one, since no OpenMP runtime was found; name the folder of LLVM's libomp "
            "in OMPTENSOR_LLVM\n");
  say_compiler(&r);
  for (int i = 0; i < gpu_count(); i++)
    say(&r, "large factorisations on gpu:%d: %s\n", i, describe_solver(numbered_card(i)));
  say(&r, "large factorisations on cpu: %s\n", describe_solver(NULL));
  return r.length;
}
