// One function of each kind, for docs/functions.md. In this folder, functions.wasm is built by:
//
//   clang --target=wasm32 -O2 -nostdlib -Wl,--no-entry,--strip-all -o functions.wasm functions.c

#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(#name))) name

// A scalar: rating points for each hundred that the trip costs.

double EXPORT(rank_hotel)(double price, double rating, double fare) {
  double cost = price + fare;
  return 100 * rating / (cost < 1 ? 1 : cost);
}

// Text and bytes arrive in a buffer of the module's choosing. This one is all the memory past its data and stack.

extern char __heap_base;

char *EXPORT(agora_buffer)(uint32_t size) {
  uint32_t pages = ((uintptr_t)&__heap_base + size) / 65536 + 1;
  uint32_t held = __builtin_wasm_memory_size(0);
  return pages <= held || __builtin_wasm_memory_grow(0, pages - held) != (uintptr_t)-1 ? &__heap_base : 0;
}

static uint64_t text(const char *start, uint32_t length) { return (uint64_t)(uintptr_t)start << 32 | length; }

// A table function: legs('LIS-MAD-FCO') gives (1, 'LIS', 'MAD') and (2, 'MAD', 'FCO').

static const char *origin, *destination, *rest, *end;
static int32_t leg;

static const char *stop_after(const char *at) {
  while (at < end && *at != '-') at++;
  return at;
}

void EXPORT(legs)(const char *route, uint32_t length) {
  end = route + length;
  destination = route;
  rest = stop_after(route);
  leg = 0;
}

int32_t EXPORT(legs_next)(void) {
  if (rest == end) return 0;
  origin = destination;
  destination = rest + 1;
  rest = stop_after(destination);
  leg++;
  return 1;
}

int32_t EXPORT(legs_get_leg)(void) { return leg; }
uint64_t EXPORT(legs_get_origin)(void) { return text(origin, destination - 1 - origin); }
uint64_t EXPORT(legs_get_destination)(void) { return text(destination, rest - destination); }

// An aggregate: a mean rating that starts from five reviews of 3, so that one rave does not win.

typedef struct {
  double sum, count;
} Tally;

static Tally tally;

static uint64_t state(double sum, double count) {
  tally = (Tally){sum, count};
  return text((const char *)&tally, sizeof tally);
}

uint64_t EXPORT(fair_rating_start)(void) { return state(0, 0); }

uint64_t EXPORT(fair_rating_step)(const Tally *so_far, uint32_t size, double rating) {
  return state(so_far->sum + rating, so_far->count + 1);
}

uint64_t EXPORT(fair_rating_merge)(const Tally *one, uint32_t size, const Tally *other, uint32_t other_size) {
  return state(one->sum + other->sum, one->count + other->count);
}

double EXPORT(fair_rating_finish)(const Tally *all, uint32_t size) { return (all->sum + 5 * 3) / (all->count + 5); }
