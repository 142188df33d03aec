#include "explain/locations.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/text.hpp"
#include "explain/symbols.hpp"
#include "trace/findings/finding_context.hpp"
#include "trace/samples.hpp"

namespace ferry::explain {
namespace {

// The innermost range around most of the calls.
std::string usual_range(const trace::trace& trace, std::vector<const trace::api_call*> calls) {
  std::sort(calls.begin(), calls.end());
  std::map<std::int64_t, std::vector<const trace::named_range*>> open;  // by thread
  std::map<std::string_view, std::size_t> counts;
  auto next = trace.ranges.begin();
  for (const trace::api_call* call : calls) {
    for (; next != trace.ranges.end() && next->start <= call->start; ++next)
      open[next->thread].push_back(&*next);
    std::vector<const trace::named_range*>& around = open[call->thread];
    while (!around.empty() && around.back()->end < call->start) around.pop_back();
    ++counts[around.empty() ? "" : around.back()->name];
  }
  return std::string(counts.empty() ? "" : trace::greatest(counts)->first);
}

constexpr std::size_t most_sites = 4;

using site_times = std::map<trace::code_site, std::int64_t>;

bool is_same_line(const trace::code_site& left, const trace::code_site& right) {
  return left.file == right.file && left.line == right.line && left.function == right.function;
}

// The costliest first. Beside the program's own lines, a library's would only be noise.
void add_costliest(site_times times, std::vector<trace::code_site>& sites) {
  const auto is_own = [](const auto& each) { return each.first.is_own(); };
  if (std::ranges::any_of(times, is_own)) std::erase_if(times, std::not_fn(is_own));
  while (!times.empty() && sites.size() < most_sites) {
    const auto most = trace::greatest(times);
    if (std::ranges::count(sites, most->first) == 0) sites.push_back(most->first);
    times.erase(most);
  }
}

// For each of the trace's calls, the name of a kernel that it launched, or null.
std::vector<const char*> names_of_work(const trace::trace& trace) {
  std::vector<const char*> names(trace.calls.size());
  for (const trace::operation& work : trace.operations) {
    if (const trace::api_call* call = work.is_kernel() ? trace.call(work.call) : nullptr)
      names[static_cast<std::size_t>(call - trace.calls.data())] = work.detail.data();
  }
  return names;
}

using call_list = std::vector<const trace::api_call*>;

site_times times_by_site(const trace::trace& trace, const call_list& calls) {
  site_times times;
  for (const trace::api_call* call : calls) {
    if (const trace::code_site* site = trace.site_of(*call))
      times[without_temporary_files(*site)] += call->length();
  }
  return times;
}

// A warm-up reaches the same line from elsewhere, and is over before the loop proper begins.
void join_warm_ups(const std::map<trace::code_site, trace::interval>& in_use, site_times& times) {
  for (const auto& [early, early_use] : in_use) {
    for (auto late = in_use.lower_bound({early.function, early.file, early.line});
         late != in_use.end() && is_same_line(early, late->first); ++late) {
      if (late->second.start <= early_use.end || !times.contains(late->first)) continue;
      times[late->first] += times[early];
      times.erase(early);
      break;
    }
  }
}

// Only some calls have a stack. In a loop, each stands for the others that do the same, such as run
// one kernel.
site_times times_by_site_in_loop(const trace::trace& trace, const call_list& calls) {
  struct alike_calls {
    std::int64_t length_ns = 0;
    std::int64_t with_stack = 0;
  };
  const std::vector<const char*> work_names = names_of_work(trace);
  std::map<std::pair<const char*, const char*>, alike_calls> kinds;
  const auto kind_of = [&](const trace::api_call* call) -> alike_calls& {
    return kinds[{call->name.data(),
                  work_names[static_cast<std::size_t>(call - trace.calls.data())]}];
  };
  for (const trace::api_call* call : calls) {
    alike_calls& kind = kind_of(call);
    kind.length_ns += call->length();
    kind.with_stack += trace.stack_of_call.contains(call->id) ? 1 : 0;
  }

  site_times times;
  std::map<trace::code_site, trace::interval> in_use;
  for (const trace::api_call* call : calls) {
    const trace::code_site* innermost = trace.site_of(*call);
    if (innermost == nullptr) continue;
    const trace::code_site site = without_temporary_files(*innermost);
    const alike_calls& kind = kind_of(call);
    times[site] += kind.length_ns / kind.with_stack;
    trace::interval& used = in_use.try_emplace(site, *call).first->second;
    used = {std::min(used.start, call->start), std::max(used.end, call->end)};
  }
  join_warm_ups(in_use, times);
  return times;
}

std::vector<trace::code_site> sites_of_calls(const trace::trace& trace, const call_list& calls,
                                             bool in_loop) {
  std::vector<trace::code_site> sites;
  add_costliest(in_loop ? times_by_site_in_loop(trace, calls) : times_by_site(trace, calls), sites);
  return sites;
}

// The lines where the time is spent. With `driver_first`, they come after the line through which it
// passes in the function that also drives the GPU.
std::vector<trace::code_site> sites_of_samples(const trace::trace& trace,
                                               const std::vector<trace::interval>& times,
                                               bool driver_first) {
  std::set<std::pair<std::string, std::string>> drivers;
  for (const auto& [call, stack] : trace.stack_of_call) {
    const auto frames = trace.sites.find(stack);
    if (frames == trace.sites.end()) continue;
    for (const trace::code_site& frame : frames->second)
      drivers.emplace(frame.file, frame.function);
  }
  site_times driving;
  site_times innermost;
  for (const auto& [stack, time_ns] : trace::sampled_stacks(trace, times)) {
    const std::vector<trace::code_site>& frames = trace.sites.at(stack);
    const auto own = std::ranges::find_if(frames, &trace::code_site::is_own);
    const auto first = own == frames.end() ? frames.begin() : own;
    const auto driver = std::find_if(first, frames.end(), [&](const trace::code_site& frame) {
      return drivers.contains({frame.file, frame.function});
    });
    driving[driver == frames.end() ? *first : *driver] += time_ns;
    innermost[*first] += time_ns;
  }
  if (driving.empty()) return {};
  std::vector<trace::code_site> sites;
  if (driver_first) sites.push_back(trace::greatest(driving)->first);
  const std::int64_t least_ns = trace::greatest(innermost)->second / 20;
  std::erase_if(innermost, [&](const auto& each) { return each.second < least_ns; });
  add_costliest(std::move(innermost), sites);
  return sites;
}

// A framework's own thread made these calls. The tracer then asks where the program's threads are.
std::vector<trace::interval> times_around(const std::vector<const trace::api_call*>& calls) {
  constexpr std::int64_t margin_ns = 300'000;
  std::vector<trace::interval> times;
  times.reserve(calls.size());
  for (const trace::api_call* call : calls)
    times.push_back({call->start - margin_ns, call->end + margin_ns});
  return trace::merged(std::move(times));
}

// When the host is at the line to blame. A wait for a framework's thread may be too short to be
// sampled. But that thread's call brings a sample at once, before the waiting thread has woken.
std::vector<trace::interval> times_at_fault(const trace::finding& finding) {
  if (!finding.happens_between_calls) return times_around(finding.calls);
  std::vector<trace::interval> times = finding.places;
  if (finding.id != "sync-in-loop") return times;
  constexpr std::int64_t still_asleep_ns = 100'000;
  for (trace::interval& wait : times) wait.end += still_asleep_ns;
  return trace::merged(std::move(times));
}

// A framework keeps its memory unless it is told not to, so the line that frees is the cause.
std::vector<const trace::api_call*> causes_among(const trace::finding& finding, framework used) {
  std::vector<const trace::api_call*> frees = finding.calls;
  if (finding.id != "allocation-in-loop" || used == framework::none) return frees;
  std::erase_if(frees,
                [](const trace::api_call* call) { return !base::mentions(call->name, {"Free"}); });
  return frees.empty() ? finding.calls : frees;
}

bool begins_with_own_line(const std::vector<trace::code_site>& sites) {
  return !sites.empty() && sites.front().is_own();
}

}  // namespace

explained_finding located(const trace::finding& finding, const trace::trace& trace, framework used,
                          bool in_loop) {
  explained_finding result{.id = finding.id,
                           .message = finding.message,
                           .cure = cure_in(used, finding),
                           .cost_ms = finding.cost_ms,
                           .saving_ms = std::min(finding.saving_ms, finding.cost_ms),
                           .kind = finding.kind,
                           .call = std::string(trace::usual_name(finding.calls)),
                           .calls = finding.calls.size(),
                           .range = usual_range(trace, finding.calls),
                           .sites = sites_of_calls(trace, causes_among(finding, used), in_loop),
                           .processes = {trace.process.number},
                           .is_in_framework = used != framework::none};
  if (!finding.happens_between_calls && begins_with_own_line(result.sites)) return result;

  const std::vector<trace::code_site> sampled =
      sites_of_samples(trace, times_at_fault(finding), finding.id == "gpu-starved");
  if (begins_with_own_line(sampled) ||
      (finding.happens_between_calls && !sampled.empty() && !begins_with_own_line(result.sites))) {
    result.sites = sampled;
    result.is_between_calls = finding.happens_between_calls;
  } else if (finding.id == "gpu-starved") {
    result.message += " That time passes just before the calls below.";
  }
  return result;
}

}  // namespace ferry::explain
