#include "cards.h"
#include "stream.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static survey machine;

int attribute_of(const card *c, int attribute) {
  int value = 0;
  handled(c->driver, c->driver->call.card_attribute(&value, attribute, c->ordinal));
  return value;
}

bool hides_all_cards(const char *variable) {
  const char *visible = getenv(variable);
  return visible && (!*visible || *visible == '-');
}

bool is_accessible(const char *root, const char *path, int mode) {
  char full[PATH_MAX];
  snprintf(full, sizeof full, "%s%s", root, path);
  return access(full, mode) == 0;
}

static void take_survey(void) {
  machine.process = getpid();
  survey_nvidia(&machine, "");
  survey_amd(&machine, "");
}

survey *machine_cards(void) {
  static pthread_once_t surveyed = PTHREAD_ONCE_INIT;
  pthread_once(&surveyed, take_survey);
  return &machine;
}

card *numbered_card(long number) {
  for (int i = 0; i < machine_cards()->count; i++)
    if (!*machine.cards[i].obstacle && number-- == 0)
      return &machine.cards[i];
  return NULL;
}

int gpu_count(void) {
  int count = 0;
  while (numbered_card(count))
    count++;
  return count;
}

/* The first of those that the user is likeliest to have meant, or NULL. */
static const card *unusable_card(void) {
  const card *found = NULL;
  for (const card *c = machine_cards()->cards; c < machine.cards + machine.count; c++)
    if (*c->obstacle && (!found || (found->is_integrated && !c->is_integrated)))
      found = c;
  return found;
}

bool fail_for_lack_of_card(long number, failure *error) {
  const card *c = unusable_card();
  int count = gpu_count();
  if (count && c)
    return fail(error, OT_NO_DEVICE,
                "there is no gpu:%ld; the last is gpu:%d. %s has no number: %s", number, count - 1,
                c->name, c->obstacle);
  if (count)
    return fail(error, OT_NO_DEVICE, "there is no gpu:%ld; the last is gpu:%d", number, count - 1);
  if (c)
    return fail(error, OT_NO_DEVICE, "%s is unusable: %s. To run on the CPU, ask for device 'cpu'",
                c->name, c->obstacle);
  return fail(error, OT_NO_DEVICE, "this machine has no GPU; ask for device 'cpu' or 'auto'");
}

bool should_use_cpu(void) {
  static atomic_bool has_said;
  const card *c = unusable_card();
  if (gpu_count() || (c && !c->is_integrated))
    return false;
  if (c && !atomic_exchange(&has_said, true))
    fprintf(stderr, "omptensor: running on the CPU. The integrated %s is unusable: %s\n", c->name,
            c->obstacle);
  return true;
}
