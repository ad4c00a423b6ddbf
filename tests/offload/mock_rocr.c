/* Enough of ROCr, inside the mock HIP, for the real libomptarget to open its cards. As from ROCm
   6.4, each has a generic ISA after its own. An agent is 1 for the CPU, and 2 plus a card's number.
   The build makes every other function that libomptarget looks for succeed. */
#include "amd/hip_driver.h"
#include "mock_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CPU = 1, FIRST_CARD = 2 };
enum { NAME = 0, WAVE = 6, TEAM_DIMS = 7, GRID_DIMS = 9, DEVICE = 17 };
enum { POOL_FLAGS = 1, KERNEL_ARGUMENTS = 1, FINE = 2, COARSE = 4 };

typedef int visitor(uint64_t handle, void *context);

static int give(void *value, uint32_t number) {
  *(uint32_t *)value = number;
  return 0;
}

int hsa_init(void) {
  mock_hip_start();
  return 0;
}

int hsa_iterate_agents(visitor *visit, void *context) {
  for (int agent = CPU; agent < FIRST_CARD + mock_hip.card_count; agent++)
    visit(agent, context);
  return 0;
}

int hsa_agent_get_info(uint64_t agent, int attribute, void *value) {
  switch (attribute) {
  case NAME:
    strcpy(value, agent == CPU ? "CPU" : mock_hip.cards[agent - FIRST_CARD].arch);
    return 0;
  case DEVICE: return give(value, agent != CPU);
  case WAVE: return give(value, 64);
  case TEAM_DIMS: return give(value, 1024);
  case GRID_DIMS: return give(value, UINT32_MAX);
  default: return give(value, 1);
  }
}

int hsa_agent_iterate_isas(uint64_t agent, visitor *visit, void *context) {
  visit(agent, context);
  return visit(0, context);
}

int hsa_isa_get_info_alt(uint64_t isa, int wants_name, void *value) {
  char name[64];
  int length = snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s",
                        isa ? mock_hip.cards[isa - FIRST_CARD].arch : "gfx9-4-generic");
  return wants_name ? !memcpy(value, name, length + 1) : give(value, length + 1);
}

/* A pool is 8 times its agent, plus its flags. */
int hsa_amd_agent_iterate_memory_pools(uint64_t agent, visitor *visit, void *context) {
  if (agent != CPU)
    mock_hip.cards[agent - FIRST_CARD].was_touched = true;
  return visit(8 * agent + (agent == CPU ? FINE | KERNEL_ARGUMENTS : COARSE), context);
}

int hsa_amd_memory_pool_get_info(uint64_t pool, int attribute, void *value) {
  return give(value, attribute == POOL_FLAGS ? pool % 8 : 0);
}

int hsa_amd_agent_memory_pool_get_info(uint64_t agent, uint64_t pool, int attribute, void *value) {
  return give(value, 1);
}

int hsa_amd_memory_pool_allocate(uint64_t pool, size_t bytes, uint32_t flags, void **data) {
  *data =
      pool / 8 == CPU ? malloc(bytes) : mock_hip_allocate_on((int)(pool / 8) - FIRST_CARD, bytes);
  return 0;
}

int hsa_amd_memory_pool_free(void *data) {
  mock_hip_card_of(data) < 0 ? free(data) : mock_hip_release(data);
  return 0;
}

int hsa_amd_pointer_info(const void *data, hsa_allocation *found, void *allocator, uint32_t *count,
                         void *users) {
  int card = mock_hip_card_of(data);
  found->type = card >= 0;
  found->agent = FIRST_CARD + card;
  return 0;
}

int hsa_queue_create(uint64_t agent, uint32_t size, uint32_t type, void *callback, void *context,
                     uint32_t scratch, uint32_t shared, void **queue) {
  static uint64_t any[8];
  *queue = any;
  return 0;
}
