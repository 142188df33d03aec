// Waits inside the steps of a loop, however long those are. Frameworks hide many such waits.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "trace/findings/finding_context.hpp"

namespace ferry::trace {
namespace {

// The calls that hold the host between one launch and the next.
struct host_wait {
  std::vector<const api_call*> calls;
  std::size_t launches_before = 0;
  std::size_t uploads = 0;
  std::int64_t blocked_ns = 0;
  std::int64_t beside_kernels_ns = 0;  // in the copy or in the wait, whichever blocks
  bool blocks = false;
  bool reads_back = false;
  bool is_outside_cuda = false;  // another thread reads the value for it
  bool is_needed = false;        // it brings results, or is slow for another reason
};

struct waits_and_launches {
  std::vector<host_wait> waits;
  std::vector<const api_call*> launches;
};

waits_and_launches waits_in(const finding_context& context) {
  std::unordered_set<std::int64_t> emptying_a_pool;
  for (const memory_change* change : context.selection.memory()) {
    if (change->kind == "reserve") emptying_a_pool.insert(change->call);
  }
  constexpr std::size_t many_uploads = 8;  // PyTorch waits after each, but they are the cause
  waits_and_launches found;
  host_wait wait;
  for (const api_call* call : context.selection.calls()) {
    if (context.launches(*call)) {
      wait.launches_before = found.launches.size();
      if (wait.blocks && !wait.is_needed && wait.uploads < many_uploads)
        found.waits.push_back(wait);
      wait = {};
      found.launches.push_back(call);
      continue;
    }
    const auto work = context.queued_by(*call);
    const bool downloads = !work.empty() && work.front()->kind == operation::type::download;
    if (!work.empty() && work.front()->kind == operation::type::upload) ++wait.uploads;
    if (!downloads && !synchronizes(*call)) continue;
    wait.calls.push_back(call);
    wait.blocked_ns += context.with_dispatch(*call).length();
    wait.beside_kernels_ns += total_length(overlap_of({*call}, context.computing));
    wait.reads_back = wait.reads_back || downloads;
    // One byte is a condition, as in `if x > 0`. The launch that computed it goes with the read.
    if (downloads && work.front()->bytes == 1 && found.launches.size() >= 2) {
      wait.blocked_ns +=
          std::min(found.launches.back()->end - found.launches.rbegin()[1]->end, usual_dispatch_ns);
    }
    if (context.is_read_for_another_thread(*call) && !found.launches.empty()) {
      wait.is_outside_cuda = true;
      wait.blocked_ns = call->end - found.launches.back()->end + longest_waking_ns;
    }
    wait.blocks = wait.blocks || wait.is_outside_cuda || !downloads ||
                  work.front()->is_pageable() || !base::mentions(call->name, {"Async"});
    wait.is_needed = wait.is_needed || (downloads && !reads_few_values(*work.front())) ||
                     context.claimed(call) || emptying_a_pool.contains(call->id);
  }
  return found;
}

// PyTorch selects by a mask with CUB: it counts, reads the count back, and then compacts. Returns
// the time that the host spends on all that, or 0 if this wait is for something else.
std::int64_t selecting_ns(const finding_context& context, const host_wait& wait,
                          const std::vector<const api_call*>& launches) {
  const auto runs = [&](std::size_t index, std::initializer_list<std::string_view> names) {
    return base::mentions(context.queued_by(*launches[index]).front()->detail, names);
  };
  std::size_t first = wait.launches_before;
  std::size_t last = first;
  while (first > 0 && runs(first - 1, {"DeviceReduce"})) --first;
  while (last < launches.size() &&
         runs(last, {"DeviceCompactInit", "DeviceSelect", "write_indices"}))
    ++last;
  if (!wait.reads_back || first == wait.launches_before || last == wait.launches_before) return 0;
  return launches[last - 1]->end - launches[first > 0 ? first - 1 : 0]->end;
}

// How much longer the host would have waited untraced, since it would have come sooner while the
// kernels took as long. `launches` are those since the wait before.
std::int64_t hidden_by_tracing_ns(const finding_context& context, const host_wait& wait,
                                  std::span<const api_call* const> launches) {
  const double tracing_share = std::min(static_cast<double>(context.tracing_ns()) *
                                            static_cast<double>(context.steady->operations) /
                                            static_cast<double>(context.steady->length_ns()),
                                        1.0);
  std::int64_t longest_ns = 0;
  std::int64_t kernels_ns = 0;  // of this launch and the later ones
  for (const api_call* launch : std::views::reverse(launches)) {
    for (const operation* work : context.queued_by(*launch)) kernels_ns += work->length();
    const auto host_ns =
        static_cast<double>(std::max<std::int64_t>(wait.calls.front()->start - launch->end, 0));
    const auto sooner_ns = static_cast<std::int64_t>(tracing_share * host_ns);
    const std::int64_t untraced_ns = kernels_ns - static_cast<std::int64_t>(host_ns) + sooner_ns;
    longest_ns = std::max(longest_ns, std::min(untraced_ns - wait.beside_kernels_ns, sooner_ns));
  }
  return longest_ns;
}

}  // namespace

std::optional<finding> waits_within_steps(const finding_context& context) {
  constexpr std::size_t many_waits = 8;
  constexpr std::int64_t between_kernels_ns = 2000;  // even when both are queued
  if (context.steady == nullptr) return std::nullopt;
  const auto [waits, launches] = waits_in(context);
  if (waits.size() < std::max(many_waits, context.steady->steps.size() / 8)) return std::nullopt;

  std::vector<interval> places;
  std::vector<const api_call*> calls;
  const std::int64_t step_ns = context.steady->length_ns() / std::ssize(context.steady->steps);
  const std::int64_t tracing_ns = context.tracing_ns();
  std::int64_t saving_ns = 0;
  std::int64_t ahead_ns = 0;  // what the host has gained, and the GPU has not yet had use for
  std::size_t reading = 0;
  std::size_t selecting = 0;
  std::size_t outside_cuda = 0;
  for (std::size_t index = 0; index + 1 < waits.size(); ++index) {
    const host_wait& wait = waits[index];
    const host_wait& next = waits[index + 1];
    const auto start_of = [&](const host_wait& each) {
      return each.is_outside_cuda ? launches[each.launches_before - 1]->end
                                  : each.calls.front()->start;
    };
    const interval until_next{
        start_of(wait),
        std::min(start_of(next), context.selection.range_of(wait.calls.front()->start)->end)};
    // Without the wait the host gets ahead by its length, which helps only where the GPU idles.
    const std::int64_t idle_ns =
        length_outside(overlap_of({until_next}, context.steady->steps), context.working) -
        between_kernels_ns * static_cast<std::int64_t>(next.launches_before - wait.launches_before);
    const std::int64_t selection_ns = selecting_ns(context, wait, launches);
    const std::size_t first = index == 0 ? 0 : waits[index - 1].launches_before;
    const std::int64_t hidden_ns = hidden_by_tracing_ns(
        context, wait, std::span(launches).subspan(first, wait.launches_before - first));
    ahead_ns = std::min(ahead_ns, step_ns) + std::max(wait.blocked_ns + hidden_ns, selection_ns);
    const std::int64_t gain_ns = std::clamp<std::int64_t>(idle_ns, 0, ahead_ns);
    ahead_ns -= gain_ns;
    saving_ns += std::max<std::int64_t>(gain_ns - tracing_ns, 0);
    if (wait.reads_back) ++reading;
    if (selection_ns > 0) ++selecting;
    if (wait.is_outside_cuda) {
      ++outside_cuda;
      places.push_back({until_next.start, wait.calls.back()->end});
    }
    for (const api_call* call : wait.calls) places.push_back(*call);
    calls.insert(calls.end(), wait.calls.begin(), wait.calls.end());
  }
  if (20 * saving_ns < context.steady->length_ns()) return std::nullopt;

  const bool selects = 2 * selecting > waits.size();
  const bool reads = 2 * reading > waits.size();
  finding result = at_places(
      "sync-in-loop", std::move(places), "the host waits within each step",
      fmt::format("The host {} {} times in {} steps, and the GPU then has nothing queued.",
                  selects ? "reads back how many elements a mask selects, and waits for that,"
                  : reads ? "reads a result back and waits"
                          : fmt::format("waits in {}", usual_name(calls)),
                  base::count_text(static_cast<double>(waits.size())),
                  base::count_text(static_cast<double>(context.steady->steps.size()))));
  result.variant = selects ? "mask" : reads ? "read" : "wait";
  result.cure = selects ? "Keep the size fixed: let the unselected elements count as zero."
                : reads ? "Read the result back less often than every step, or use it on the GPU."
                        : "Queue the next work before waiting, and wait only for what you need.";
  result.saving_ms = base::in_ms(saving_ns);
  result.cost_ms = std::max(result.cost_ms, result.saving_ms);
  result.calls = std::move(calls);
  result.happens_between_calls = 2 * outside_cuda > waits.size();
  return result;
}

}  // namespace ferry::trace
