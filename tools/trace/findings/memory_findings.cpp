// Memory that is obtained and released over and over.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/quantities.hpp"
#include "trace/findings/finding_context.hpp"

namespace ferry::trace {
namespace {

struct churn {
  int times = 0;
  std::vector<const api_call*> calls;
  std::vector<const api_call*> repeats;  // those that keeping the memory would spare
};

// Allocations that are no larger than an earlier release. A buffer that only grows has none.
churn obtained_again(const finding_context& context, std::string_view kind) {
  churn reallocations;
  std::int64_t largest_released = 0;
  std::vector<const api_call*> releases;
  for (const memory_change* change : context.selection.memory()) {
    if (change->kind != kind) continue;
    const api_call* call = context.selection.call(change->call);
    if (context.claimed(call)) continue;
    const bool again = change->bytes > 0 && change->bytes <= largest_released;
    if (again) ++reallocations.times;
    largest_released = std::max(largest_released, -change->bytes);
    if (call == nullptr) continue;
    reallocations.calls.push_back(call);
    if (change->bytes < 0) releases.push_back(call);
    if (!again) continue;
    reallocations.repeats.insert(reallocations.repeats.end(), releases.begin(), releases.end());
    reallocations.repeats.push_back(call);
    releases.clear();
  }
  return reallocations;
}

template <class TimeOf = std::identity>
std::vector<interval> times_of(const std::vector<const api_call*>& calls, TimeOf time_of = {}) {
  std::vector<interval> times;
  times.reserve(calls.size());
  for (const api_call* call : calls) times.push_back(time_of(*call));
  return merged(std::move(times));
}

finding from_churn(const finding_context& context, const churn& reallocations, const char* id,
                   const char* label, const char* message, const char* cure) {
  // A program's start and end are in no loop. In a lesson's step, every such call is the answer's.
  const bool whole_program = context.selection.is_whole();
  finding finding = at_places(
      id, times_of(whole_program ? reallocations.repeats : reallocations.calls), label, message);
  if (!whole_program) {
    const std::int64_t whole_ns =
        std::max<std::int64_t>(total_length(context.selection.ranges()), 1);
    finding.message += fmt::format(" Those calls took {} of the time.",
                                   base::percent_text(finding.cost_ms / base::in_ms(whole_ns)));
  }
  finding.cure = cure;
  // Freeing waits for the GPU, whose work would have taken that time anyway.
  const std::vector<interval> repeats = times_of(
      reallocations.repeats, [&](const api_call& call) { return context.with_dispatch(call); });
  const std::int64_t idle_ns = length_outside(repeats, context.working);
  // But without that wait, the host would get ahead with the next step's launches.
  const std::int64_t ahead_ns =
      std::min(total_length(repeats) - idle_ns,
               context.split[time_use::launching] + context.split[time_use::computing]);
  finding.saving_ms = base::in_ms(idle_ns + ahead_ns);
  if (context.steady != nullptr) finding.cost_ms = std::max(finding.cost_ms, finding.saving_ms);
  finding.calls = reallocations.repeats;
  return finding;
}

}  // namespace

std::optional<finding> allocation_in_loop(const finding_context& context) {
  std::optional<finding> result;
  if (const churn reallocations = obtained_again(context, "device"); reallocations.times >= habit) {
    result = from_churn(context, reallocations, "allocation-in-loop", "allocating and freeing",
                        "Device memory is allocated and freed over and over.",
                        "Allocate once and keep the memory, or use cudaMallocAsync with the pool's "
                        "release threshold raised.");
  }
  if (const churn reallocations = obtained_again(context, "reserve");
      reallocations.times >= habit) {
    finding pooled = from_churn(
        context, reallocations, "allocation-in-loop", "the pool empties and refills",
        "The pool gives its memory back whenever the host synchronizes, and obtains it again for "
        "the next allocation: its release threshold is too low.",
        "Raise the pool's cudaMemPoolAttrReleaseThreshold above what the loop uses.");
    if (!result || pooled.saving_ms > result->saving_ms) result = std::move(pooled);
  }
  return result;
}

std::optional<finding> pinning_in_loop(const finding_context& context) {
  const churn reallocations = obtained_again(context, "pinned");
  if (reallocations.times < habit) return std::nullopt;
  const bool in_place = std::ranges::none_of(reallocations.calls, [](const api_call* call) {
    return call->name.find("lloc") != std::string_view::npos;  // Malloc or Alloc
  });
  return from_churn(context, reallocations, "pinning-in-loop", "pinning and unpinning",
                    in_place ? "Registering memory in place is better than pinning a new buffer, "
                               "but it is still registered and unregistered over and over."
                             : "Pinned buffers are allocated and freed over and over.",
                    "Pin each buffer once, and keep it for as long as it is used.");
}

}  // namespace ferry::trace
