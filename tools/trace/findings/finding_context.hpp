// What the finders of pitfalls work with, and the finders themselves.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/quantities.hpp"
#include "trace/findings/findings.hpp"
#include "trace/loops/loops.hpp"
#include "trace/loops/step_split.hpp"

namespace ferry::trace {

class finding_context {
 public:
  finding_context(const activity& activity, double expected_gb_per_s,
                  const loop* steady_loop = nullptr);

  const activity& selection;
  const double link_gb_per_s;
  const std::vector<interval> computing;  // when a kernel was running
  const std::vector<interval> working;    // when anything was
  const loop* const steady;  // in the selection; null if there is none, or none was looked for
  step_split split;          // of that loop

  // A time that was summed over the loop, for one of its steps.
  [[nodiscard]] std::string per_step_text(std::int64_t total_ns) const {
    return base::ns_text(total_ns / static_cast<std::int64_t>(steady->steps.size()));
  }

  [[nodiscard]] std::span<const operation* const> queued_by(const api_call& call) const;
  [[nodiscard]] bool launches(const api_call& call) const;

  // The call, and the time just before it that a framework may have spent on getting there.
  [[nodiscard]] interval with_dispatch(const api_call& call) const;

  // JAX waits for an array outside CUDA: once the kernels are done, a thread of its own downloads
  // it.
  [[nodiscard]] bool downloads_for_another_thread(const api_call& call) const;
  // The same, for a few values.
  [[nodiscard]] bool is_read_for_another_thread(const api_call& call) const;
  // The kernel that started last before that moment. Null if there is none.
  [[nodiscard]] const operation* kernel_before(std::int64_t moment) const;

  // CuPy and JAX copy a pageable array into a pinned buffer of their own, outside CUDA. This is the
  // GPU's idle time before an upload, as far as that could account for it.
  [[nodiscard]] interval staging_before(const operation& upload) const;
  // Adds the times that doing without this copy would spare: its own, and any staging.
  void add_times_of(const operation& copy, std::vector<interval>& places) const;

  // What tracing added to each copy or launch. Steps that were only timed tell that for this
  // program.
  [[nodiscard]] std::int64_t tracing_ns() const;

  // A call that one finding has claimed is not blamed by the next. Nor is a compiler's.
  void claim(const finding& finding);
  [[nodiscard]] bool claimed(const api_call* call) const {
    return call != nullptr && claimed_[index_of(*call)];
  }

 private:
  [[nodiscard]] std::size_t index_of(const api_call& call) const {
    return static_cast<std::size_t>(&call - selection.whole().calls.data());
  }

  std::vector<const operation*> kernels_;
  std::vector<const operation*> by_call_;
  std::vector<std::size_t> first_of_call_;
  std::vector<bool> claimed_;
};

// What tracing adds to a copy or a launch, as tests/benchmark/explain.py measures it.
inline constexpr std::int64_t tracing_ns_per_operation = 1800;

// The most that a framework usually takes from one call to the next.
inline constexpr std::int64_t usual_dispatch_ns = 30'000;

// From a download for another thread until that thread launches again.
inline constexpr std::int64_t longest_waking_ns = 1'500'000;

inline constexpr int habit = 2;  // occurrences: a single one can be chance

// A finding whose cost is the time that `places` cover.
finding at_places(std::string id, std::vector<interval> places, std::string label,
                  std::string message);

// The entry of a map that has the greatest value.
template <class Map>
auto greatest(const Map& tally) {
  return std::ranges::max_element(tally, {}, [](const auto& each) { return each.second; });
}

// The most frequent name among `calls`.
std::string_view usual_name(const std::vector<const api_call*>& calls);

inline bool synchronizes(const api_call& call) { return call.name.ends_with("Synchronize"); }
inline bool copies_memory(const api_call& call) {
  return call.name.find("Memcpy") != std::string_view::npos;
}
// A loss or a count, say. The host has good reason to wait for more than that.
inline bool reads_few_values(const operation& work) {
  constexpr std::int64_t few_values_bytes = 1024;
  return work.kind == operation::type::download && work.bytes <= few_values_bytes;
}

// Both of these report "copy-waits-for-kernel".
std::optional<finding> copy_call_waits(const finding_context& context);
std::optional<finding> download_waits_outside_cuda(const finding_context& context);
std::optional<finding> cold_start(const finding_context& context);
std::optional<finding> allocation_in_loop(const finding_context& context);
std::optional<finding> pinning_in_loop(const finding_context& context);
// Both of these report "pageable-copy".
std::optional<finding> pageable_calls(const finding_context& context);
std::optional<finding> staged_uploads(const finding_context& context);
std::optional<finding> small_copies(const finding_context& context);
std::optional<finding> round_trip(const finding_context& context);
// Both of these report "no-overlap".
std::optional<finding> streams_in_series(const finding_context& context);
std::optional<finding> copies_beside_no_kernel(const finding_context& context);
// Both of these report "sync-in-loop".
std::optional<finding> waits_after_short_steps(const finding_context& context);
std::optional<finding> waits_within_steps(const finding_context& context);
// These, and waits_within_steps, find nothing unless the context has a loop.
std::optional<finding> gpu_starved(const finding_context& context);
std::optional<finding> launch_bound(const finding_context& context);
std::optional<finding> repeated_upload(const finding_context& context);
std::optional<finding> setup_in_loop(const finding_context& context);

}  // namespace ferry::trace
