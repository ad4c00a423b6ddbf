/* The machine's cards, and the numbers that users know them by. */
#pragma once

#include "card.h"
#include "failure.h"

/* Starts the drivers on the first call. */
survey *machine_cards(void);
/* gpu:N is the Nth card with no obstacle. NULL past the last. */
card *numbered_card(long number);
/* Why there is no such card, and the cure. */
bool fail_for_lack_of_card(long number, failure *error);
/* Whether "auto" means the CPU: no card is there, but for integrated ones that cannot be used. */
bool should_use_cpu(void);
