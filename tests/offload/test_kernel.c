#include "test_kernel.h"

#include <stdlib.h>
#include <time.h>

_Atomic int printed_count;

static void print_formula(const void *context, FILE *ir) {
  static const char *const mistakes[] = {[BAD_SYNTAX] = "nonsense",
                                         [UNKNOWN_OP] = "declare float @op_unheard_of(float)",
                                         [WRONG_TYPE] = "declare double @op_sin(double)",
                                         [NO_STEPS] = ""};
  const formula *f = context;
  printed_count++;
  fprintf(ir, "%s\n", f->mistake ? mistakes[f->mistake] : "declare float @op_sin(float)");
  if (f->mistake != NO_STEPS)
    fprintf(ir, "@specialised_steps = constant i32 %d\n", f->steps);
  fputs("declare float @op_add(float, float)\n"
        "declare float @op_multiply(float, float)\n"
        "declare void @test_shell(ptr, i32)\n"
        "define void @run_tile(ptr %plan, i32 %tile) {\n"
        "  call void @test_shell(ptr %plan, i32 %tile)\n"
        "  ret void\n"
        "}\n"
        "define float @formula_step(float %x, float %scale) {\n"
        "  %scaled = call float @op_multiply(float %x, float %scale)\n"
        "  %v0 = call float @op_add(float %scaled, float 1.0)\n",
        ir);
  for (int i = 0; i < f->sines; i++)
    fprintf(ir,
            "  %%s%d = call float @op_sin(float %%v%d)\n"
            "  %%v%d = call float @op_add(float %%s%d, float %%x)\n",
            i, i, i + 1, i);
  fprintf(ir, "  ret float %%v%d\n}\n", f->sines);
}

formula new_formula(int steps) {
  static _Atomic int serial;
  return (formula){.serial = ++serial, .steps = steps};
}

kernel_request request_for(const formula *f) {
  return (kernel_request){.key = f,
                          .key_bytes = sizeof *f,
                          .print_ir = print_formula,
                          .context = f,
                          .name = "test map",
                          .threads = TEST_THREADS,
                          .plan_bytes = sizeof(test_plan),
                          .compile_seconds = 10};
}

void open_stream(stream *s, const char *mode) {
  failure error = {0};
  setenv("OMPTENSOR_COMPILE", mode, 1);
  if (!stream_open(s, "cpu", &error))
    fail_msg("%s", error.message);
}

double seconds_now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}
